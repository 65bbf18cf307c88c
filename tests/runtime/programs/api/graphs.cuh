#pragma once

#include <atomic>
#include <thread>

#include "show.cuh"

__global__ void multiply(int* total, int factor) { *total *= factor; }
__global__ void take(int* total, const int* from) { *total += *from; }

__global__ void count_to(int* total, int end, cudaGraphConditionalHandle more) {
  cudaGraphSetConditional(more, ++*total < end);
}

__global__ void choose(cudaGraphConditionalHandle handle, int value) {
  cudaGraphSetConditional(handle, value);
}

inline cudaGraph_t new_graph() {
  cudaGraph_t graph;
  cudaGraphCreate(&graph, 0);
  return graph;
}

template <class... Arguments>
cudaGraphNode_t add_kernel(cudaGraph_t graph, cudaGraphNode_t after, void (*kernel)(Arguments...),
                           Arguments... arguments) {
  void* pointers[] = {&arguments...};
  const cudaKernelNodeParams parameters{(void*)kernel, 1, 1, 0, pointers};
  cudaGraphNode_t node;
  cudaGraphAddKernelNode(&node, graph, &after, after != nullptr, &parameters);
  return node;
}

inline int result_of(cudaGraphExec_t exec, int* total) {
  cudaMemset(total, 0, sizeof(int));
  cudaGraphLaunch(exec, 0);
  return read(total);
}

inline void update(cudaGraphExec_t exec, cudaGraph_t graph) {
  cudaGraphExecUpdateResultInfo info{};
  CALL(cudaGraphExecUpdate(exec, graph, &info));
  printf("  result %d, %s node\n", info.result, info.errorNode ? "a" : "no");
}

inline void graphs() {
  int *total = new_counter(), amount = 5;
  cudaGraph_t graph = new_graph(), other = new_graph(), clone;
  cudaGraphExec_t exec;
  cudaGraphNode_t node, nodes[4], stranger = add_kernel(other, nullptr, add, total, 100);
  CALL(cudaGraphCreate(&clone, 1));
  CALL(cudaGraphDestroy(nullptr));
  CALL(cudaGraphExecDestroy(nullptr));
  CALL(cudaGraphLaunch(nullptr, 0));
  CALL(cudaGraphInstantiate(&exec, nullptr));
  cudaGraphNode_t second = add_kernel(graph, nullptr, multiply, total, 3);
  cudaGraphNode_t first = add_kernel(graph, nullptr, add, total, 2), twice[] = {first, first};
  CALL(cudaGraphAddEmptyNode(&node, graph, &stranger, 1));
  CALL(cudaGraphAddEmptyNode(&node, graph, twice, 2));
  CALL(cudaGraphAddEmptyNode(&node, graph, nullptr, 1));
  CALL(cudaGraphAddDependencies(graph, &first, &second, nullptr, 1));
  CALL(cudaGraphAddDependencies(graph, &first, &second, nullptr, 1));
  CALL(cudaGraphAddDependencies(graph, &first, &first, nullptr, 1));
  CALL(cudaGraphAddDependencies(graph, &second, &first, nullptr, 1));
  CALL(cudaGraphInstantiate(&exec, graph));
  CALL(cudaGraphRemoveDependencies(graph, &second, &first, nullptr, 1));
  CALL(cudaGraphRemoveDependencies(graph, &second, &first, nullptr, 1));
  size_t count = 4;
  CALL(cudaGraphGetNodes(graph, nodes, &count));
  VALUE(count == 2 && nodes[0] == second && nodes[1] == first && nodes[2] == nullptr);
  count = 1;
  CALL(cudaGraphGetNodes(graph, nodes, &count));
  VALUE(count);
  CALL(cudaGraphGetRootNodes(graph, nodes, &count));
  VALUE(nodes[0] == first);
  CALL(cudaGraphNodeGetDependentNodes(first, nodes, nullptr, &count));
  VALUE(nodes[0] == second);
  CALL(cudaGraphInstantiateWithFlags(&exec, graph, 64));
  CALL(cudaGraphInstantiate(&exec, graph));
  VALUE(result_of(exec, total));

  cudaKernelNodeParams kernel{};
  cudaMemsetParams fill{total, 0, 0x01020304, 4, 1, 1};
  CALL(cudaGraphMemsetNodeGetParams(first, &fill));
  CALL(cudaGraphKernelNodeGetParams(first, &kernel));
  VALUE(kernel.func == (void*)add);
  VALUE(*(int*)kernel.kernelParams[1]);
  void* arguments[] = {&total, &amount};
  kernel.kernelParams = arguments;
  CALL(cudaGraphKernelNodeSetParams(first, &kernel));
  VALUE(result_of(exec, total));
  update(exec, graph);
  VALUE(result_of(exec, total));
  kernel.gridDim = 2;
  CALL(cudaGraphExecKernelNodeSetParams(exec, first, &kernel));
  CALL(cudaGraphExecKernelNodeSetParams(exec, stranger, &kernel));
  CALL(cudaGraphExecMemsetNodeSetParams(exec, first, &fill));
  VALUE(result_of(exec, total));
  CALL(cudaGraphNodeSetEnabled(exec, second, 0));
  VALUE(result_of(exec, total));
  kernel.blockDim = 2048;
  CALL(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &kernel));
  update(exec, other);
  cudaGraphNode_t last = add_kernel(other, nullptr, add, total, 1);
  update(exec, other);
  cudaGraphAddDependencies(other, &last, &stranger, nullptr, 1);
  update(exec, other);
  VALUE(result_of(exec, total));
  CALL(cudaGraphDestroyNode(stranger));
  cudaGraphAddMemsetNode(&node, other, &last, 1, &fill);
  update(exec, other);

  CALL(cudaGraphClone(&clone, graph));
  CALL(cudaGraphNodeFindInClone(&node, last, clone));
  CALL(cudaGraphNodeFindInClone(&node, second, clone));
  CALL(cudaGraphAddChildGraphNode(&node, clone, &node, 1, graph));
  CALL(cudaGraphChildGraphNodeGetGraph(node, &other));
  VALUE(other == graph);
  CALL(cudaGraphDestroy(other));
  CALL(cudaGraphDestroy(graph));
  CALL(cudaGraphInstantiate(&exec, clone));
  CALL(cudaGraphDestroy(clone));
  VALUE(result_of(exec, total));

  static int host, seen;
  graph = new_graph();
  fill.elementSize = 3;
  CALL(cudaGraphAddMemsetNode(&node, graph, nullptr, 0, &fill));
  fill.elementSize = 2;
  fill.value = 0x0102;
  fill.width = 0;
  CALL(cudaGraphAddMemsetNode(&node, new_graph(), nullptr, 0, &fill));
  fill.width = 2;
  CALL(cudaGraphAddMemsetNode(&first, graph, nullptr, 0, &fill));
  const cudaMemcpyKind down = cudaMemcpyDeviceToHost;
  CALL(cudaGraphAddMemcpyNode1D(&node, new_graph(), nullptr, 0, &host, total, 0, down));
  CALL(cudaGraphAddMemcpyNode1D(&second, graph, &first, 1, &host, total, 4, down));
  cudaMemcpy3DParms copy{};
  CALL(cudaGraphMemcpyNodeGetParams(second, &copy));
  printf("%zu by %zu by %zu, kind %d\n", copy.extent.width, copy.extent.height, copy.extent.depth,
         copy.kind);
  cudaHostNodeParams call{};
  CALL(cudaGraphAddHostNode(&node, graph, &second, 1, &call));
  call.fn = [](void*) { seen = host; };
  CALL(cudaGraphAddHostNode(&node, graph, &second, 1, &call));
  cudaEvent_t done = new_event();
  CALL(cudaGraphAddEventRecordNode(&last, graph, &node, 1, done));
  cudaGraphInstantiate(&exec, graph);
  CALL(cudaGraphNodeSetEnabled(exec, node, 0));
  CALL(cudaGraphUpload(exec, 0));
  CALL(cudaGraphLaunch(exec, new_stream(cudaStreamNonBlocking)));
  CALL(cudaEventSynchronize(done));
  VALUE(seen);
}

inline void user_objects() {
  static std::atomic<int> destroyed;
  const auto after_a_while = [] {
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    return destroyed.load();
  };
  cudaUserObject_t object;
  cudaGraph_t graph = new_graph();
  cudaGraphExec_t exec;
  const cudaHostFn_t destroy = [](void*) { ++destroyed; };
  CALL(cudaUserObjectCreate(&object, &destroyed, destroy, 1, 0));
  CALL(cudaUserObjectCreate(&object, &destroyed, destroy, 0, cudaUserObjectNoDestructorSync));
  CALL(cudaUserObjectCreate(&object, &destroyed, destroy, 2, cudaUserObjectNoDestructorSync));
  CALL(cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove));
  CALL(cudaGraphRetainUserObject(graph, object));
  CALL(cudaGraphReleaseUserObject(graph, object));
  CALL(cudaUserObjectRelease(object));
  CALL(cudaGraphDebugDotPrint(graph, "/no/such/folder/graph.dot", 0));
  cudaGraphInstantiate(&exec, graph);
  cudaGraphDestroy(graph);
  VALUE(after_a_while());
  cudaGraphExecDestroy(exec);
  for (int tries = 0; tries < 100 && after_a_while() == 0;) ++tries;
  VALUE(destroyed);
}

inline void graph_usage() {
  printf("used, most used, reserved, most reserved:");
  for (int attribute = 0; attribute < 4; ++attribute) {
    unsigned long long amount = 1;
    cudaDeviceGetGraphMemAttribute(0, (cudaGraphMemAttributeType)attribute, &amount);
    printf(" %llu", amount);
  }
  printf("\n");
}

inline void graph_memory() {
  int* total = new_counter();
  cudaGraph_t graph = new_graph(), clone;
  cudaGraphExec_t exec, again;
  cudaGraphNode_t allocate, fill, node;
  cudaMemAllocNodeParams memory{};
  memory.poolProps.allocType = cudaMemAllocationTypePinned;
  memory.poolProps.location = {cudaMemLocationTypeDevice, 0};
  CALL(cudaGraphAddMemAllocNode(&allocate, graph, nullptr, 0, &memory));
  memory.bytesize = 1000;
  CALL(cudaGraphAddMemAllocNode(&allocate, graph, nullptr, 0, &memory));
  const cudaMemsetParams nines{memory.dptr, 0, 9, 4, 1, 1};
  cudaGraphAddMemsetNode(&fill, graph, &allocate, 1, &nines);
  cudaGraphNode_t use = add_kernel(graph, fill, take, total, (const int*)memory.dptr);
  CALL(cudaGraphClone(&clone, graph));
  CALL(cudaGraphAddChildGraphNode(&node, new_graph(), nullptr, 0, graph));
  CALL(cudaGraphDestroyNode(use));
  CALL(cudaGraphRemoveDependencies(graph, &fill, &use, nullptr, 1));
  CALL(cudaGraphInstantiate(&exec, graph));
  CALL(cudaGraphInstantiate(&again, graph));
  graph_usage();
  VALUE(result_of(exec, total));
  graph_usage();
  VALUE(read((int*)memory.dptr));
  CALL(cudaGraphLaunch(exec, 0));
  CALL(cudaFree(memory.dptr));
  CALL(cudaFree(memory.dptr));
  VALUE(result_of(exec, total));
  CALL(cudaFreeAsync(memory.dptr, 0));
  cudaDeviceSynchronize();
  graph_usage();
  CALL(cudaDeviceGraphMemTrim(0));
  graph_usage();
  cudaGraphExecDestroy(exec);
  CALL(cudaGraphInstantiate(&exec, graph, cudaGraphInstantiateFlagAutoFreeOnLaunch));
  VALUE(result_of(exec, total));
  VALUE(result_of(exec, total));
  CALL(cudaFree(memory.dptr));
  cudaGraphExecDestroy(exec);
  CALL(cudaGraphAddMemFreeNode(&node, graph, &use, 1, total));
  CALL(cudaGraphAddMemFreeNode(&node, graph, &use, 1, memory.dptr));

  graph = new_graph();
  cudaGraphAddMemAllocNode(&allocate, graph, nullptr, 0, &memory);
  const cudaMemsetParams fives{memory.dptr, 0, 5, 4, 1, 1};
  cudaGraphAddMemsetNode(&fill, graph, &allocate, 1, &fives);
  use = add_kernel(graph, fill, take, total, (const int*)memory.dptr);
  CALL(cudaGraphAddMemFreeNode(&node, graph, &use, 1, memory.dptr));
  CALL(cudaGraphAddMemFreeNode(&node, graph, &use, 1, memory.dptr));
  CALL(cudaGraphInstantiate(&exec, graph));
  VALUE(result_of(exec, total));
  VALUE(result_of(exec, total));
  graph_usage();
}

inline void conditions() {
  int* total = new_counter();
  cudaGraphExec_t exec;
  cudaGraphNode_t node;
  cudaGraph_t graph, clone;
  cudaGraphNodeParams choice{cudaGraphNodeTypeConditional};
  cudaGraphConditionalHandle& handle = choice.conditional.handle;
  const auto start = [&](cudaGraphConditionalNodeType type, unsigned size) {
    graph = new_graph();
    cudaGraphConditionalHandleCreate(&handle, graph, 1, cudaGraphCondAssignDefault);
    choice.conditional.type = type;
    choice.conditional.size = size;
  };
  start(cudaGraphCondTypeWhile, 2);
  CALL(cudaGraphInstantiate(&exec, graph));
  CALL(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &choice));
  start(cudaGraphCondTypeWhile, 1);
  CALL(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &choice));
  add_kernel(choice.conditional.phGraph_out[0], nullptr, count_to, total, 7, handle);
  CALL(cudaGraphClone(&clone, graph));
  CALL(cudaGraphInstantiate(&exec, graph));
  VALUE(result_of(exec, total));
  VALUE(result_of(exec, total));
  CALL(cudaGraphAddNode(&node, graph, nullptr, nullptr, 0, &choice));
  for (auto type : {cudaGraphCondTypeIf, cudaGraphCondTypeSwitch}) {
    for (int value : {0, 1, 2}) {
      start(type, 2);
      cudaGraphNode_t chooser = add_kernel(graph, nullptr, choose, handle, value);
      cudaGraphAddNode(&node, graph, &chooser, nullptr, 1, &choice);
      add_kernel(choice.conditional.phGraph_out[0], nullptr, add, total, 10);
      add_kernel(choice.conditional.phGraph_out[1], nullptr, add, total, 20);
      cudaGraphInstantiate(&exec, graph);
      printf("type %d, value %d: %d\n", type, value, result_of(exec, total));
    }
  }
}
