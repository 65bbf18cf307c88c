#include "runtime/transfers.h"

#include <fmt/format.h>

#include <cstring>

#include "runtime/context.h"
#include "runtime/host_heap.h"
#include "runtime/host_variables.h"
#include "runtime/results.h"

namespace dim3viz::runtime {
namespace {

/// One end of a transfer.
struct Side {
  Allocation* allocation = nullptr;  ///< Null for pageable memory.
  Rows rows;
  std::uint64_t offset = 0;  ///< In the allocation.
  std::byte* bytes = nullptr;
  std::uint64_t room = 0;  ///< The bytes that may be touched, from the first on.

  std::uint64_t start_of(std::uint64_t y, std::uint64_t z) const {
    return z * rows.slice_pitch + y * rows.pitch;
  }
};

/// Rows that follow each other without a gap are one long row.
Size3 joined_rows(Size3 extent, const Rows& a, const Rows& b) {
  if (a.pitch != extent.x || b.pitch != extent.x) return extent;
  return {extent.x * extent.y, 1, extent.z};
}

template <class Visit>
void for_each_row(Size3 extent, const Visit& visit) {
  for (std::uint64_t z = 0; z < extent.z; ++z) {
    for (std::uint64_t y = 0; y < extent.y; ++y) visit(y, z);
  }
}

void report_at(Context& context, const Site& site, Severity severity, Code code,
               const std::string& what, std::string fix,
               std::vector<Finding::Related> places = {}) {
  context.log.report({severity, code,
                      fmt::format("At {}, {} {}", short_name(site.place), site.call, what),
                      std::move(fix), site.place.file, site.place.line, std::move(places)});
}

/// A GPU would go past the end of pageable memory unawares. We report that, and stop at the end.
std::uint64_t pageable_room(Context& context, const Site& site, std::uint64_t address, Count span,
                            bool is_destination) {
  auto object = heap_block_at(address);
  if (!object && site.direct) object = host_variable_at(address);
  const auto wanted = static_cast<std::uint64_t>(std::min<Count>(span, INT64_MAX));
  const std::uint64_t room = object                      ? object->address + object->bytes - address
                             : host_has(address, wanted) ? wanted
                                                         : 0;
  if (room >= wanted) return wanted;
  std::string name =
      object && !object->name.empty() ? object->name : name_of_side(site, is_destination);
  if (name.empty()) name = "that host memory";
  report_at(
      context, site, Severity::error, Code::out_of_bounds,
      fmt::format(
          "{} {}, but {} {}.", is_destination ? "writes" : "reads", counted(span, "byte"), name,
          !object                 ? "ends before that"
          : room == object->bytes ? "has " + grouped(room)
                                  : fmt::format("has only {} from there on", grouped(room))),
      object && object->is_pointer
          ? "That is the pointer itself, not what it points to. Leave out the &."
          : "CUDA cannot see where host memory ends, so a GPU does not report this. Check the "
            "sizes of the copy and of the host's array, both in bytes.");
  return room;
}

Side side_of(Context& context, const Site& site, const Rows& rows, Size3 extent,
             bool is_destination) {
  const Count span = span_of(rows, extent);
  Allocation* allocation = context.allocations.find(rows.address);
  if (allocation == nullptr) {
    return {nullptr, rows, 0, pointer_to<std::byte*>(rows.address),
            pageable_room(context, site, rows.address, span, is_destination)};
  }
  // A graph may have outlived it.
  require_inside(context, rows, extent, is_destination);
  const std::uint64_t offset = rows.address - allocation->address;
  return {allocation, rows, offset, &context.device.memory.bytes(allocation->region)[offset],
          static_cast<std::uint64_t>(span)};
}

ByteSet bytes_of(const Side& side, Size3 extent) {
  ByteSet bytes;
  if (side.allocation == nullptr) return bytes;
  extent = joined_rows(extent, side.rows, side.rows);
  for_each_row(extent, [&](std::uint64_t y, std::uint64_t z) {
    const std::uint64_t start = side.offset + side.start_of(y, z);
    bytes.add({start, start + extent.x});
  });
  return bytes;
}

/// Finds a transfer that takes pitched memory for tight rows.
bool check_pitch(Context& context, const Site& site, const Side& side, Size3 extent) {
  if (side.allocation == nullptr || side.allocation->buffer.pitch == 0) return true;
  const recorded::Buffer& buffer = side.allocation->buffer;
  const std::uint64_t length = joined_rows(extent, side.rows, side.rows).x;
  const std::uint64_t reach = side.offset % buffer.pitch + length;
  const bool is_flat = length == buffer.bytes / buffer.pitch * buffer.row_bytes;
  const bool has_right_rows =
      extent.y == 1 || side.rows.pitch == extent.x || side.rows.pitch % buffer.pitch == 0;
  const bool ends_with_row = reach <= buffer.row_bytes || reach % buffer.pitch == 0 ||
                             reach % buffer.pitch == buffer.row_bytes;
  if (has_right_rows && ends_with_row && !(is_flat && length > buffer.row_bytes)) return true;
  report_at(context, site, Severity::warning, Code::pitch_padding,
            fmt::format(
                "runs into the padding of {}: a row has {} of data, and the next starts after {}.",
                buffer.name, counted(buffer.row_bytes, "byte"), grouped(buffer.pitch)),
            "Use the call's 2D or 3D form, with the pitch that the allocation gave.",
            history_of(*side.allocation));
  return false;
}

/// Finds elements that a copy brings to the host although nothing has set them.
void check_set(Context& context, const Site& site, const Side& from, const ByteSet& read) {
  const Allocation& source = *from.allocation;
  if (!source.set || source.set->covers(read)) return;
  const recorded::Buffer& buffer = source.buffer;
  // Shorter gaps are the padding of structs.
  const std::uint64_t shortest =
      std::min(buffer.element.name.empty() ? 8 : buffer.element.size, read.size());
  std::optional<std::uint64_t> first;
  std::uint64_t unset = 0;
  const auto count = [&](std::uint64_t start, std::uint64_t end) {
    if (end < start + shortest) return;
    first = first.value_or(start);
    unset += end - start;
  };
  read.for_each_run(read.hull(), [&](ByteSet::Range run) {
    source.set->for_each_gap(run, [&](ByteSet::Range gap) {
      if (buffer.pitch == 0) return count(gap.start, gap.end);
      for (std::uint64_t row = gap.start / buffer.pitch * buffer.pitch; row < gap.end;
           row += buffer.pitch)
        count(std::max(row, gap.start), std::min(row + buffer.row_bytes, gap.end));
    });
  });
  if (!first) return;
  std::vector<Finding::Related> places = history_of(source);
  if (source.last_launch) places.insert(places.begin(), related(*source.last_launch, "the launch"));
  report_at(context, site, Severity::warning, Code::uninitialised,
            fmt::format("reads {} that nothing has set, from {} on.", counted(unset, "byte"),
                        name_of_byte(source, *first)),
            source.last_launch
                ? "Check that the grid has a thread for every element, with its size "
                  "rounded up. If the kernel skips some on purpose, clear the memory first."
                : "No kernel has written to it. Check that the launch succeeds, and that "
                  "it is given this pointer.",
            std::move(places));
}

/// Within the device, bytes that nothing has set stay so in their new place.
void mark_set(const Side& to, const ByteSet& written, const Side* from, Size3 extent) {
  if (to.allocation == nullptr) return;
  to.allocation->was_copied_to = true;
  if (!to.allocation->set) return;
  std::optional<ByteSet> source;
  if (from != nullptr && from->allocation != nullptr) source = from->allocation->set;
  ByteSet& set = *to.allocation->set;
  set.add(written);
  if (source) {
    for_each_row(extent, [&](std::uint64_t y, std::uint64_t z) {
      const std::uint64_t start = from->offset + from->start_of(y, z),
                          shift = to.offset + to.start_of(y, z) - start;
      source->for_each_gap({start, start + extent.x}, [&](ByteSet::Range gap) {
        set.remove({gap.start + shift, gap.end + shift});
      });
    });
  }
}

recorded::Part part_of(Context& context, const Site& site, const Side& side, const Side& other,
                       Size3 extent, bool is_destination) {
  const auto bytes = static_cast<std::uint64_t>(std::min<Count>(product(extent), side.room));
  const ptx::Element element =
      other.allocation != nullptr ? other.allocation->buffer.element : ptx::Element{};
  if (side.allocation != nullptr) {
    context.allocations.learn_type(*side.allocation, element);
    return context.allocations.part(*side.allocation, side.offset, side.offset + side.room, bytes);
  }
  std::string name = name_of_side(site, is_destination);
  if (name.empty() && site.direct)
    name = host_variable_at(side.rows.address).value_or(HostObject{}).name;
  return context.allocations.pageable_part({side.bytes, side.room}, bytes,
                                           name.empty() ? "host memory" : name, element);
}

}  // namespace

void perform_copy(Context& context, const Site& site, CopyWork copy, const Turn& turn) {
  if (span_of(copy.to, copy.extent) == 0) return;
  const Side to = side_of(context, site, copy.to, copy.extent, true),
             from = side_of(context, site, copy.from, copy.extent, false);
  const Size3 extent = joined_rows(copy.extent, copy.to, copy.from);
  for_each_row(extent, [&](std::uint64_t y, std::uint64_t z) {
    const std::uint64_t at = to.start_of(y, z), source = from.start_of(y, z);
    if (at >= to.room || source >= from.room) return;
    std::memmove(to.bytes + at, from.bytes + source,
                 std::min({extent.x, to.room - at, from.room - source}));
  });

  const ByteSet written = bytes_of(to, copy.extent), read = bytes_of(from, copy.extent);
  Footprint footprint;
  const bool keeps_rows =
      check_pitch(context, site, to, copy.extent) && check_pitch(context, site, from, copy.extent);
  if (from.allocation != nullptr) {
    footprint[from.allocation->region].read = read;
    context.part<Results>().copied_from(*from.allocation);
    if (keeps_rows && !is_device_address(copy.to.address)) check_set(context, site, from, read);
  }
  if (to.allocation != nullptr) footprint[to.allocation->region].written = written;
  mark_set(to, written, &from, extent);
  context.hazards.add(turn, site, site.call, footprint);

  recorded::Event event = event_at(recorded::Event::copy, site, turn.stream);
  if (context.log.is_listing() || context.log.has_new_finding()) {
    event.reads = {part_of(context, site, from, to, copy.extent, false)};
    event.writes = {part_of(context, site, to, from, copy.extent, true)};
  }
  const auto number = context.log.add(event);
  context.time.complete(turn, number);
  for (const Allocation* side : {from.allocation, to.allocation}) {
    if (side != nullptr && side->buffer.kind != recorded::Buffer::pinned)
      context.time.gpu.touched(side->region, static_cast<std::uint64_t>(product(extent)));
  }
  if (to.allocation != nullptr)
    context.part<Results>().copied_to(*to.allocation, written, site, number);
}

void perform_fill(Context& context, const Site& site, const FillWork& fill, const Turn& turn) {
  if (span_of(fill.to, fill.extent) == 0) return;
  const Side to = side_of(context, site, fill.to, fill.extent, true);
  if (to.allocation == nullptr) return;
  const Size3 extent = joined_rows(fill.extent, fill.to, fill.to);
  for_each_row(extent, [&](std::uint64_t y, std::uint64_t z) {
    std::byte* row = to.bytes + to.start_of(y, z);
    if (fill.value_size == 1) {
      std::memset(row, static_cast<int>(fill.value), extent.x);
      return;
    }
    for (std::uint64_t x = 0; x + fill.value_size <= extent.x; x += fill.value_size)
      std::memcpy(row + x, &fill.value, fill.value_size);
  });

  Footprint footprint;
  const ByteSet& written = footprint[to.allocation->region].written = bytes_of(to, fill.extent);
  check_pitch(context, site, to, fill.extent);
  mark_set(to, written, nullptr, extent);
  context.hazards.add(turn, site, site.call, footprint);
  recorded::Event event = event_at(recorded::Event::memset, site, turn.stream);
  event.writes = {part_of(context, site, to, {}, fill.extent, true)};
  context.time.complete(turn, context.log.add(event));
  context.time.gpu.touched(to.allocation->region, written.size());
}

}  // namespace dim3viz::runtime
