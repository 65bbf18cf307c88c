#include "views/program/contents.h"

#include <cstring>
#include "views/program/element_types.h"

namespace dim3viz::story {
namespace {

constexpr std::size_t most_values = 16;

/// How many touches are searched for the maker of one value.
constexpr int longest_search = 200;

struct Slot {
  std::uint64_t offset = 0;
  ptx::Type type;
};

struct Held {
  std::uint64_t bits = 0;
  bool set = true;

  bool operator==(const Held&) const = default;
};

std::uint64_t extent_of(const Buffer& buffer, const Part& part) {
  return buffer.kind == Buffer::pageable ? part.end : buffer.bytes;
}

std::optional<Held> held_in(std::span<const std::byte> bytes, const std::vector<bool>& set,
                            std::uint64_t start, std::size_t size) {
  if (size > sizeof(Held::bits) || start > bytes.size() || size > bytes.size() - start)
    return std::nullopt;
  Held held;
  std::memcpy(&held.bits, bytes.data() + start, size);
  for (std::size_t i = start; i < std::min(start + size, set.size()); ++i)
    held.set = held.set && set[i];
  return held;
}

/// Nothing unless it lies in the part's head or tail.
std::optional<Held> held_at(const Buffer& buffer, const Part& part, Slot slot) {
  if (const auto held = held_in(part.head, part.head_set, slot.offset, slot.type.size)) return held;
  const std::uint64_t extent = extent_of(buffer, part);
  if (part.tail.size() > extent || slot.offset < extent - part.tail.size()) return std::nullopt;
  return held_in(part.tail, part.tail_set, slot.offset - (extent - part.tail.size()),
                 slot.type.size);
}

/// A new allocation holds whatever was there before, unless it is the host's own or a variable.
bool starts_unset(const Buffer& buffer, const Event& event) {
  return event.kind == Event::allocate && buffer.kind != Buffer::variable &&
         event.call != "cudaHostRegister";
}

bool has_no_gaps(const Part& part) { return part.bytes >= part.end - part.start; }

Maker maker_of(const Story& story, unsigned number, unsigned step, Slot slot) {
  std::span<const Touch> touches = story.touches(number, step);
  bool was_read = false;
  for (int searched = 0; searched < longest_search && !touches.empty(); ++searched) {
    const Touch& touch = touches.back();
    const Part& part = *touch.part;
    const Buffer& buffer = story.recording.buffers[part.buffer];
    const Event& event = *story.event(touch.step);
    touches = touches.first(touches.size() - 1);
    const auto earlier = std::ranges::lower_bound(touches, touch.step, {}, &Touch::step);
    const bool is_first = earlier == touches.begin();
    const auto now = held_at(buffer, part, slot),
               before = is_first ? std::nullopt : held_at(buffer, *std::prev(earlier)->part, slot);
    const bool changed = now && before && now != before;
    // If the host has not changed it, only a read suggests that the host has set it.
    if (event.kind == Event::allocate)
      return is_open_to_host(buffer) && was_read ? Maker::host : Maker::unknown;
    const bool inside = slot.offset >= part.start && slot.offset < part.end;
    if (!touch.writes || !inside) {
      was_read = was_read || inside;
      if (is_open_to_host(buffer) && (changed || is_first)) return Maker::host;
      continue;
    }
    if (!has_no_gaps(part) && !changed) return Maker::unknown;
    if (event.kind == Event::launch) return Maker::kernel;
    if (event.kind == Event::memset) return Maker::memset;
    if (event.kind != Event::copy) return Maker::host;
    if (event.reads.empty()) return Maker::unknown;
    const Part& source = event.reads.front();
    // Rows of another pitch keep only their first and last bytes in the same place.
    const bool alike = has_no_gaps(part) && has_no_gaps(source);
    const bool at_start = alike || slot.offset - part.start < part.end - slot.offset;
    slot.offset = at_start ? source.start + (slot.offset - part.start)
                           : source.end - (part.end - slot.offset);
    touches = story.touches(source.buffer, touch.step);
    while (!touches.empty() && touches.back().step == touch.step && touches.back().writes)
      touches = touches.first(touches.size() - 1);
  }
  return Maker::unknown;
}

/// The numbers of a buffer, in the order of their addresses and without any padding.
class Slots {
 public:
  Slots(const Buffer& buffer, ptx::Element element) : element_(std::move(element)) {
    if (element_.components.empty() || element_.size == 0 || element_.size > buffer.bytes)
      element_ = {.components = {{0, {ptx::Type::bits, 1}}}};
    const bool padded = buffer.pitch > 0 && buffer.row_bytes >= element_.size;
    pitch_ = padded ? buffer.pitch : std::max<std::uint64_t>(buffer.bytes, 1);
    in_row_ = (padded ? buffer.row_bytes : pitch_) / element_.size;
    count_ = buffer.bytes / pitch_ * in_row_ * element_.components.size();
  }

  std::uint64_t size() const { return count_; }

  Slot operator[](std::uint64_t index) const {
    const auto& [offset, type] = element_.components[index % element_.components.size()];
    index /= element_.components.size();
    return {index / in_row_ * pitch_ + index % in_row_ * element_.size + offset, type};
  }

 private:
  ptx::Element element_;
  std::uint64_t pitch_ = 1, in_row_ = 1, count_ = 0;
};

}  // namespace

Contents state_at(const Story& story, unsigned buffer, unsigned step) {
  const std::span<const Touch> touches = story.touches(buffer, step);
  if (touches.empty()) {
    const std::span<const Touch> all = story.touches(buffer, story.last);
    const bool to_come = all.empty() || story.event(all.front().step)->kind == Event::allocate;
    return {.state = to_come ? Contents::absent : Contents::unseen};
  }
  Contents contents{.state = Contents::current, .seen = touches.back().step};
  const Event& latest = *story.event(contents.seen);
  if (latest.kind == Event::free && latest.error.empty()) {
    contents.state = Contents::freed;
  } else if (contents.seen != step &&
             (is_open_to_host(story.recording.buffers[buffer]) || story.follows_gap(step))) {
    contents.state = Contents::dated;
  }
  // A use after free does not bring it back.
  for (const Touch& touch : touches.last(std::min<std::size_t>(touches.size(), longest_search))) {
    const Event& event = *story.event(touch.step);
    if (event.kind == Event::free && event.error.empty()) contents.state = Contents::freed;
    if (touch.step == step) (touch.writes ? contents.written : contents.read) = true;
  }
  return contents;
}

Contents contents_at(const Story& story, unsigned buffer, unsigned step) {
  Contents contents = state_at(story, buffer, step);
  if (contents.state != Contents::absent) contents.element = element_of(story, buffer);
  if (contents.state != Contents::current && contents.state != Contents::dated) return contents;
  const Buffer& described = story.recording.buffers[buffer];
  std::span<const Touch> touches = story.touches(buffer, step);
  // A read that was refused has no values, and has changed none.
  if (touches.size() > 1 && !touches.back().writes && touches.back().part->head.empty() &&
      !is_open_to_host(described))
    touches = touches.first(touches.size() - 1);
  const Part& part = *touches.back().part;
  const bool fresh = starts_unset(described, *story.event(touches.back().step));
  const auto value_at = [&](Slot slot) -> std::optional<Value> {
    const auto held = held_at(described, part, slot);
    if (!held) return std::nullopt;
    if (fresh || !held->set) return Value{slot.type, 0, Maker::nobody};
    return Value{slot.type, held->bits, maker_of(story, buffer, step, slot)};
  };
  const Slots slots(described, contents.element);
  while (contents.first.size() < std::min<std::uint64_t>(slots.size(), most_values)) {
    const auto value = value_at(slots[contents.first.size()]);
    if (!value) break;
    contents.first.push_back(*value);
  }
  contents.first_is_all = contents.first.size() == slots.size();
  if (!contents.first_is_all) contents.last = value_at(slots[slots.size() - 1]);
  contents.unset = fresh ? described.bytes : part.unset;
  return contents;
}

}  // namespace dim3viz::story
