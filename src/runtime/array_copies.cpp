// Copies to, from and between arrays, and copies of boxes.

#include <fmt/format.h>

#include "runtime/arrays.h"
#include "runtime/context.h"
#include "runtime/handles.h"

namespace dim3viz::runtime {
namespace {

/// One end of a copy: a place in an array, whose x counts bytes, or else linear memory.
struct CopySide {
  std::optional<cudaArray_const_t> array;
  Size3 corner{0};
  Rows linear;
};

CopySide in_array(cudaArray_const_t array, std::size_t x, std::size_t y) {
  return {array, {x, y, 0}};
}
CopySide in_memory(const void* start, std::size_t pitch = 0) {
  return {.linear = {address_of(start), pitch}};
}

[[noreturn]] void refuse_overrun(Context& context, const sim::Image& texels,
                                 const std::string& what, std::string fix) {
  const Allocation& allocation = *context.allocations.of_region(texels.region);
  throw Failure{
      cudaErrorInvalidValue,
      fmt::format("it copies {}, but {} has {} of {} bytes{}.", what, allocation.buffer.name,
                  counted(texels.size[1], "row"), grouped(texels.pitch()),
                  texels.size[2] > 1 ? " in each of " + counted(texels.size[2], "slice") : ""),
      std::move(fix), Code::out_of_bounds, history_of(allocation)};
}

Rows rows_in(const sim::Image& texels, Size3 corner) {
  const std::uint64_t pitch = texels.pitch(), slice = pitch * texels.size[1];
  return {sim::address::of_region(texels.region) + texels.offset + corner.z * slice +
              corner.y * pitch + corner.x,
          pitch, slice};
}

Rows box_at(Context& context, const CopySide& side, Size3 extent) {
  if (!side.array) return side.linear;
  const sim::Image& texels = array_of(context, *side.array).texels;
  const Size3 size(texels.pitch(), texels.size[1], texels.size[2]);
  for (int axis = 0; axis < 3; ++axis) {
    if (Count{side.corner[axis]} + extent[axis] <= size[axis]) continue;
    refuse_overrun(context, texels,
                   fmt::format("{} from number {} on",
                               counted(extent[axis], std::array{"byte", "row", "slice"}[axis]),
                               grouped(side.corner[axis])),
                   context.site.call.starts_with("cudaMemcpy2D")
                       ? "Give the width and the x offset in bytes, and the height in rows."
                       : "Where an array takes part, the extent counts texels, not bytes.");
  }
  return rows_in(texels, side.corner);
}

/// For a copy that runs on from the end of each row to the start of the next.
Rows run_at(Context& context, const CopySide& side, std::size_t bytes) {
  if (!side.array) return {side.linear.address, bytes};
  const sim::Image& texels = array_of(context, *side.array).texels;
  const Count start = Count{side.corner.y} * texels.pitch() + side.corner.x;
  if (start + bytes > Count{texels.pitch()} * texels.size[1]) {
    refuse_overrun(context, texels,
                   fmt::format("{} from byte {} on", counted(bytes, "byte"), grouped(start)),
                   "Copy no more than the array holds.");
  }
  return {rows_in(texels, side.corner).address, bytes};
}

void check_direction(const CopySide& to, const CopySide& from, cudaMemcpyKind kind,
                     cudaError_t error) {
  const bool to_host = kind == cudaMemcpyHostToHost || kind == cudaMemcpyDeviceToHost,
             from_host = kind == cudaMemcpyHostToHost || kind == cudaMemcpyHostToDevice;
  if (!(to.array && to_host) && !(from.array && from_host)) return;
  throw Failure{
      error, "an array is in device memory, but the direction says otherwise.",
      "Use cudaMemcpyHostToDevice to fill an array, and cudaMemcpyDeviceToHost to read it."};
}

/// The stream of a call whose name ends in `Async`.
using StreamIfAny = std::optional<cudaStream_t>;

cudaError_t copy_rectangle(const char* call, const CopySide& to, const CopySide& from, Size3 extent,
                           cudaMemcpyKind kind, StreamIfAny stream = {}) {
  return answer(call, [&](Context& context) {
    if (extent.x == 0 || extent.y == 0) return;
    check_direction(to, from, kind, cudaErrorInvalidMemcpyDirection);
    const CopyWork copy = make_copy(context, box_at(context, to, extent),
                                    box_at(context, from, extent), extent, kind);
    issue(context, copy, stream.value_or(nullptr), !stream);
  });
}

cudaError_t copy_run(const char* call, const CopySide& to, const CopySide& from, std::size_t bytes,
                     cudaMemcpyKind kind, StreamIfAny stream = {}) {
  return answer(call, [&](Context& context) {
    if (bytes == 0) return;
    check_direction(to, from, kind, cudaErrorInvalidMemcpyDirection);
    const CopyWork copy = make_copy(context, run_at(context, to, bytes),
                                    run_at(context, from, bytes), {bytes, 1, 1}, kind);
    issue(context, copy, stream.value_or(nullptr), !stream);
  });
}

/// What the width of a box counts: the bytes of a texel, or 1 if no array takes part.
std::uint64_t unit_of(Context& context, const cudaMemcpy3DParms& copy) {
  const auto texel = [&](cudaArray_const_t array) {
    return array == nullptr ? 0 : array_of(context, array).texels.texel_bytes();
  };
  const unsigned to = texel(copy.dstArray), from = texel(copy.srcArray);
  if (to == 0 || from == 0 || to == from) return std::max({to, from, 1U});
  throw Failure{
      cudaErrorInvalidValue,
      fmt::format("it copies between arrays whose texels have {} and {} bytes.", from, to),
      "Give both arrays the same format."};
}

CopySide side_of_box(cudaArray_const_t array, const cudaPitchedPtr& memory, const cudaPos& at,
                     const cudaExtent& extent, std::uint64_t unit, std::string_view role) {
  if ((array == nullptr) == (memory.ptr == nullptr)) {
    throw Failure{cudaErrorInvalidValue,
                  fmt::format("its {} must be either an array or a pointer.", role),
                  "Set the parameters to zero first, and then fill in one of the two."};
  }
  const auto x = static_cast<std::uint64_t>(std::min<Count>(Count{at.x} * unit, UINT64_MAX));
  if (array != nullptr) return {array, {x, at.y, at.z}};
  if (extent.depth > 1 && memory.ysize < extent.height) {
    throw Failure{cudaErrorInvalidPitchValue,
                  fmt::format("it copies {} of each slice, but the slices of its {} have only {}.",
                              counted(extent.height, "row"), role, grouped(memory.ysize)),
                  "The last argument of make_cudaPitchedPtr is the number of rows in a slice."};
  }
  if (memory.ysize != 0 && Count{at.y} + extent.height > memory.ysize) {
    throw Failure{cudaErrorInvalidValue,
                  fmt::format("it reaches to row {}, but the slices of its {} have only {}.",
                              grouped(Count{at.y} + extent.height), role, grouped(memory.ysize)),
                  "The last argument of make_cudaPitchedPtr is the number of rows in a slice."};
  }
  const Count end = x + Count{extent.width} * unit;
  if ((extent.height > 1 || extent.depth > 1 || x != 0) && end > memory.pitch) {
    throw Failure{extent.width > memory.pitch ? cudaErrorInvalidPitchValue : cudaErrorInvalidValue,
                  fmt::format("its rows reach to byte {}, but the pitch of its {} is only {}.",
                              grouped(end), role, grouped(memory.pitch)),
                  "Give the pitch in bytes. The extent counts texels if an array takes part, and "
                  "otherwise bytes."};
  }
  const std::uint64_t slice = memory.pitch * memory.ysize;
  return {.linear = {address_of(memory.ptr) + at.z * slice + at.y * memory.pitch + x,
                     std::max(memory.pitch, extent.width * unit), slice}};
}

cudaError_t copy_box(const char* call, const cudaMemcpy3DParms* given, StreamIfAny stream = {}) {
  return answer(call, [&](Context& context) {
    issue(context, copy_of(context, target_of(given, "p")), stream.value_or(nullptr), !stream);
  });
}

cudaError_t copy_box_between(const char* call, const cudaMemcpy3DPeerParms* given,
                             StreamIfAny stream = {}) {
  return answer(call, [&](Context& context) {
    const cudaMemcpy3DPeerParms& box = target_of(given, "p");
    check_device_number(box.srcDevice);
    check_device_number(box.dstDevice);
    const CopyWork copy =
        copy_of(context, {box.srcArray, box.srcPos, box.srcPtr, box.dstArray, box.dstPos,
                          box.dstPtr, box.extent, cudaMemcpyDeviceToDevice});
    issue(context, copy, stream.value_or(nullptr), !stream);
  });
}

}  // namespace

CopyWork copy_of(Context& context, const cudaMemcpy3DParms& parameters) {
  const auto& [from_array, from_place, from_memory, to_array, to_place, to_memory, box, kind] =
      parameters;
  if (box.width == 0 || box.height == 0 || box.depth == 0) return {.extent = Size3(0)};
  const std::uint64_t unit = unit_of(context, parameters);
  const Size3 extent(std::min<std::uint64_t>(box.width, UINT64_MAX / unit) * unit, box.height,
                     box.depth);
  const CopySide to = side_of_box(to_array, to_memory, to_place, box, unit, "destination"),
                 from = side_of_box(from_array, from_memory, from_place, box, unit, "source");
  check_direction(to, from, kind, cudaErrorInvalidValue);
  return make_copy(context, box_at(context, to, extent), box_at(context, from, extent), extent,
                   kind);
}

}  // namespace dim3viz::runtime

using namespace dim3viz;
using namespace dim3viz::runtime;

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms* box) { return copy_box(__func__, box); }

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms* box, cudaStream_t stream) {
  return copy_box(__func__, box, stream);
}

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms* box) {
  return copy_box_between(__func__, box);
}

cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms* box, cudaStream_t stream) {
  return copy_box_between(__func__, box, stream);
}

cudaError_t cudaMemcpy2DToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch,
                                size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_rectangle(__func__, in_array(to, x, y), in_memory(from, pitch), {width, height, 1},
                        kind);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from,
                                     size_t pitch, size_t width, size_t height, cudaMemcpyKind kind,
                                     cudaStream_t stream) {
  return copy_rectangle(__func__, in_array(to, x, y), in_memory(from, pitch), {width, height, 1},
                        kind, stream);
}

cudaError_t cudaMemcpy2DFromArray(void* to, size_t pitch, cudaArray_const_t from, size_t x,
                                  size_t y, size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_rectangle(__func__, in_memory(to, pitch), in_array(from, x, y), {width, height, 1},
                        kind);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void* to, size_t pitch, cudaArray_const_t from, size_t x,
                                       size_t y, size_t width, size_t height, cudaMemcpyKind kind,
                                       cudaStream_t stream) {
  return copy_rectangle(__func__, in_memory(to, pitch), in_array(from, x, y), {width, height, 1},
                        kind, stream);
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y,
                                     cudaArray_const_t from, size_t from_x, size_t from_y,
                                     size_t width, size_t height, cudaMemcpyKind kind) {
  return copy_rectangle(__func__, in_array(to, to_x, to_y), in_array(from, from_x, from_y),
                        {width, height, 1}, kind);
}

cudaError_t cudaMemcpyToArray(cudaArray_t to, size_t x, size_t y, const void* from, size_t bytes,
                              cudaMemcpyKind kind) {
  return copy_run(__func__, in_array(to, x, y), in_memory(from), bytes, kind);
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t to, size_t x, size_t y, const void* from,
                                   size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_run(__func__, in_array(to, x, y), in_memory(from), bytes, kind, stream);
}

cudaError_t cudaMemcpyFromArray(void* to, cudaArray_const_t from, size_t x, size_t y, size_t bytes,
                                cudaMemcpyKind kind) {
  return copy_run(__func__, in_memory(to), in_array(from, x, y), bytes, kind);
}

cudaError_t cudaMemcpyFromArrayAsync(void* to, cudaArray_const_t from, size_t x, size_t y,
                                     size_t bytes, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_run(__func__, in_memory(to), in_array(from, x, y), bytes, kind, stream);
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from,
                                   size_t from_x, size_t from_y, size_t bytes,
                                   cudaMemcpyKind kind) {
  return copy_run(__func__, in_array(to, to_x, to_y), in_array(from, from_x, from_y), bytes, kind);
}
