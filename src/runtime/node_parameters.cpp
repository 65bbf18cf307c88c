#include "runtime/node_parameters.h"

#include <fmt/format.h>

#include "runtime/arrays.h"
#include "runtime/code.h"
#include "runtime/context.h"
#include "runtime/events.h"
#include "runtime/handles.h"
#include "runtime/pools.h"
#include "runtime/tasks.h"

namespace dim3viz::runtime {
namespace {

template <class Job>
Node work_node(Context& context, Job job) {
  return {Work{context.site, std::move(job)}, context.site};
}

template <class Job, class SomeNode>
auto& job_of(SomeNode& node, cudaGraphNodeType type) {
  check_node_type(node, type);
  return std::get<Job>(std::get<Work>(node.task).job);
}

void check_touches_bytes(Size3 extent) {
  if (extent.x != 0 && extent.y != 0 && extent.z != 0) return;
  throw Failure{cudaErrorInvalidValue, "its node would touch no bytes.",
                "Give it a size on every axis, which is 1 for an axis that it does not use."};
}

Node conditional_node(Context& context, cudaConditionalNodeParams& choice) {
  const unsigned most = choice.type == cudaGraphCondTypeIf      ? 2
                        : choice.type == cudaGraphCondTypeWhile ? 1
                                                                : UINT_MAX;
  if (choice.type > cudaGraphCondTypeSwitch || choice.size == 0 || choice.size > most) {
    throw Failure{
        cudaErrorInvalidValue,
        fmt::format("a conditional node of that type cannot have {} bodies.", choice.size),
        "Give an if node one or two, a while node one, and a switch node at least one."};
  }
  auto& graphs = context.part<Graphs>();
  auto* const owner = held_by(graphs.conditions, choice.handle, cudaErrorInvalidValue, "handle",
                              "cudaGraphConditionalHandleCreate");
  if (std::exchange(graphs.graph(owner).conditions.at(choice.handle).has_node, true)) {
    throw Failure{cudaErrorInvalidValue, "its handle belongs to another conditional node.",
                  "Create a handle for each."};
  }
  Node node{task::Choose{choice.handle, choice.type}, context.site};
  for (unsigned body = 0; body < choice.size; ++body) {
    node.body_handles.push_back(fresh_handle<cudaGraph_t>());
    node.bodies.push_back({node.body_handles.back()});
  }
  choice.phGraph_out = node.body_handles.data();
  return node;
}

}  // namespace

Node kernel_node(Context& context, const cudaKernelNodeParams& kernel) {
  if (kernel.extra != nullptr) throw Lacking{"a kernel node whose arguments are in `extra`"};
  return work_node(context, make_launch(context, kernel.func, kernel.gridDim, kernel.blockDim,
                                        kernel.kernelParams, kernel.sharedMemBytes));
}

Node copy_node(Context& context, const cudaMemcpy3DParms& copy) {
  check_touches_bytes({copy.extent.width, copy.extent.height, copy.extent.depth});
  Node node = work_node(context, copy_of(context, copy));
  node.copy = copy;
  return node;
}

Node copy_node(Context& context, void* to, const void* from, std::size_t bytes,
               cudaMemcpyKind kind) {
  check_touches_bytes({bytes, 1, 1});
  Node node = work_node(context, make_copy(context, to, from, bytes, kind));
  node.copy = copy_parameters(node);
  node.copy->kind = kind;
  return node;
}

Node fill_node(Context& context, const cudaMemsetParams& fill) {
  if (fill.elementSize > 4 || !std::has_single_bit(fill.elementSize)) {
    throw Failure{cudaErrorInvalidValue, fmt::format("its elementSize is {}.", fill.elementSize),
                  "Give it 1, 2 or 4."};
  }
  const Size3 extent{fill.width * fill.elementSize, fill.height, 1};
  check_touches_bytes(extent);
  const std::uint64_t pitch = fill.height == 1 ? extent.x : fill.pitch;
  return work_node(context, make_fill(context, {address_of(fill.dst), pitch, pitch * fill.height},
                                      extent, fill.value, fill.elementSize));
}

Node host_node(Context& context, const cudaHostNodeParams& call) {
  check_host_function(call.fn != nullptr);
  return {task::CallHost{call}, context.site};
}

Node child_node(Context& context, cudaGraph_t child) {
  const Graph& graph = context.part<Graphs>().graph(child);
  check_copyable(graph, "copied into another");
  return {task::RunChild{}, context.site, {clone_of(graph)}};
}

Node record_node(Context& context, cudaEvent_t event) {
  check_event(context, event);
  return {task::RecordEvent{event}, context.site};
}

Node await_node(Context& context, cudaEvent_t event) {
  check_event(context, event);
  return {task::AwaitEvent{event}, context.site};
}

Node free_node(Context& context, const void* pointer) {
  return {task::Free{graph_memory_at(context, pointer)}, context.site};
}

Node allocation_node(Context& context, const cudaMemPoolProps& pool, std::size_t bytes,
                     void*& address) {
  check_pool_properties(pool);
  auto memory = allocate_for_graph(context, bytes);
  address = pointer_to(memory->address);
  return {task::Allocate{std::move(memory)}, context.site};
}

Node any_node(Context& context, cudaGraphNodeParams& parameters) {
  switch (parameters.type) {
    case cudaGraphNodeTypeKernel:
      return kernel_node(context, std::bit_cast<cudaKernelNodeParams>(parameters.kernel));
    case cudaGraphNodeTypeMemcpy:
      return copy_node(context, parameters.memcpy.copyParams);
    case cudaGraphNodeTypeMemset:
      return fill_node(context, std::bit_cast<cudaMemsetParams>(parameters.memset));
    case cudaGraphNodeTypeHost:
      return host_node(context, {parameters.host.fn, parameters.host.userData});
    case cudaGraphNodeTypeGraph:
      if (parameters.graph.ownership == cudaGraphChildGraphOwnershipClone)
        return child_node(context, parameters.graph.graph);
      return {
          task::RunChild{}, context.site, {context.part<Graphs>().remove(parameters.graph.graph)}};
    case cudaGraphNodeTypeEmpty:
      return {task::Nothing{}, context.site};
    case cudaGraphNodeTypeWaitEvent:
      return await_node(context, parameters.eventWait.event);
    case cudaGraphNodeTypeEventRecord:
      return record_node(context, parameters.eventRecord.event);
    case cudaGraphNodeTypeMemAlloc:
      return allocation_node(context, parameters.alloc.poolProps, parameters.alloc.bytesize,
                             parameters.alloc.dptr);
    case cudaGraphNodeTypeMemFree:
      return free_node(context, parameters.free.dptr);
    case cudaGraphNodeTypeConditional:
      return conditional_node(context, parameters.conditional);
    case cudaGraphNodeTypeExtSemaphoreSignal:
    case cudaGraphNodeTypeExtSemaphoreWait:
      throw Lacking{"external semaphores"};
    default:
      throw Failure{cudaErrorInvalidValue, "there is no such type of node.",
                    "Set the type to one such as cudaGraphNodeTypeKernel."};
  }
}

void check_node_type(const Node& node, cudaGraphNodeType type) {
  if (type_of(node) == type) return;
  throw Failure{.cause = "its node is of another type.",
                .fix = "Use the call for the type that cudaGraphNodeGetType gives.",
                .related = {related(node.site.place, "where the node was added")}};
}

cudaKernelNodeParams kernel_parameters(Node& node) {
  KernelWork& work = job_of<KernelWork>(node, cudaGraphNodeTypeKernel);
  const auto& spans = work.kernel->program().kernels.at(0).parameters;
  node.arguments.resize(spans.size());
  std::ranges::transform(spans, node.arguments.begin(),
                         [&](sim::Span span) { return &work.parameters[span.offset]; });
  const auto to_dim3 = [](Dim3 size) { return dim3(size.x, size.y, size.z); };
  return {pointer_to(address_of(work.kernel->host_function)), to_dim3(work.launch.grid),
          to_dim3(work.launch.block), work.launch.shared, node.arguments.data()};
}

cudaMemcpy3DParms copy_parameters(const Node& node) {
  const CopyWork& work = job_of<CopyWork>(node, cudaGraphNodeTypeMemcpy);
  const auto pitched = [&](Rows rows) {
    return cudaPitchedPtr{pointer_to(rows.address), rows.pitch, work.extent.x,
                          work.extent.z > 1 ? rows.slice_pitch / rows.pitch : work.extent.y};
  };
  return node.copy.value_or(
      cudaMemcpy3DParms{.srcPtr = pitched(work.from),
                        .dstPtr = pitched(work.to),
                        .extent = {work.extent.x, work.extent.y, work.extent.z},
                        .kind = cudaMemcpyDefault});
}

cudaMemsetParams fill_parameters(const Node& node) {
  const FillWork& work = job_of<FillWork>(node, cudaGraphNodeTypeMemset);
  return {pointer_to(work.to.address),
          work.to.pitch,
          work.value,
          work.value_size,
          work.extent.x / work.value_size,
          work.extent.y * work.extent.z};
}

}  // namespace dim3viz::runtime
