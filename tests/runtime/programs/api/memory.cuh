#pragma once

#include "show.cuh"

__device__ int table[8];
__constant__ int constants[8];

inline void describe(const char* name, const void* pointer) {
  cudaPointerAttributes found;
  const cudaError_t result = cudaPointerGetAttributes(&found, pointer);
  const auto which = [&](const void* p) { return !p ? "null" : p == pointer ? "same" : "other"; };
  printf("%s: %s, type %d, device %d, device pointer %s, host pointer %s\n", name,
         cudaGetErrorName(result), found.type, found.device, which(found.devicePointer),
         which(found.hostPointer));
}

inline void allocations() {
  alignas(4096) static char host[8192];
  char *device, *pinned, *managed, *p = host;
  size_t pitch = 1;
  unsigned flags = 99;
  CALL(cudaMalloc(&p, 0));
  VALUE(p == nullptr);
  CALL(cudaMalloc((void**)nullptr, 4));
  p = host;
  CALL(cudaMalloc(&p, 1ull << 40));
  VALUE(p == nullptr);
  CALL(cudaMalloc(&p, (size_t)-4));
  p = host;
  CALL(cudaMallocHost(&p, 0));
  VALUE(p == nullptr);
  CALL(cudaMallocHost((void**)nullptr, 4));
  CALL(cudaHostAlloc(&p, 4, 64));
  p = host;
  CALL(cudaMallocManaged(&p, 0));
  VALUE(p == nullptr);
  CALL(cudaMallocManaged(&p, 4, 0));
  CALL(cudaMallocManaged(&p, 4, cudaMemAttachSingle));
  CALL(cudaMallocPitch(&p, &pitch, 0, 4));
  VALUE(p == nullptr);
  VALUE(pitch);
  CALL(cudaMallocPitch(&p, &pitch, 4, 0));
  VALUE(pitch);
  CALL(cudaMallocPitch(&p, nullptr, 4, 4));
  for (size_t width : {1, 512, 513}) {
    cudaMallocPitch(&p, &pitch, width, 3);
    VALUE(pitch);
    cudaFree(p);
  }
  cudaPitchedPtr box;
  CALL(cudaMalloc3D(&box, make_cudaExtent(10, 3, 2)));
  printf("pitch %zu, xsize %zu, ysize %zu\n", box.pitch, box.xsize, box.ysize);
  cudaFree(box.ptr);
  CALL(cudaMalloc3D(&box, make_cudaExtent(10, 3, 0)));
  VALUE(box.ptr == nullptr);

  cudaMalloc(&device, 100);
  cudaMallocHost(&pinned, 100);
  cudaMallocManaged(&managed, 100);
  VALUE((size_t)device % 256 + (size_t)pinned % 256 + (size_t)managed % 256);
  describe("null", nullptr);
  describe("host", host);
  describe("device", device);
  describe("device + 50", device + 50);
  describe("pinned", pinned);
  describe("managed + 50", managed + 50);
  CALL(cudaPointerGetAttributes(nullptr, device));
  CALL(cudaHostGetDevicePointer(&p, pinned + 4, 0));
  VALUE(p == pinned + 4);
  CALL(cudaHostGetDevicePointer(&p, pinned, 1));
  CALL(cudaHostGetDevicePointer(&p, host, 0));
  CALL(cudaHostGetDevicePointer(&p, device, 0));
  CALL(cudaHostGetFlags(&flags, pinned));
  VALUE(flags);
  CALL(cudaHostGetFlags(&flags, host));
  CALL(cudaHostUnregister(host));
  CALL(cudaHostRegister(host, 0, 0));
  CALL(cudaHostRegister(nullptr, 4, 0));
  CALL(cudaHostRegister(host, 4096, 0));
  describe("registered", host);
  CALL(cudaHostRegister(host, 4096, 0));
  CALL(cudaHostRegister(host + 100, 8000, 0));
  CALL(cudaHostRegister(pinned, 100, 0));
  CALL(cudaFreeHost(host));
  CALL(cudaHostUnregister(host + 4));
  CALL(cudaHostUnregister(host));
  CALL(cudaHostUnregister(pinned));

  const cudaMemLocation gpu{cudaMemLocationTypeDevice, 0}, other{cudaMemLocationTypeDevice, 7};
  CALL(cudaMemPrefetchAsync(managed, 100, gpu, 0));
  CALL(cudaMemPrefetchAsync(managed, 100, other, 0));
  CALL(cudaMemPrefetchAsync(managed, 0, gpu, 0));
  CALL(cudaMemPrefetchAsync(device, 100, gpu, 0));
  CALL(cudaMemAdvise(managed, 100, cudaMemAdviseSetReadMostly, gpu));
  CALL(cudaMemAdvise(device, 100, cudaMemAdviseSetReadMostly, gpu));
  CALL(cudaStreamAttachMemAsync(0, managed, 0, cudaMemAttachGlobal));
  CALL(cudaStreamAttachMemAsync(0, managed, 0, cudaMemAttachSingle));
  CALL(cudaStreamAttachMemAsync(new_stream(), managed, 0, cudaMemAttachSingle));
  CALL(cudaStreamAttachMemAsync(new_stream(), managed, 50, cudaMemAttachSingle));
  CALL(cudaStreamAttachMemAsync(new_stream(), device, 0, cudaMemAttachSingle));

  CALL(cudaFree(nullptr));
  CALL(cudaFreeHost(nullptr));
  CALL(cudaFree(host));
  CALL(cudaFreeHost(host));
  CALL(cudaFree(device + 4));
  CALL(cudaFreeHost(device));
  CALL(cudaFreeHost(managed));
  CALL(cudaFreeHost(pinned + 4));
  CALL(cudaFree(pinned));
  CALL(cudaFreeHost(pinned));
  CALL(cudaFree(managed));
  CALL(cudaFree(device));
  CALL(cudaFree(device));
  describe("freed", device);
  cudaGetSymbolAddress((void**)&p, table);
  describe("variable", p);
  CALL(cudaFree(p));
}

inline void copies() {
  static char host[4096], host2[4096];
  char *device, *device2, *pinned, *managed, *rows;
  size_t pitch, size = 0;
  cudaMalloc(&device, 1024);
  cudaMalloc(&device2, 2048);
  cudaMallocHost(&pinned, 1024);
  cudaMallocManaged(&managed, 1024);
  cudaMallocPitch(&rows, &pitch, 100, 4);
  cudaMemset(device, 1, 1024);
  cudaMemset(device2, 1, 2048);
  const struct {
    const char* name;
    char *to, *from;
  } places[] = {{"host", host, host2},
                {"pinned", pinned, pinned + 512},
                {"managed", managed, managed + 512},
                {"device", device, device2}};
  for (const auto& to : places) {
    for (const auto& from : places) {
      printf("%s to %s, by kind:", from.name, to.name);
      for (int kind = 0; kind <= 5; ++kind)
        printf(" %d", cudaMemcpy(to.to, from.from, 16, (cudaMemcpyKind)kind));
      printf("\n");
    }
  }
  cudaGetLastError();
  const cudaMemcpyKind up = cudaMemcpyHostToDevice, down = cudaMemcpyDeviceToHost;
  CALL(cudaMemcpy(nullptr, nullptr, 0, up));
  CALL(cudaMemcpy(nullptr, host, 4, up));
  CALL(cudaMemcpy(device, nullptr, 4, up));
  CALL(cudaMemcpy(nullptr, device, 4, down));
  CALL(cudaMemcpy(device, host, 1025, up));
  CALL(cudaMemcpy(device + 1000, host, 25, up));
  CALL(cudaMemcpy(host, device, 1025, down));
  CALL(cudaMemcpy(device2, device, 1025, cudaMemcpyDeviceToDevice));
  CALL(cudaMemcpy(pinned, device2, 1025, down));
  CALL(cudaMemcpy(managed, device2, 1025, down));
  CALL(cudaMemcpyAsync(device, host, 1025, up));
  CALL(cudaMemcpy2D(rows, pitch, host, 100, 100, 4, up));
  CALL(cudaMemcpy2D(rows, pitch, host, 99, 100, 4, up));
  CALL(cudaMemcpy2D(rows, 99, host, 100, 100, 4, up));
  CALL(cudaMemcpy2D(rows, 99, host, 99, 100, 1, up));
  CALL(cudaMemcpy2D(rows, pitch, host, 100, 100, 5, up));
  CALL(cudaMemcpy2D(rows, pitch, host, 100, 0, 4, up));
  CALL(cudaMemcpy2D(rows, pitch, host, 100, 100, 0, up));
  CALL(cudaMemcpy2D(rows, pitch, host, 100, 100, 4, down));
  CALL(cudaMemcpyPeer(device, 0, device2, 0, 4));
  CALL(cudaMemcpyPeer(device, 7, device2, 0, 4));
  cudaMemcpy3DParms box{};
  CALL(cudaMemcpy3D(nullptr));
  CALL(cudaMemcpy3D(&box));
  box.srcPtr = make_cudaPitchedPtr(host, 100, 100, 2);
  box.dstPtr = make_cudaPitchedPtr(rows, pitch, 100, 2);
  box.extent = make_cudaExtent(100, 2, 2);
  box.kind = up;
  CALL(cudaMemcpy3D(&box));
  box.extent.depth = 3;
  CALL(cudaMemcpy3D(&box));
  box.extent = make_cudaExtent(101, 2, 2);
  CALL(cudaMemcpy3D(&box));
  box.extent = make_cudaExtent(100, 3, 1);
  CALL(cudaMemcpy3D(&box));

  CALL(cudaMemset(nullptr, 0, 0));
  CALL(cudaMemset(nullptr, 0, 4));
  CALL(cudaMemset(host, 0, 4));
  CALL(cudaMemset(pinned, 0x1234, 4));
  CALL(cudaMemset(managed, 0, 4));
  CALL(cudaMemset(device, 0, 1025));
  CALL(cudaMemset2D(rows, 99, 0, 100, 4));
  CALL(cudaMemset2D(rows, pitch, 0, 100, 5));
  CALL(cudaMemset2D(rows, pitch, 0, 0, 5));
  CALL(cudaMemset3D(box.dstPtr, 0, make_cudaExtent(100, 2, 2)));
  CALL(cudaMemset3D(box.dstPtr, 0, make_cudaExtent(100, 2, 3)));
  VALUE(pinned[0]);

  CALL(cudaMemcpyToSymbol(table, host, 32));
  CALL(cudaMemcpyToSymbol(table, host, 33));
  CALL(cudaMemcpyToSymbol(table, host, 4, 29));
  CALL(cudaMemcpyToSymbol(constants, host, 33));
  CALL(cudaMemcpyToSymbol(table, host, 0, 99));
  CALL(cudaMemcpyToSymbol(table, host, 4, 0, down));
  CALL(cudaMemcpyToSymbol(table, device, 4));
  CALL(cudaMemcpyToSymbol(table, device, 4, 0, cudaMemcpyDeviceToDevice));
  CALL(cudaMemcpyToSymbol(host, host2, 4));
  CALL(cudaMemcpyToSymbol("table", host, 4));
  CALL(cudaMemcpyToSymbol(device, host, 4));
  CALL(cudaMemcpyFromSymbol(host, table, 33));
  CALL(cudaMemcpyFromSymbol(host, table, 4, 0, up));
  CALL(cudaMemcpy(table, host, 4, up));
  CALL(cudaGetSymbolSize(&size, constants));
  VALUE(size);
  CALL(cudaGetSymbolSize(&size, host));
  CALL(cudaGetSymbolAddress((void**)&rows, host));
  cudaFree(device2);
  CALL(cudaMemcpy(device2, host, 4, up));
  CALL(cudaMemset(device2, 0, 4));
  CALL(cudaDeviceSynchronize());
}
