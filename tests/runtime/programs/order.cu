// Each case leaves out one wait unless the program's argument is `waits`. A comment names the case
// at the line where its race then shows.

#include <bitset>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <random>
#include <thread>
#include <vector>

__global__ void set(int* where) { *where = 1; }
__global__ void get(const int* from, int* to) { *to = *from; }

bool waits;
int *shared, *copy;
cudaStream_t one, two, apart;
cudaEvent_t event;

void order(cudaStream_t earlier, cudaStream_t later) {
  cudaEventRecord(event, earlier);
  cudaStreamWaitEvent(later, event);
}

void launch(cudaGraph_t graph, cudaStream_t stream) {
  cudaGraphExec_t exec;
  cudaGraphInstantiate(&exec, graph);
  cudaGraphLaunch(exec, stream);
  cudaGraphExecDestroy(exec);
  cudaGraphDestroy(graph);
}

void events() {
  set<<<1, 1, 0, one>>>(shared);
  if (waits) order(one, two);
  get<<<1, 1, 0, two>>>(shared, copy);  // events
}

void early_event() {
  cudaEventRecord(event, one);
  set<<<1, 1, 0, one>>>(shared);
  if (waits) cudaEventRecord(event, one);
  cudaEventSynchronize(event);
  get<<<1, 1, 0, two>>>(shared, copy);  // early_event
}

void default_between() {
  set<<<1, 1, 0, one>>>(shared);
  cudaMemsetAsync(copy + 1, 0, sizeof(int), waits ? nullptr : apart);
  get<<<1, 1, 0, two>>>(shared, copy);  // default_between
}

void wrong_stream() {
  set<<<1, 1>>>(shared);
  cudaStreamSynchronize(waits ? nullptr : one);
  *copy = *shared;  // wrong_stream
}

void threads() {
  std::thread([] {
    set<<<1, 1, 0, cudaStreamPerThread>>>(shared);
    if (waits) cudaStreamSynchronize(cudaStreamPerThread);
  }).join();
  get<<<1, 1, 0, cudaStreamPerThread>>>(shared, copy);  // threads
}

// It races only if each thread has a default stream of its own.
void default_streams() {
  std::thread([] { set<<<1, 1>>>(shared); }).join();
  get<<<1, 1>>>(shared, copy);  // default_streams
}

void elapsed() {
  cudaEvent_t stop;
  cudaEventCreate(&stop);
  cudaEventRecord(event);
  set<<<1, 1>>>(copy);
  cudaEventRecord(stop);
  if (waits) cudaEventSynchronize(stop);
  float ms;
  cudaEventElapsedTime(&ms, event, stop);  // elapsed
}

void host_function() {
  static std::mutex mutex;
  const auto show = [](void*) {
    const std::scoped_lock lock(mutex);
    *copy = *shared;  // host_function
  };
  const std::scoped_lock lock(mutex);
  set<<<1, 1, 0, one>>>(shared);
  cudaLaunchHostFunc(waits ? one : two, show, nullptr);
}

void branches() {
  cudaGraph_t graph;
  cudaStreamBeginCapture(one, cudaStreamCaptureModeGlobal);
  order(one, two);
  set<<<1, 1, 0, one>>>(shared);
  if (waits) order(one, two);
  get<<<1, 1, 0, two>>>(shared, copy);  // branches
  order(two, one);
  cudaStreamEndCapture(one, &graph);
  launch(graph, one);
}

void nodes() {
  cudaGraph_t graph;
  cudaGraphNode_t fill, move;
  cudaGraphCreate(&graph, 0);
  const cudaMemsetParams ones{shared, 0, 1, 4, 1, 1};
  const cudaMemcpyKind kind = cudaMemcpyDefault;
  cudaGraphAddMemsetNode(&fill, graph, nullptr, 0, &ones);
  cudaGraphAddMemcpyNode1D(&move, graph, &fill, waits ? 1 : 0, copy, shared, 4, kind);  // nodes
  launch(graph, one);
}

void after_graph() {
  cudaGraph_t graph;
  cudaStreamBeginCapture(one, cudaStreamCaptureModeGlobal);
  set<<<1, 1, 0, one>>>(shared);
  cudaStreamEndCapture(one, &graph);
  launch(graph, two);
  get<<<1, 1, 0, waits ? two : one>>>(shared, copy);  // after_graph
}

void allocation() {
  int* fresh;
  cudaMallocAsync(&fresh, sizeof(int), one);
  if (waits) order(one, two);
  set<<<1, 1, 0, two>>>(fresh);  // allocation
  order(one, two);
  get<<<1, 1, 0, two>>>(fresh, copy);
  cudaFreeAsync(fresh, two);
}

void early_free() {
  int* fresh;
  cudaMallocAsync(&fresh, sizeof(int), one);
  set<<<1, 1, 0, one>>>(fresh);
  get<<<1, 1, 0, one>>>(fresh, copy);
  if (waits) order(one, two);
  cudaFreeAsync(fresh, two);  // early_free
}

// Unlike other memory, this is freed without waiting.
void plain_free() {
  int* fresh;
  cudaMallocAsync(&fresh, sizeof(int), one);
  set<<<1, 1, 0, one>>>(fresh);
  get<<<1, 1, 0, one>>>(fresh, copy);
  if (waits) cudaStreamSynchronize(one);
  cudaFree(fresh);  // plain_free
}

void freed_by_graph() {
  int* fresh;
  cudaGraph_t graph;
  cudaGraphExec_t exec;
  cudaStreamBeginCapture(one, cudaStreamCaptureModeGlobal);
  cudaMallocAsync(&fresh, sizeof(int), one);
  set<<<1, 1, 0, one>>>(fresh);
  if (!waits) cudaFreeAsync(fresh, one);
  cudaStreamEndCapture(one, &graph);
  cudaGraphInstantiate(&exec, graph);
  cudaGraphLaunch(exec, one);
  get<<<1, 1, 0, one>>>(fresh, copy);  // freed_by_graph
}

// Random calls, beside a plain model that keeps the whole set of what comes before each stream.
// Each word is written twice, and the second write is at one of two lines, as the model says.
void random_calls() {
  constexpr int words = 400, streams = 5, marks = 3;
  using Before = std::bitset<words>;
  std::mt19937 random(7);
  cudaStream_t stream[streams] = {nullptr, one, two, apart};
  cudaStreamCreateWithFlags(&stream[4], cudaStreamNonBlocking);
  cudaEvent_t mark[marks];
  for (cudaEvent_t& each : mark) cudaEventCreate(&each);
  Before given[streams], marked[marks], host;
  const auto tie = [&](int s) -> Before& {
    if (s == 0) given[0] |= given[1] | given[2];
    if (s == 1 || s == 2) given[s] |= given[0];
    return given[s];
  };
  int *data, written = 0, races = 0;
  cudaMalloc(&data, words * sizeof(int));
  std::vector<int> once;
  while (written < words) {
    const int s = random() % streams, m = random() % marks, what = random() % 40;
    if (what < 8) {
      cudaMemsetAsync(data + written, 0, sizeof(int), stream[s]);
      tie(s).set(written);
      once.push_back(written++);
    } else if (what < 16 && once.size() > 3) {
      const int word = once.front();
      once.erase(once.begin());
      if ((tie(s) | host).test(word)) {
        cudaMemsetAsync(data + word, 1, sizeof(int), stream[s]);
      } else {
        cudaMemsetAsync(data + word, 1, sizeof(int), stream[s]);  // random_calls
        ++races;
      }
    } else if (what < 27) {
      cudaEventRecord(mark[m], stream[s]);
      marked[m] = tie(s);
    } else if (what < 38) {
      cudaStreamWaitEvent(stream[s], mark[m]);
      tie(s) |= marked[m];
    } else if (what < 39) {
      cudaEventSynchronize(mark[m]);
      host |= marked[m];
    } else {
      cudaStreamSynchronize(stream[s]);
      host |= s == 0 ? given[0] | given[1] | given[2] : given[s];
    }
  }
  cudaFree(data);
  printf("%d\n", races);
}

int main(int /*argc*/, char** argv) {
  waits = strcmp(argv[1], "waits") == 0;
  cudaMallocManaged(&shared, sizeof(int));
  cudaMallocManaged(&copy, 2 * sizeof(int));
  cudaStreamCreate(&one);
  cudaStreamCreate(&two);
  cudaStreamCreateWithFlags(&apart, cudaStreamNonBlocking);
  cudaEventCreate(&event);
  if (strcmp(argv[1], "random_calls") == 0) {
    random_calls();
  } else if (strcmp(argv[1], "default_streams") == 0) {
    default_streams();
  } else {
    for (void (*run)() :
         {events, early_event, default_between, wrong_stream, threads, elapsed, host_function,
          branches, nodes, after_graph, allocation, early_free, plain_free, freed_by_graph}) {
      *shared = *copy = 0;
      run();
      cudaDeviceSynchronize();
      printf("%d", *copy);
    }
  }
  cudaFree(shared);
  cudaFree(copy);
}
