#include "recording/validity.h"

#include <cmath>

#include "launch/gpu_model.h"
#include "recording/encoding.h"

namespace dim3viz {
namespace recorded {
namespace {

/// More than any process has, and so little that sums of such sizes cannot overflow.
constexpr std::uint64_t largest_size = std::uint64_t{1} << 48U;

void expect(bool holds, const char* otherwise) {
  if (!holds) throw Damaged(otherwise);
}

bool is_known(ptx::Type type) { return ptx::find_type(name_of(type)) == type; }

void check(const Buffer& buffer) {
  expect(buffer.bytes <= largest_size && buffer.pitch <= largest_size &&
             buffer.row_bytes <= buffer.pitch,
         "a buffer has an impossible size");
  const ptx::Element& element = buffer.element;
  expect(element.size > 0 && element.size <= largest_size, "a type has an impossible size");
  for (const auto& [offset, type] : element.components) {
    expect(is_known(type) && offset < element.size && type.size <= element.size - offset,
           "a type has an impossible part");
  }
}

void check(const Part& part, const Recording& recording) {
  expect(part.buffer < recording.buffers.size(), "an event names no buffer");
  const std::uint64_t size = recording.buffers[part.buffer].bytes;
  expect(part.start <= part.end && part.end <= size && part.unset <= size,
         "an event lies outside its buffer");
  expect(part.head.size() <= std::min<std::uint64_t>(Part::most_head, size) &&
             part.tail.size() <= std::min<std::uint64_t>(Part::most_tail, size) &&
             part.head_set.size() == part.head.size() && part.tail_set.size() == part.tail.size(),
         "an event has too many values");
}

void check(const KeptRegion& kept, const Pages& pages) {
  const sim::Region& region = kept.region;
  expect(region.space == sim::Space::global || region.space == sim::Space::constant ||
             region.space == sim::Space::generic,
         "memory lies in an impossible space");
  expect(region.role <= sim::Region::freed && region.size <= Snapshot::most_bytes &&
             (region.role != sim::Region::freed || region.size == 0) &&
             region.element_size <= largest_size && region.host_address <= largest_size &&
             region.margin <= region.host_address,
         "memory has an impossible size or address");
  expect(kept.pages.size() == ceil_div<std::uint64_t>(region.size, sim::Overwritten::page_size) &&
             std::ranges::all_of(kept.pages,
                                 [&](unsigned page) { return page <= pages.packed.size(); }),
         "a page of memory is missing");
}

void check(const Snapshot& snapshot, const Pages& pages) {
  expect(snapshot.region_count <= Snapshot::most_regions, "a launch has too many buffers");
  std::map<unsigned, std::uint64_t> sizes;
  std::uint64_t total = 0;
  for (const unsigned number : snapshot.regions) {
    expect(number < pages.regions.size(), "a launch's memory is missing");
    const KeptRegion& kept = pages.regions[number];
    expect(
        kept.index < snapshot.region_count && (sizes.empty() || sizes.rbegin()->first < kept.index),
        "a launch's memory is out of order");
    sizes[kept.index] = kept.region.size;
    total += kept.region.size;
  }
  expect(total <= Snapshot::most_bytes, "a launch has too much memory");
  for (const auto& [handle, image] : snapshot.images) {
    expect(sizes.contains(image.region) && is_possible(image, sizes[image.region]),
           "a texture does not fit its memory");
  }
}

void check(const Event& event, const Recording& recording) {
  for (const auto* parts : {&event.reads, &event.writes}) {
    for (const Part& part : *parts) check(part, recording);
  }
  expect(!event.launched || event.kind == Event::launch, "an event is a launch and is not");
  if (!event.launched || !event.launched->before) return;
  expect(event.launched->module < recording.modules.size(), "a launch has no code");
  check(*event.launched->before, recording.pages);
}

void check_gpu(const std::string& gpu) try {
  parse_gpu(gpu, arch_for(90));
} catch (const std::invalid_argument&) {
  throw Damaged("its GPU is unknown");
}

/// A chain of parents must end, although a parent may come later than its child.
void check_parents(const std::vector<timed::Span>& spans) {
  std::vector<std::uint32_t> reached_from(spans.size(), timed::none);
  for (std::uint32_t first = 0; first < spans.size(); ++first) {
    std::uint32_t at = first;
    for (; at != timed::none && reached_from[at] == timed::none; at = spans[at].parent)
      reached_from[at] = first;
    expect(at == timed::none || reached_from[at] != first, "a call lies inside itself");
  }
}

void check(const Activity& activity, const Recording& recording) {
  // Over thirty years.
  constexpr double latest_time = 1e15;
  if (!activity.gpu.empty()) check_gpu(activity.gpu);
  const std::size_t count = activity.spans.size();
  const auto is_none_or_below = [](std::uint32_t index, std::size_t size) {
    return index == timed::none || index < size;
  };
  double last_start = 0;
  for (const timed::Span& span : activity.spans) {
    expect(span.start >= last_start && span.end >= span.start && span.end <= latest_time,
           "its timeline has an impossible time");
    last_start = span.start;
    expect(span.name < activity.names.size() && span.track < activity.tracks.size() &&
               is_none_or_below(span.parent, count) &&
               is_none_or_below(span.shape, activity.shapes.size()) &&
               is_none_or_below(span.recorded, recording.events.size()),
           "its timeline names something that it lacks");
    expect(span.bytes <= largest_size, "a copy has an impossible size");
  }
  check_parents(activity.spans);
  for (const timed::Shape& shape : activity.shapes)
    expect(product(shape.launch.block) <= UINT32_MAX, "a launch has an impossible block");
  for (const auto& [earlier, later, reason] : activity.waits)
    expect(earlier < count && later < count && earlier != later, "a wait lacks one of its ends");
  for (const timed::Race& race : activity.races)
    expect(race.first < count && race.second < count, "a race lacks one of its sides");
  for (const timed::GraphLaunch& graph : activity.graphs)
    expect(graph.call < count, "a graph has no launch");
}

}  // namespace

bool is_possible(const sim::Image& image, std::uint64_t bytes) {
  const auto [width, height, depth] = image.size;
  if (!is_known(image.type) || image.channels < 1 || image.channels > 4 || image.levels < 1 ||
      image.levels > 32 || image.offset > bytes || image.padding > largest_size ||
      std::ranges::min(image.size) == 0 || product({width, height, depth}) > bytes ||
      Count{image.pitch()} * height * depth > bytes + image.padding ||
      !std::isfinite(image.level_bias + image.least_level + image.greatest_level))
    return false;
  const sim::Image last = image.level(image.levels - 1);
  return last.offset + last.level_bytes() <= bytes + image.padding;
}

}  // namespace recorded

void require_valid(const Recording& recording) {
  using namespace recorded;
  // What was only measured may come from a GPU that has no model.
  if (!recording.gpu.empty() || !recording.events.empty() || !recording.measured)
    check_gpu(recording.gpu);
  if (recording.modelled) check(*recording.modelled, recording);
  if (recording.measured) check(*recording.measured, recording);
  expect(!(recording.modelled && recording.modelled->measured()) &&
             !(recording.measured && !recording.measured->measured()),
         "its modelled and measured times are mixed up");
  for (const Module& module : recording.modules)
    expect(!module.ptx.empty(), "a module has no code");
  for (const recorded::Buffer& buffer : recording.buffers) check(buffer);
  for (const KeptRegion& kept : recording.pages.regions) check(kept, recording.pages);
  for (const Event& event : recording.events) check(event, recording);
  for (const Remark& remark : recording.remarks)
    expect(!remark.event || *remark.event < recording.events.size(), "a finding has no event");
}

}  // namespace dim3viz
