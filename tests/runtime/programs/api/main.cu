// Prints what the runtime answers in many odd cases. Its argument names a group of them. The file
// GROUP.out holds what it printed on an H200 with CUDA 13.0.

#include "device.cuh"
#include "graphs.cuh"
#include "launches.cuh"
#include "memory.cuh"
#include "streams.cuh"

int main(int /*argc*/, char** argv) {
  setvbuf(stdout, nullptr, _IOLBF, 0);
  const struct {
    const char* name;
    void (*run)();
  } groups[] = {{"allocations", allocations},
                {"copies", copies},
                {"launches", launches},
                {"reset", reset},
                {"streams", streams},
                {"captures", captures},
                {"pools", pools},
                {"graphs", graphs},
                {"graph_memory", graph_memory},
                {"conditions", conditions},
                {"device", device},
                {"properties", properties},
                {"ordering", ordering},
                {"user_objects", user_objects}};
  for (const auto& group : groups) {
    if (strcmp(group.name, argv[1]) == 0) return group.run(), 0;
  }
  fault(argv[1]);
}
