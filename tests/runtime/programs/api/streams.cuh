#pragma once

#include <atomic>
#include <thread>

#include "show.cuh"

inline void streams() {
  cudaStream_t stream;
  cudaEvent_t event, start = new_event(), stop = new_event();
  int least, greatest, priority;
  unsigned flags;
  float ms;
  CALL(cudaStreamCreate(nullptr));
  CALL(cudaStreamCreateWithFlags(&stream, 2));
  CALL(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  CALL(cudaDeviceGetStreamPriorityRange(nullptr, nullptr));
  printf("priorities %d to %d\n", least, greatest);
  for (int asked : {-100, -2, 100}) {
    cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, asked);
    cudaStreamGetPriority(stream, &priority);
    VALUE(priority);
  }
  for (cudaStream_t each : {stream, cudaStream_t{}, cudaStreamLegacy, cudaStreamPerThread}) {
    CALL(cudaStreamGetFlags(each, &flags));
    VALUE(flags);
  }
  CALL(cudaStreamGetFlags(stream, nullptr));
  cudaStreamAttrValue value{};
  CALL(cudaStreamGetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &value));
  VALUE(value.accessPolicyWindow.num_bytes);
  CALL(cudaStreamGetAttribute(stream, cudaLaunchAttributeCooperative, &value));
  value.priority = -1;
  CALL(cudaStreamSetAttribute(stream, cudaStreamAttributePriority, &value));
  cudaStreamGetPriority(stream, &priority);
  VALUE(priority);
  CALL(cudaStreamQuery(stream));
  CALL(cudaStreamDestroy(0));

  CALL(cudaEventCreate(nullptr));
  CALL(cudaEventCreateWithFlags(&event, 64));
  CALL(cudaEventCreateWithFlags(&event, cudaEventInterprocess));
  CALL(cudaEventRecord(nullptr));
  CALL(cudaEventQuery(nullptr));
  CALL(cudaEventSynchronize(nullptr));
  CALL(cudaEventDestroy(nullptr));
  CALL(cudaStreamWaitEvent(stream, nullptr));
  CALL(cudaEventQuery(start));
  CALL(cudaEventSynchronize(start));
  CALL(cudaStreamWaitEvent(stream, start));
  CALL(cudaStreamWaitEvent(stream, start, 8));
  CALL(cudaStreamWaitEvent(stream, start, cudaEventWaitExternal));
  CALL(cudaEventRecordWithFlags(start, stream, cudaEventRecordExternal));
  CALL(cudaEventElapsedTime(&ms, start, stop));
  cudaEventRecord(start, stream);
  cudaStreamSynchronize(stream);
  CALL(cudaEventElapsedTime(&ms, start, stop));
  CALL(cudaEventElapsedTime(nullptr, start, start));
  CALL(cudaEventElapsedTime(&ms, start, nullptr));
  CALL(cudaEventElapsedTime(&ms, start, start));
  VALUE(ms == 0);

  // A host function holds its stream up until the caller lets it go.
  static std::atomic<bool> go;
  static cudaError_t inside[4];
  int* counter = new_counter();
  add<<<1, 1>>>(counter, 1);
  cudaDeviceSynchronize();
  CALL(cudaLaunchHostFunc(stream, nullptr, nullptr));
  CALL(cudaStreamAddCallback(stream, nullptr, nullptr, 0));
  CALL(cudaStreamAddCallback(stream, [](cudaStream_t, cudaError_t, void*) {}, nullptr, 1));
  const auto hold = [](void* counter) {
    while (!go) std::this_thread::sleep_for(std::chrono::milliseconds(1));
    int device;
    void* memory;
    inside[0] = cudaMalloc(&memory, 4);
    inside[1] = cudaStreamQuery(0);
    inside[2] = cudaMemsetAsync(counter, 0, 4);
    inside[3] = cudaGetDevice(&device);
  };
  CALL(cudaLaunchHostFunc(stream, hold, counter));
  add<<<1, 1, 0, stream>>>(counter, 10);
  cudaEventRecord(stop, stream);
  CALL(cudaStreamQuery(stream));
  CALL(cudaEventQuery(stop));
  CALL(cudaEventElapsedTime(&ms, start, stop));
  CALL(cudaStreamQuery(0));
  go = true;
  CALL(cudaEventSynchronize(stop));
  for (cudaError_t result : inside) printf("inside: %s\n", cudaGetErrorName(result));
  VALUE(read(counter));
  CALL(cudaStreamDestroy(stream));
}

// Holds one stream up at a time, and shows which others have to wait for it.
inline void ordering() {
  static std::atomic<bool> go;
  const cudaHostFn_t hold = [](void*) {
    while (!go) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  };
  const struct {
    const char* name;
    cudaStream_t stream;
  } all[] = {{"legacy", cudaStreamLegacy},
             {"own", cudaStreamPerThread},
             {"blocking", new_stream()},
             {"other blocking", new_stream()},
             {"non-blocking", new_stream(cudaStreamNonBlocking)}};
  cudaEvent_t event = new_event();
  const auto finishes = [&] {
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    return cudaEventQuery(event) == cudaSuccess;
  };
  const auto release = [&] {
    go = true;
    cudaDeviceSynchronize();
    go = false;
  };
  for (const auto& held : all) {
    for (const auto& other : all) {
      cudaLaunchHostFunc(held.stream, hold, nullptr);
      const bool idle = cudaStreamQuery(other.stream) == cudaSuccess;
      cudaEventRecord(event, other.stream);
      printf("%s is held: %s is %s, and its event %s\n", held.name, other.name,
             idle ? "idle" : "busy", finishes() ? "passes" : "waits");
      release();
    }
  }

  // Another thread lets go once the call has returned, or has had time enough.
  cudaLaunchHostFunc(cudaStreamLegacy, hold, nullptr);
  std::thread timer([] {
    for (int ms = 0; ms < 1000 && !go; ++ms)
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    go = true;
  });
  cudaStreamSynchronize(all[2].stream);
  printf("legacy is held: synchronising a blocking stream %s\n",
         go.exchange(true) ? "waits" : "passes");
  timer.join();
  release();

  cudaStream_t first = all[4].stream, second = new_stream(cudaStreamNonBlocking);
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  cudaGraphNode_t node;
  const cudaHostNodeParams call{[](void*) {}};
  cudaGraphCreate(&graph, 0);
  cudaGraphAddHostNode(&node, graph, nullptr, 0, &call);
  cudaGraphInstantiate(&exec, graph);
  cudaGraphLaunch(exec, first);
  cudaDeviceSynchronize();
  cudaLaunchHostFunc(first, hold, nullptr);
  cudaGraphLaunch(exec, first);
  cudaGraphLaunch(exec, second);
  cudaEventRecord(event, second);
  printf("a graph's second launch %s\n", finishes() ? "passes" : "waits");
  release();
}

// Does `body` in a capture, and shows what becomes of that.
template <class Body>
void capturing(cudaStream_t stream, Body body,
               cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal) {
  cudaStreamBeginCapture(stream, mode);
  idle<<<1, 1, 0, stream>>>();
  body();
  cudaStreamCaptureStatus status;
  cudaStreamIsCapturing(stream, &status);
  cudaGraph_t graph = nullptr;
  const cudaError_t result = cudaStreamEndCapture(stream, &graph);
  size_t nodes = 0, edges = 0;
  if (graph != nullptr) {
    cudaGraphGetNodes(graph, nullptr, &nodes);
    cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &edges);
    cudaGraphDestroy(graph);
  }
  printf("  status %d, end %s, %zu nodes, %zu edges\n", status, cudaGetErrorName(result), nodes,
         edges);
  cudaGetLastError();
}

inline void captures() {
  cudaStream_t s = new_stream(), other = new_stream(), apart = new_stream(cudaStreamNonBlocking);
  cudaEvent_t fork = new_event(), join = new_event(), early = new_event();
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  cudaStreamCaptureStatus status;
  int *counter = new_counter(), *p, host = 0;
  const cudaStreamCaptureMode global = cudaStreamCaptureModeGlobal;
  const auto branch = [&] {
    cudaEventRecord(fork, s);
    cudaStreamWaitEvent(other, fork);
  };
  idle<<<1, 1>>>();
  cudaEventRecord(early, other);
  cudaDeviceSynchronize();
  CALL(cudaStreamBeginCapture(0, global));
  CALL(cudaStreamBeginCapture(s, (cudaStreamCaptureMode)3));
  CALL(cudaStreamEndCapture(s, &graph));
  CALL(cudaStreamUpdateCaptureDependencies(s, nullptr, nullptr, 0));
  capturing(s, [&] { CALL(cudaStreamBeginCapture(s, global)); });
  capturing(s, [&] {
    CALL(cudaStreamSynchronize(s));
    LAUNCH(idle<<<1, 1, 0, s>>>());
    CALL(cudaEventRecord(fork, s));
    CALL(cudaStreamSynchronize(s));
  });
  capturing(s, [&] { CALL(cudaStreamQuery(s)); });
  capturing(s, [&] { CALL(cudaStreamSynchronize(other)); });
  capturing(s, [&] { CALL(cudaStreamQuery(other)); });
  capturing(s, [&] { CALL(cudaStreamSynchronize(0)); });
  capturing(s, [&] { CALL(cudaEventSynchronize(early)); });
  capturing(s, [&] { CALL(cudaEventQuery(early)); });
  capturing(s, [&] { CALL(cudaDeviceSynchronize()); });
  capturing(apart, [&] { CALL(cudaDeviceSynchronize()); }, cudaStreamCaptureModeRelaxed);
  capturing(s, [&] { LAUNCH(idle<<<1, 1>>>()); });
  capturing(apart, [&] { LAUNCH(idle<<<1, 1>>>()); });
  capturing(s, [&] { LAUNCH(idle<<<1, 1, 0, other>>>()); });
  capturing(s, [&] { LAUNCH(idle<<<1, 2048, 0, s>>>()); });
  capturing(s, [&] { CALL(cudaStreamIsCapturing(0, &status)); });
  capturing(s, [&] { CALL(cudaMemcpy(counter, &host, 4, cudaMemcpyHostToDevice)); });
  capturing(apart, [&] { CALL(cudaMemcpy(counter, &host, 4, cudaMemcpyHostToDevice)); });
  capturing(s, [&] { CALL(cudaMemcpyAsync(counter, &host, 4, cudaMemcpyHostToDevice, s)); });
  capturing(s, [&] { CALL(cudaMemcpyAsync(&host, counter, 4, cudaMemcpyDeviceToHost, s)); });
  capturing(s, [&] { CALL(cudaMemcpyAsync(&host, counter, 0, cudaMemcpyDeviceToHost, s)); });
  capturing(s, [&] { CALL(cudaMemset(counter, 0, 4)); });
  capturing(s, [&] { CALL(cudaMalloc(&p, 4)); });
  capturing(s, [&] { CALL(cudaMallocHost(&p, 4)); });
  capturing(s, [&] { CALL(cudaMallocManaged(&p, 4)); });
  capturing(s, [&] { CALL(cudaMalloc(&p, 4)); }, cudaStreamCaptureModeRelaxed);
  capturing(s, [&] { CALL(cudaFree(p)); });
  capturing(s, [&] { CALL(cudaFree(p)); }, cudaStreamCaptureModeRelaxed);
  capturing(s, [&] { CALL(cudaFreeAsync(counter, s)); });
  capturing(s, [&] { CALL(cudaMallocAsync(&p, 4, other)); });
  capturing(s, [&] {
    CALL(cudaMallocAsync(&p, 4, s));
    CALL(cudaFreeAsync(p, s));
  });
  const auto callback = [](cudaStream_t, cudaError_t, void*) {};
  capturing(s, [&] { CALL(cudaStreamAddCallback(s, callback, nullptr, 0)); });
  capturing(s, [&] { CALL(cudaLaunchHostFunc(s, [](void*) {}, nullptr)); });
  capturing(s, [&] { CALL(cudaStreamWaitEvent(s, early)); });
  capturing(s, [&] { CALL(cudaStreamWaitEvent(s, new_event())); });
  capturing(s, [&] { CALL(cudaStreamWaitEvent(s, early, cudaEventWaitExternal)); });
  capturing(s, [&] { CALL(cudaEventRecordWithFlags(join, s, cudaEventRecordExternal)); });
  capturing(s, [&] { branch(), CALL(cudaEventQuery(fork)); });
  capturing(s, [&] { branch(), CALL(cudaEventSynchronize(fork)); });
  capturing(s, [&] { branch(), CALL(cudaStreamWaitEvent(0, fork)); });
  capturing(s, [&] { branch(), CALL(cudaStreamEndCapture(other, &graph)); });
  capturing(s, [&] { branch(); });
  capturing(s, [&] { branch(), LAUNCH(idle<<<1, 1, 0, other>>>()); });
  capturing(s, [&] {
    branch();
    idle<<<1, 1, 0, other>>>();
    idle<<<1, 1, 0, s>>>();
    cudaEventRecord(join, other);
    CALL(cudaStreamWaitEvent(s, join));
    idle<<<1, 1, 0, s>>>();
  });
  float ms;
  CALL(cudaEventQuery(join));
  CALL(cudaEventSynchronize(join));
  CALL(cudaStreamWaitEvent(s, join));
  CALL(cudaEventElapsedTime(&ms, fork, join));
  capturing(s, [&] {
    cudaEventRecord(fork, s);
    capturing(other, [&] { CALL(cudaStreamWaitEvent(other, fork)); });
  });
  capturing(s, [&] { std::thread([&] { CALL(cudaMalloc(&p, 4)); }).join(); });
  capturing(
      s, [&] { std::thread([&] { CALL(cudaMalloc(&p, 4)); }).join(); },
      cudaStreamCaptureModeThreadLocal);
  cudaGraphCreate(&graph, 0);
  cudaGraphInstantiate(&exec, graph);
  capturing(s, [&] { CALL(cudaGraphLaunch(exec, s)); });
  capturing(cudaStreamPerThread, [] {});
  capturing(s, [&] { std::thread([&] { CALL(cudaStreamEndCapture(s, &graph)); }).join(); });
}

inline void pools() {
  cudaStream_t s = new_stream();
  cudaMemPool_t standard, pool;
  char *p = (char*)&s, *q, host[4];
  const auto usage = [](cudaMemPool_t pool) {
    printf("threshold, reserved, most reserved, used, most used:");
    for (int attribute = 4; attribute <= 8; ++attribute) {
      unsigned long long amount = 1;
      cudaMemPoolGetAttribute(pool, (cudaMemPoolAttr)attribute, &amount);
      printf(" %llu", amount);
    }
    printf("\n");
  };
  CALL(cudaDeviceGetDefaultMemPool(&standard, 7));
  CALL(cudaDeviceGetDefaultMemPool(&standard, 0));
  usage(standard);
  CALL(cudaMallocAsync(&p, 0, s));
  VALUE(p == nullptr);
  CALL(cudaMallocAsync((void**)nullptr, 4, s));
  CALL(cudaFreeAsync(nullptr, s));
  CALL(cudaFreeAsync(host, s));
  CALL(cudaMallocAsync(&p, 1000, s));
  CALL(cudaMallocAsync(&q, 40 << 20, s));
  usage(standard);
  CALL(cudaFreeAsync(p + 4, s));
  CALL(cudaFreeAsync(q, s));
  usage(standard);
  cudaStreamSynchronize(s);
  usage(standard);
  CALL(cudaFreeAsync(p, s));
  cudaStreamSynchronize(s);
  usage(standard);
  CALL(cudaFreeAsync(p, s));
  unsigned long long amount = ~0ull;
  CALL(cudaMemPoolSetAttribute(standard, cudaMemPoolAttrReleaseThreshold, &amount));
  CALL(cudaMemPoolSetAttribute(standard, cudaMemPoolAttrUsedMemHigh, &amount));
  amount = 0;
  CALL(cudaMemPoolSetAttribute(standard, cudaMemPoolAttrUsedMemHigh, &amount));
  CALL(cudaMemPoolSetAttribute(standard, cudaMemPoolAttrUsedMemCurrent, &amount));
  cudaMallocAsync(&p, 1000, s);
  cudaFreeAsync(p, s);
  cudaStreamSynchronize(s);
  usage(standard);
  CALL(cudaMemPoolTrimTo(standard, 0));
  usage(standard);
  int policy = -1;
  CALL(cudaMemPoolGetAttribute(standard, cudaMemPoolReuseAllowOpportunistic, &policy));
  VALUE(policy);
  cudaMallocAsync(&p, 4, s);
  CALL(cudaFree(p));
  cudaMalloc(&p, 4);
  CALL(cudaFreeAsync(p, s));
  cudaMallocManaged(&p, 4);
  CALL(cudaFreeAsync(p, s));
  cudaMallocHost(&p, 4);
  CALL(cudaFreeAsync(p, s));
  CALL(cudaMemPoolDestroy(standard));
  cudaMemPoolProps properties{};
  CALL(cudaMemPoolCreate(&pool, &properties));
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, 0};
  properties.maxSize = 64 << 20;
  CALL(cudaMemPoolCreate(&pool, &properties));
  CALL(cudaMallocFromPoolAsync(&p, 4, pool, s));
  CALL(cudaMallocFromPoolAsync(&q, 128 << 20, pool, s));
  usage(pool);
  CALL(cudaMemPoolDestroy(pool));
  CALL(cudaMemsetAsync(p, 0, 4, s));
  CALL(cudaFreeAsync(p, s));
  CALL(cudaStreamSynchronize(s));
}
