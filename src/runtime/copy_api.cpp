// The calls that copy and fill linear memory and variables.

#include <fmt/format.h>

#include "runtime/code.h"
#include "runtime/context.h"
#include "runtime/handles.h"
#include "runtime/streams.h"

using namespace dim3viz;
using namespace dim3viz::runtime;

namespace {

/// The stream of a call whose name ends in `Async`.
using Asynchrony = std::optional<cudaStream_t>;

cudaError_t copy_with(const char* call, Asynchrony stream,
                      const std::function<CopyWork(Context&)>& make) {
  return answer(call, [&](Context& context) {
    issue(context, make(context), stream.value_or(nullptr), !stream);
  });
}

cudaError_t copy_linear(const char* call, void* to, const void* from, std::size_t bytes,
                        cudaMemcpyKind kind, Asynchrony stream = {}) {
  return copy_with(call, stream,
                   [&](Context& context) { return make_copy(context, to, from, bytes, kind); });
}

cudaError_t copy_between(const char* call, void* to, int to_device, const void* from,
                         int from_device, std::size_t bytes, Asynchrony stream = {}) {
  return copy_with(call, stream, [&](Context& context) {
    check_device_number(to_device);
    check_device_number(from_device);
    return make_copy(context, to, from, bytes, cudaMemcpyDeviceToDevice);
  });
}

cudaError_t copy_rows(const char* call, Rows to, Rows from, Size3 extent, cudaMemcpyKind kind,
                      Asynchrony stream = {}) {
  return copy_with(call, stream,
                   [&](Context& context) { return make_copy(context, to, from, extent, kind); });
}

void require_symbol_direction(cudaMemcpyKind kind, cudaMemcpyKind usual) {
  if (kind == usual || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault) return;
  throw Failure{cudaErrorInvalidMemcpyDirection,
                "a variable is in device memory, but the direction says otherwise.",
                "Leave the direction out."};
}

cudaError_t copy_to_symbol(const char* call, const void* symbol, const void* from,
                           std::size_t bytes, std::size_t offset, cudaMemcpyKind kind,
                           Asynchrony stream = {}) {
  return copy_with(call, stream, [&](Context& context) {
    void* to = symbol_address(context, symbol, offset, bytes);
    require_symbol_direction(kind, cudaMemcpyHostToDevice);
    return make_copy(context, to, from, bytes, kind);
  });
}

cudaError_t copy_from_symbol(const char* call, void* to, const void* symbol, std::size_t bytes,
                             std::size_t offset, cudaMemcpyKind kind, Asynchrony stream = {}) {
  return copy_with(call, stream, [&](Context& context) {
    const void* from = symbol_address(context, symbol, offset, bytes);
    require_symbol_direction(kind, cudaMemcpyDeviceToHost);
    return make_copy(context, to, from, bytes, kind);
  });
}

cudaError_t fill_rows(const char* call, Rows to, int value, Size3 extent, Asynchrony stream = {}) {
  return answer(call, [&](Context& context) {
    const FillWork fill = make_fill(context, to, extent, static_cast<std::uint8_t>(value));
    if (product(extent) == 0) return;
    // Even without `Async`, the host waits only for memory that it can see.
    const bool waits = !stream && context.allocations.find(to.address)->host_can_use();
    submit(context, stream.value_or(nullptr), {context.site, fill});
    if (waits) wait_for_stream(context, nullptr);
  });
}

Rows rows_of(const cudaPitchedPtr& memory) {
  return {address_of(memory.ptr), memory.pitch, memory.pitch * memory.ysize};
}

const Allocation& variable_at(Context& context, const void* symbol) {
  if (const auto region = variable_of(context, symbol))
    return *context.allocations.find(sim::address::of_region(*region));
  throw Failure{cudaErrorInvalidSymbol, "its symbol is no __device__ or __constant__ variable.",
                "Give it the variable itself, with no & and no quotes. For memory from cudaMalloc, "
                "use cudaMemcpy."};
}

}  // namespace

void* runtime::symbol_address(Context& context, const void* symbol, std::size_t offset,
                              std::size_t bytes) {
  const Allocation& variable = variable_at(context, symbol);
  const recorded::Buffer& buffer = variable.buffer;
  if (bytes == 0 || Count{offset} + bytes <= buffer.bytes)
    return pointer_to(variable.address + offset);
  throw Failure{
      cudaErrorInvalidValue,
      fmt::format("it reaches to byte {} of {}, which has {}.", grouped(Count{offset} + bytes),
                  buffer.name, counted(buffer.bytes, "byte")),
      "Copy no more than the variable holds, or declare it larger.", Code::out_of_bounds};
}

cudaError_t cudaGetSymbolAddress(void** pointer, const void* symbol) {
  return answer(__func__, [&](Context& context) {
    target_of(pointer, "for the address") = symbol_address(context, symbol, 0, 0);
  });
}

cudaError_t cudaGetSymbolSize(std::size_t* bytes, const void* symbol) {
  return answer(__func__, [&](Context& context) {
    target_of(bytes, "for the size") = variable_at(context, symbol).buffer.bytes;
  });
}

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  return copy_linear(__func__, to, from, bytes, kind);
}

cudaError_t cudaMemcpyAsync(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return copy_linear(__func__, to, from, bytes, kind, stream);
}

cudaError_t cudaMemcpyPeer(void* to, int to_device, const void* from, int from_device,
                           std::size_t bytes) {
  return copy_between(__func__, to, to_device, from, from_device, bytes);
}

cudaError_t cudaMemcpyPeerAsync(void* to, int to_device, const void* from, int from_device,
                                std::size_t bytes, cudaStream_t stream) {
  return copy_between(__func__, to, to_device, from, from_device, bytes, stream);
}

cudaError_t cudaMemcpy2D(void* to, std::size_t to_pitch, const void* from, std::size_t from_pitch,
                         std::size_t width, std::size_t height, cudaMemcpyKind kind) {
  return copy_rows(__func__, {address_of(to), to_pitch}, {address_of(from), from_pitch},
                   {width, height, 1}, kind);
}

cudaError_t cudaMemcpy2DAsync(void* to, std::size_t to_pitch, const void* from,
                              std::size_t from_pitch, std::size_t width, std::size_t height,
                              cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_rows(__func__, {address_of(to), to_pitch}, {address_of(from), from_pitch},
                   {width, height, 1}, kind, stream);
}

cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* from, std::size_t bytes,
                               std::size_t offset, cudaMemcpyKind kind) {
  return copy_to_symbol(__func__, symbol, from, bytes, offset, kind);
}

cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* from, std::size_t bytes,
                                    std::size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return copy_to_symbol(__func__, symbol, from, bytes, offset, kind, stream);
}

cudaError_t cudaMemcpyFromSymbol(void* to, const void* symbol, std::size_t bytes,
                                 std::size_t offset, cudaMemcpyKind kind) {
  return copy_from_symbol(__func__, to, symbol, bytes, offset, kind);
}

cudaError_t cudaMemcpyFromSymbolAsync(void* to, const void* symbol, std::size_t bytes,
                                      std::size_t offset, cudaMemcpyKind kind,
                                      cudaStream_t stream) {
  return copy_from_symbol(__func__, to, symbol, bytes, offset, kind, stream);
}

cudaError_t cudaMemset(void* to, int value, std::size_t bytes) {
  return fill_rows(__func__, {address_of(to), bytes}, value, {bytes, 1, 1});
}

cudaError_t cudaMemsetAsync(void* to, int value, std::size_t bytes, cudaStream_t stream) {
  return fill_rows(__func__, {address_of(to), bytes}, value, {bytes, 1, 1}, stream);
}

cudaError_t cudaMemset2D(void* to, std::size_t pitch, int value, std::size_t width,
                         std::size_t height) {
  return fill_rows(__func__, {address_of(to), pitch}, value, {width, height, 1});
}

cudaError_t cudaMemset2DAsync(void* to, std::size_t pitch, int value, std::size_t width,
                              std::size_t height, cudaStream_t stream) {
  return fill_rows(__func__, {address_of(to), pitch}, value, {width, height, 1}, stream);
}

cudaError_t cudaMemset3D(cudaPitchedPtr to, int value, cudaExtent extent) {
  return fill_rows(__func__, rows_of(to), value, {extent.width, extent.height, extent.depth});
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr to, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return fill_rows(__func__, rows_of(to), value, {extent.width, extent.height, extent.depth},
                   stream);
}
