// What the real runtime refuses of a copy or a memset.

#include <fmt/format.h>

#include "runtime/context.h"
#include "runtime/host_heap.h"
#include "runtime/names.h"
#include "runtime/stream_table.h"
#include "runtime/streams.h"
#include "runtime/transfers.h"

namespace dim3viz::runtime {
namespace {

const char* role_of(bool is_destination) { return is_destination ? "destination" : "source"; }

/// "its source, `name`,"
std::string side_phrase(const Context& context, bool is_destination) {
  const std::string name = name_of_side(context.site, is_destination);
  return fmt::format("its {}{}", role_of(is_destination), name.empty() ? "" : ", " + name + ",");
}

void check_side(Context& context, const Rows& rows, Size3 extent, bool is_destination,
                bool must_be_device, cudaError_t narrow_pitch) {
  if ((extent.y > 1 || extent.z > 1 || rows.pitch != 0) && rows.pitch < extent.x) {
    throw Failure{
        narrow_pitch,
        fmt::format("a row has {}, but the pitch of its {} is only {}.", counted(extent.x, "byte"),
                    role_of(is_destination), grouped(rows.pitch)),
        "Give both the width and the pitch in bytes."};
  }
  if (context.allocations.find(rows.address) != nullptr)
    return require_inside(context, rows, extent, is_destination);
  const std::string side = side_phrase(context, is_destination);
  if (rows.address == 0 || !host_has(rows.address, 1)) {
    throw Failure{cudaErrorInvalidValue,
                  side + (rows.address == 0 ? " is a null pointer." : " points to no memory."),
                  "Allocate it first, and check that the allocation succeeds."};
  }
  if (!must_be_device) return;
  const bool fills = context.site.call.starts_with("cudaMemset");
  throw Failure{cudaErrorInvalidValue, side + " is host memory, but it must be device memory.",
                fills
                    ? "Use memset for host memory."
                    : "The order is destination, source, bytes, direction. Check that they agree, "
                      "and that the device pointer has no & before it."};
}

}  // namespace

Count span_of(const Rows& rows, Size3 extent) {
  if (extent.x == 0 || extent.y == 0 || extent.z == 0) return 0;
  const auto capped = [](Count bytes) { return std::min<Count>(bytes, UINT64_MAX); };
  return capped(Count{extent.z - 1} * rows.slice_pitch) + capped(Count{extent.y - 1} * rows.pitch) +
         extent.x;
}

std::string name_of_side(const Site& site, bool is_destination) {
  const auto has = [&](std::string_view part) { return site.call.find(part) != std::string::npos; };
  if (!site.call.starts_with("cudaMem") || has("3D")) return "";
  return argument_name(site, is_destination             ? 0
                             : has("ToArray")           ? 3
                             : has("2D") || has("Peer") ? 2
                                                        : 1);
}

void require_inside(Context& context, const Rows& rows, Size3 extent, bool is_destination) {
  const Allocation& allocation = *context.allocations.find(rows.address);
  const recorded::Buffer& buffer = allocation.buffer;
  const char* verb = is_destination ? "writes" : "reads";
  const auto refuse = [&](std::string cause, std::string fix) {
    throw Failure{cudaErrorInvalidValue, std::move(cause), std::move(fix), Code::out_of_bounds,
                  history_of(allocation)};
  };
  if (allocation.freed)
    refuse(fmt::format("it {} {}, which has been freed.", verb, buffer.name),
           "Free it after its last use.");
  if (rows.address < allocation.address) {
    refuse(fmt::format("it starts {} before {}.",
                       counted(allocation.address - rows.address, "byte"), buffer.name),
           "Check the offset that is added to the pointer.");
  }
  const std::uint64_t offset = rows.address - allocation.address;
  const Count span = span_of(rows, extent);
  if (offset + span <= buffer.bytes) return;
  const bool lacks_sizeof =
      offset == 0 && (span == Count{2} * buffer.bytes || span == Count{4} * buffer.bytes ||
                      span == Count{8} * buffer.bytes);
  refuse(fmt::format("it {} {}{}, but {} has {}.", verb, counted(span, "byte"),
                     offset == 0 ? "" : fmt::format(" from byte {} on", grouped(offset)),
                     buffer.name, grouped(buffer.bytes)),
         lacks_sizeof  ? "Sizes are in bytes. Check that the allocation and this call multiply by "
                         "the same sizeof."
         : offset == 0 ? "Use the size that was allocated, or allocate more."
                       : "Make the last part shorter. An offset that is added to a typed pointer "
                         "counts elements, not bytes.");
}

CopyWork make_copy(Context& context, Rows to, Rows from, Size3 extent, cudaMemcpyKind kind) {
  if (kind < cudaMemcpyHostToHost || kind > cudaMemcpyDefault) {
    throw Failure{cudaErrorInvalidMemcpyDirection, "its direction is none of cudaMemcpyKind's.",
                  "The order is destination, source, bytes, direction."};
  }
  if (span_of(to, extent) != 0) {
    const bool both = kind == cudaMemcpyDeviceToDevice;
    const cudaError_t narrow =
        extent.y > 1 || extent.z > 1 ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue;
    check_side(context, to, extent, true, both || kind == cudaMemcpyHostToDevice, narrow);
    check_side(context, from, extent, false, both || kind == cudaMemcpyDeviceToHost, narrow);
  }
  return {to, from, extent};
}

CopyWork make_copy(Context& context, void* to, const void* from, std::size_t bytes,
                   cudaMemcpyKind kind) {
  return make_copy(context, {address_of(to), bytes}, {address_of(from), bytes}, {bytes, 1, 1},
                   kind);
}

FillWork make_fill(Context& context, Rows to, Size3 extent, std::uint32_t value,
                   unsigned value_size) {
  if (span_of(to, extent) != 0) check_side(context, to, extent, true, true, cudaErrorInvalidValue);
  return {to, extent, value, value_size};
}

void issue(Context& context, const CopyWork& copy, cudaStream_t stream, bool waits) {
  if (span_of(copy.to, copy.extent) == 0) return;
  submit(context, stream, {context.site, copy});
  // Even without `Async`, the host does not wait for a copy within the device. Even with it, the
  // host waits for one into pageable memory.
  const bool is_within = is_device_address(copy.to.address) && is_device_address(copy.from.address);
  const bool is_pageable = context.allocations.find(copy.to.address) == nullptr;
  if (waits ? !is_within : is_pageable && !stream_of(context, stream).frontier.capture)
    wait_for_stream(context, stream);
}

}  // namespace dim3viz::runtime
