#include "runtime/pools.h"

#include <fmt/format.h>

#include "runtime/capture.h"
#include "runtime/context.h"
#include "runtime/handles.h"
#include "runtime/pool_table.h"

namespace dim3viz::runtime {
namespace {

void rest(Allocation& allocation, const Site& site) {
  allocation.resting = site;
  allocation.set.reset();  // A read is then one mistake, not two.
}

/// Without a name, it is called after the first argument of the call.
std::shared_ptr<Pooled> allocate_pooled(Context& context, std::uint64_t bytes, cudaMemPool_t pool,
                                        std::string name = "") {
  Allocation& allocation = context.allocations.add({.name = std::move(name), .bytes = bytes});
  if (pool == nullptr) rest(allocation, context.site);
  allocation.may_leak = pool != nullptr;
  return context.part<PoolTable>().memory[allocation.address] =
             std::make_shared<Pooled>(Pooled{allocation.address, bytes, pool});
}

Allocation* allocation_of(Context& context, const Pooled& memory) {
  Allocation* allocation = context.allocations.find(memory.address);
  return allocation == nullptr || allocation->freed ? nullptr : allocation;
}

void free_outside_graph(Pooled& memory, const Allocation& allocation) {
  if (!memory.in_use) {
    throw Failure{.cause = fmt::format("{} belongs to a graph, which has not allocated it since it "
                                       "was last freed.",
                                       allocation.buffer.name),
                  .fix = "Free it once after each launch of the graph.",
                  .related = history_of(allocation)};
  }
  memory.has_freer = true;
}

cudaError_t allocate_in_stream(const char* call, void** pointer, std::size_t bytes,
                               std::optional<cudaMemPool_t> from, cudaStream_t handle) {
  return answer(call, [&](Context& context) {
    void*& result = target_of(pointer, "devPtr");
    auto& table = context.part<PoolTable>();
    auto* const pool = from.value_or(table.current);
    table.find(pool);
    const Stream& stream = stream_of(context, handle);
    check_apart_from_captures(context, stream);
    if (!stream.frontier.capture) check_capture_mode(context);
    result = nullptr;
    if (bytes == 0) return;
    if (const Pool& source = table.find(pool); bytes > source.most - source.usage.used) {
      throw Failure{cudaErrorMemoryAllocation,
                    fmt::format("its pool may hold only {} bytes.", source.most),
                    "Ask for less, or raise the pool's maxSize."};
    }
    auto memory = allocate_pooled(context, bytes, stream.frontier.capture ? nullptr : pool);
    result = pointer_to(memory->address);
    enqueue(context, handle, {task::Allocate{std::move(memory)}, context.site});
  });
}

}  // namespace

std::shared_ptr<Pooled> allocate_for_graph(Context& context, std::uint64_t bytes) {
  if (bytes != 0) return allocate_pooled(context, bytes, nullptr, "dptr");
  throw Failure{cudaErrorInvalidValue, "its bytesize is 0.", "Ask for at least one byte."};
}

std::shared_ptr<Pooled> graph_memory_at(Context& context, const void* pointer) {
  const auto& all = context.part<PoolTable>().memory;
  const auto found = all.find(address_of(pointer));
  if (found == all.end() || found->second->pool != nullptr) {
    throw Failure{cudaErrorInvalidValue, "a graph can free only what a graph has allocated.",
                  "Free this memory outside the graph."};
  }
  if (std::exchange(found->second->has_freer, true)) {
    throw Failure{cudaErrorInvalidValue, "another node or call frees that memory already.",
                  "Free it in only one place."};
  }
  return found->second;
}

void begin_use(Context& context, Pooled& memory, const Clock& after) {
  if (!std::exchange(memory.in_use, true))
    context.part<PoolTable>()
        .usage_of(memory.pool)
        .take(memory.bytes, after, context.part<Order>());
}

void end_use(Context& context, Pooled& memory, const Clock& after) {
  if (std::exchange(memory.in_use, false))
    context.part<PoolTable>().usage_of(memory.pool).give_back(memory.bytes, after);
}

void allocate_in_turn(Context& context, const Pooled& memory, const Site& site, const Turn& turn) {
  Allocation* allocation = allocation_of(context, memory);
  if (allocation == nullptr) return;
  allocation->set.emplace();
  allocation->resting.reset();
  context.hazards.add_allocation(turn, site, *allocation);
}

void free_in_turn(Context& context, const Pooled& memory, const Site& site, const Turn& turn) {
  Allocation* allocation = allocation_of(context, memory);
  if (allocation == nullptr) return;
  context.hazards.check_free(turn, site, *allocation);
  if (memory.pool == nullptr) return rest(*allocation, site);
  const Site answered = std::exchange(context.site, site);
  context.allocations.remove(*allocation);
  context.site = answered;
}

bool free_if_pooled(Context& context, const Allocation& allocation) {
  auto& all = context.part<PoolTable>().memory;
  const auto found = all.find(allocation.address);
  if (found == all.end()) return false;
  std::shared_ptr<Pooled> memory = found->second;
  const bool is_of_graph = memory->pool == nullptr;
  if (is_of_graph) {
    free_outside_graph(*memory, allocation);
  } else {
    all.erase(found);
  }
  end_use(context, *memory, {});
  free_in_turn(context, *memory, context.site, {.lane = UINT32_MAX, .stream = Hazards::no_stream});
  memory.reset();
  if (is_of_graph) collect_graph_memory(context);
  return true;
}

void collect_graph_memory(Context& context) {
  std::erase_if(context.part<PoolTable>().memory, [&](const auto& entry) {
    if (entry.second->in_use || entry.second.use_count() > 1) return false;
    if (Allocation* allocation = allocation_of(context, *entry.second))
      context.allocations.remove(*allocation);
    return true;
  });
}

extern "C" {

cudaError_t cudaMallocAsync(void** pointer, std::size_t bytes, cudaStream_t stream) {
  return allocate_in_stream(__func__, pointer, bytes, std::nullopt, stream);
}

cudaError_t cudaMallocFromPoolAsync(void** pointer, std::size_t bytes, cudaMemPool_t pool,
                                    cudaStream_t stream) {
  return allocate_in_stream(__func__, pointer, bytes, pool, stream);
}

cudaError_t cudaFreeAsync(void* pointer, cudaStream_t handle) {
  return answer(__func__, [&](Context& context) {
    const Stream& stream = stream_of(context, handle);
    if (pointer == nullptr) return;
    if (stream.frontier.capture)
      return enqueue(context, handle,
                     {task::Free{graph_memory_at(context, pointer)}, context.site});
    check_apart_from_captures(context, stream);
    const Allocation& allocation = context.allocations.to_free(pointer);
    if (allocation.buffer.kind != recorded::Buffer::device) {
      throw Failure{
          .error = allocation.buffer.kind == recorded::Buffer::managed ? cudaErrorNotSupported
                                                                       : cudaErrorInvalidValue,
          .cause = fmt::format("{} is not plain device memory.", allocation.buffer.name),
          .fix = "Free managed memory with cudaFree, and pinned memory with cudaFreeHost.",
          .related = history_of(allocation)};
    }
    // What cudaMalloc gave is freed as if it came from the default pool.
    auto& table = context.part<PoolTable>();
    auto memory = std::make_shared<Pooled>(Pooled{allocation.address, 0, table.standard});
    if (const auto found = table.memory.find(allocation.address); found != table.memory.end()) {
      memory = found->second;
      if (memory->pool != nullptr) table.memory.erase(found);
    }
    const bool is_of_graph = memory->pool == nullptr;
    if (is_of_graph) free_outside_graph(*memory, allocation);
    enqueue(context, handle, {task::Free{std::move(memory)}, context.site});
    if (is_of_graph) collect_graph_memory(context);
  });
}

}  // extern "C"
}  // namespace dim3viz::runtime
