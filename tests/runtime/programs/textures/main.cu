// Arrays, textures and surfaces. Its argument names what it does. What "results" and "errors" print
// has been recorded on an H200.

#include <cstdio>
#include <cstring>
#include <string>
#include <vector>

namespace {

constexpr int samples = 256;
unsigned* results;

unsigned scrambled(unsigned i) { return (i * 2654435761U ^ i >> 3U) * 2246822519U; }

/// Floats from 0 to 1, which also serve as bytes of any other type.
std::vector<float> pattern(size_t count) {
  std::vector<float> values(count);
  for (unsigned i = 0; i < count; ++i)
    values[i] = static_cast<float>(scrambled(i) >> 8U) * 0x1p-24F;
  return values;
}

void print(const std::string& name, const void* data, size_t words) {
  std::vector<unsigned> values(words);
  cudaMemcpy(values.data(), data, 4 * words, cudaMemcpyDefault);
  unsigned sum = 0;
  for (const unsigned value : values) sum = scrambled(sum + value);
  printf("%s %08x %s\n", name.c_str(), sum, cudaGetErrorName(cudaGetLastError()));
}

cudaMemcpy3DParms upload(cudaArray_t array, std::vector<float>& values) {
  cudaChannelFormatDesc format;
  cudaExtent size;
  cudaArrayGetInfo(&format, &size, nullptr, array);
  size = {size.width, size.height == 0 ? 1 : size.height, size.depth == 0 ? 1 : size.depth};
  const size_t pitch = size.width * (format.x + format.y + format.z + format.w) / 8;
  values = pattern(pitch * size.height * size.depth);
  cudaMemcpy3DParms copy{};
  copy.srcPtr = make_cudaPitchedPtr(values.data(), pitch, size.width, size.height);
  copy.dstArray = array;
  copy.extent = size;
  copy.kind = cudaMemcpyHostToDevice;
  return copy;
}

void fill(cudaArray_t array) {
  std::vector<float> values;
  const cudaMemcpy3DParms copy = upload(array, values);
  cudaMemcpy3D(&copy);
}

template <class T>
cudaArray_t filled(cudaExtent size, unsigned flags = 0) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
  cudaArray_t array;
  cudaMalloc3DArray(&array, &format, size, flags);
  fill(array);
  return array;
}

cudaResourceDesc resource_of(cudaArray_t array) {
  cudaResourceDesc resource{};
  resource.res.array.array = array;
  return resource;
}

cudaResourceDesc rows_at(void* start, size_t width, size_t height, size_t pitch) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {start, cudaCreateChannelDesc<float>(), width, height, pitch};
  return resource;
}

cudaResourceDesc table_at(void* start, size_t bytes) {
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {start, cudaCreateChannelDesc<float>(), bytes};
  return resource;
}

cudaTextureDesc sampling(bool linear, cudaTextureAddressMode x, cudaTextureAddressMode y) {
  cudaTextureDesc how{{x, y, x}, linear ? cudaFilterModeLinear : cudaFilterModePoint};
  how.normalizedCoords = 1;
  return how;
}

enum Shape { table, plane, lines, planes, cube, cubes, gather, level, volume_level, integers };

/// From a little before the texture to a little after it, and exact in a float.
__device__ float place(int i) { return static_cast<float>(i % 256 - 83) * (3.0F / 256); }

template <Shape shape>
__global__ void fetch(cudaTextureObject_t image, float4* out) {
  const int i = threadIdx.x, layer = i % 5;
  const float x = place(i), y = place(i * 37), z = place(i * 101), lod = (i % 23 - 3) * 0.25F;
  if (shape == table) out[i] = tex1Dfetch<float4>(image, i - 3);
  if (shape == plane) out[i] = tex2D<float4>(image, x, y);
  if (shape == lines) out[i] = tex1DLayered<float4>(image, x, layer);
  if (shape == planes) out[i] = tex2DLayered<float4>(image, x, y, layer);
  if (shape == cube) out[i] = texCubemap<float4>(image, x - 0.5F, y - 0.5F, z - 0.5F);
  if (shape == cubes)
    out[i] = texCubemapLayered<float4>(image, x - 0.5F, y - 0.5F, z - 0.5F, layer);
  if (shape == gather) out[i] = tex2Dgather<float4>(image, x, y, i % 2);
  if (shape == level) out[i] = tex2DLod<float4>(image, x, y, lod);
  if (shape == volume_level) out[i] = tex3DLod<float4>(image, x, y, z, lod);
  if (shape == integers) reinterpret_cast<int4*>(out)[i] = tex2D<int4>(image, x, y);
}

template <Shape shape>
void sample(const std::string& name, const cudaResourceDesc& resource, const cudaTextureDesc& how) {
  cudaTextureObject_t image;
  cudaCreateTextureObject(&image, &resource, &how, nullptr);
  fetch<shape><<<1, samples>>>(image, reinterpret_cast<float4*>(results));
  print(name, results, 4 * samples);
  cudaDestroyTextureObject(image);
}

void sample_shapes(bool linear) {
  const std::string filter = linear ? " linear" : " point";
  cudaTextureDesc how = sampling(linear, cudaAddressModeWrap, cudaAddressModeMirror);
  const unsigned layered = cudaArrayLayered, faces = cudaArrayCubemap;
  sample<plane>("two edges" + filter, resource_of(filled<float>({9, 7})), how);
  sample<lines>("lines" + filter, resource_of(filled<float>({9, 0, 3}, layered)), how);
  sample<planes>("planes" + filter, resource_of(filled<float2>({9, 7, 3}, layered)), how);
  sample<cube>("wrapped cube" + filter, resource_of(filled<float>({8, 8, 6}, faces)), how);
  sample<gather>("gather" + filter, resource_of(filled<float2>({9, 7}, cudaArrayTextureGather)),
                 how);
  how = sampling(linear, cudaAddressModeClamp, cudaAddressModeClamp);
  sample<cube>("cube" + filter, resource_of(filled<float>({8, 8, 6}, faces)), how);
  how.normalizedCoords = 0;
  sample<cubes>("cubes" + filter, resource_of(filled<float>({8, 8, 18}, faces | layered)), how);
}

void sample_borders(bool linear) {
  const std::string filter = linear ? " linear" : " point";
  cudaTextureDesc how = sampling(linear, cudaAddressModeBorder, cudaAddressModeClamp);
  const float colour[] = {0.3F, -0.6F, 1.7F, 300};
  memcpy(how.borderColor, colour, sizeof colour);
  sample<plane>("border" + filter, resource_of(filled<float2>({9, 7})), how);
  sample<lines>("border of lines" + filter, resource_of(filled<float>({9, 0, 3}, cudaArrayLayered)),
                how);
  if (!linear) sample<integers>("border of ints", resource_of(filled<int4>({9, 7})), how);
  if (!linear) sample<integers>("border of shorts", resource_of(filled<short4>({9, 7})), how);
  if (!linear) sample<integers>("border of bytes", resource_of(filled<uchar4>({9, 7})), how);
  how.readMode = cudaReadModeNormalizedFloat;
  sample<plane>("border of scaled bytes" + filter, resource_of(filled<uchar4>({9, 7})), how);
  sample<plane>("border of scaled shorts" + filter, resource_of(filled<short4>({9, 7})), how);
  const float greys[] = {0.5F, 0.25F, 0.999F, 0.1F};
  memcpy(how.borderColor, greys, sizeof greys);
  sample<plane>("grey border" + filter, resource_of(filled<uchar4>({9, 7})), how);
  if (!linear) sample<plane>("signed grey border", resource_of(filled<char4>({9, 7})), how);
  if (!linear) sample<plane>("fine grey border", resource_of(filled<ushort4>({9, 7})), how);
}

cudaResourceDesc mipmap(cudaExtent size, unsigned levels) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource{};
  resource.resType = cudaResourceTypeMipmappedArray;
  cudaMallocMipmappedArray(&resource.res.mipmap.mipmap, &format, size, levels);
  for (unsigned i = 0; i < levels; ++i) {
    cudaArray_t array;
    cudaGetMipmappedArrayLevel(&array, resource.res.mipmap.mipmap, i);
    fill(array);
  }
  return resource;
}

void sample_levels() {
  cudaTextureDesc how = sampling(false, cudaAddressModeWrap, cudaAddressModeClamp);
  const cudaResourceDesc levels = mipmap({20, 7}, 5);
  sample<level>("levels clamped to 0", levels, how);
  how.maxMipmapLevelClamp = 9;
  sample<level>("levels", levels, how);
  sample<volume_level>("levels of a volume", mipmap({8, 6, 5}, 3), how);
  how.mipmapFilterMode = cudaFilterModeLinear;
  sample<level>("blended levels", levels, how);
  how.filterMode = cudaFilterModeLinear;
  sample<level>("blended levels linear", levels, how);
  how.filterMode = how.mipmapFilterMode = cudaFilterModePoint;
  how.mipmapLevelBias = 1.25F;
  sample<level>("biased levels", levels, how);
  sample<plane>("biased without a level", levels, how);
  how.minMipmapLevelClamp = 2;
  how.maxMipmapLevelClamp = 3;
  sample<level>("clamped levels", levels, how);
  sample<plane>("clamped without a level", levels, how);
}

void sample_linear_memory() {
  float* memory;
  cudaMalloc(&memory, 8192);
  cudaMemcpy(memory, pattern(2048).data(), 8192, cudaMemcpyHostToDevice);
  sample<table>("table", table_at(memory + 128, 400), {});
  sample<plane>("rows", rows_at(memory + 256, 9, 7, 96),
                sampling(true, cudaAddressModeWrap, cudaAddressModeBorder));
}

__global__ void write_layers(cudaSurfaceObject_t lines, cudaSurfaceObject_t planes,
                             cudaSurfaceObject_t cubes, float* out) {
  const int i = threadIdx.x, x = i % 4, y = i / 4 % 4, layer = i / 16;
  out[i] = surf1DLayeredread<float>(lines, 4 * (i % 16), layer, cudaBoundaryModeZero) +
           surf2DLayeredread<float>(planes, 4 * x + 4, y, layer, cudaBoundaryModeClamp);
  if (layer < 12) surfCubemapLayeredwrite(out[i], cubes, 4 * y, x, layer);
}

void use_surfaces() {
  const unsigned flags = cudaArrayLayered | cudaArraySurfaceLoadStore;
  const cudaArray_t arrays[] = {filled<float>({9, 0, 3}, flags), filled<float>({4, 3, 5}, flags),
                                filled<float>({4, 4, 12}, flags | cudaArrayCubemap)};
  cudaSurfaceObject_t surfaces[3];
  for (int i = 0; i < 3; ++i) {
    const cudaResourceDesc resource = resource_of(arrays[i]);
    cudaCreateSurfaceObject(&surfaces[i], &resource);
  }
  write_layers<<<1, samples>>>(surfaces[0], surfaces[1], surfaces[2],
                               reinterpret_cast<float*>(results));
  print("layered surfaces", results, samples);
  sample<cubes>("written cubes", resource_of(arrays[2]),
                sampling(false, cudaAddressModeClamp, cudaAddressModeClamp));
}

void copy_about() {
  const cudaArray_t first = filled<float2>({9, 7}), second = filled<float2>({12, 5});
  std::vector<float> host = pattern(512);
  cudaMemcpy2DToArray(first, 16, 2, &host[100], 48, 40, 3, cudaMemcpyHostToDevice);
  cudaMemcpyToArray(first, 56, 4, &host[200], 120, cudaMemcpyHostToDevice);
  cudaMemcpy2DArrayToArray(second, 8, 1, first, 24, 3, 32, 4);
  cudaMemcpyArrayToArray(second, 0, 0, first, 0, 5, 64);
  cudaMemcpy2DFromArrayAsync(results, 96, second, 0, 0, 96, 5, cudaMemcpyDeviceToDevice);
  print("rows copied", results, 120);
  cudaMemcpyFromArray(host.data(), first, 8, 1, 400, cudaMemcpyDeviceToHost);
  print("bytes copied", host.data(), 512);

  cudaMemcpy3DParms box{};
  box.srcArray = filled<short2>({6, 5, 4});
  box.srcPos = {1, 2, 1};
  box.dstPtr = make_cudaPitchedPtr(host.data(), 40, 10, 6);
  box.dstPos = {4, 1, 2};
  box.extent = {4, 3, 2};
  box.kind = cudaMemcpyDefault;
  cudaMemcpy3D(&box);
  print("box copied", host.data(), 512);
  box.srcArray = nullptr;
  box.srcPtr = make_cudaPitchedPtr(results, 24, 6, 5);
  cudaMemcpy3D(&box);
  print("box of bytes copied", host.data(), 512);
}

void note(const char* what, cudaError_t error) {
  printf("%s: %s\n", what, cudaGetErrorName(error));
}

void fail_to_allocate() {
  const auto allocate = [](const char* what, cudaChannelFormatDesc format, cudaExtent size,
                           unsigned flags = 0) {
    cudaArray_t array;
    note(what, cudaMalloc3DArray(&array, &format, size, flags));
  };
  const cudaChannelFormatDesc floats = cudaCreateChannelDesc<float>();
  allocate("three channels", {32, 32, 32, 0, cudaChannelFormatKindFloat}, {4, 4});
  allocate("unequal channels", {8, 16, 0, 0, cudaChannelFormatKindSigned}, {4, 4});
  allocate("doubles", {64, 0, 0, 0, cudaChannelFormatKindFloat}, {4, 4});
  allocate("8-bit floats", {8, 0, 0, 0, cudaChannelFormatKindFloat}, {4, 4});
  allocate("no format", {0, 0, 0, 0, cudaChannelFormatKindNone}, {4, 4});
  allocate("no width", floats, {0, 4});
  allocate("depth without height", floats, {4, 0, 4});
  allocate("longest line", floats, {131072});
  allocate("too long", floats, {131073});
  allocate("too wide", floats, {131073, 1});
  allocate("too high", floats, {1, 65537});
  allocate("deepest", floats, {1, 1, 32768});
  allocate("too deep", floats, {1, 1, 32769});
  allocate("too wide a volume", floats, {16385, 1, 1});
  allocate("too many layers", floats, {4, 4, 2049}, cudaArrayLayered);
  allocate("no layers", floats, {4, 4}, cudaArrayLayered);
  allocate("oblong cube", floats, {4, 5, 6}, cudaArrayCubemap);
  allocate("twelve faces", floats, {4, 4, 12}, cudaArrayCubemap);
  allocate("gather in a volume", floats, {4, 4, 4}, cudaArrayTextureGather);
  allocate("unknown flag", floats, {4, 4}, 1U << 20U);
  cudaArray_t array;
  note("layers in cudaMallocArray", cudaMallocArray(&array, &floats, 4, 4, cudaArrayLayered));
  note("free nothing", cudaFreeArray(nullptr));
  note("missing level", cudaGetMipmappedArrayLevel(&array, mipmap({8, 8}, 2).res.mipmap.mipmap, 2));
  cudaMipmappedArray_t levels;
  note("many levels", cudaMallocMipmappedArray(&levels, &floats, {8, 8}, 9));
  note("last of many levels", cudaGetMipmappedArrayLevel(&array, levels, 3));
  note("past many levels", cudaGetMipmappedArrayLevel(&array, levels, 4));
}

void fail_to_copy() {
  const cudaArray_t array = filled<float>({8, 4});
  std::vector<float> host = pattern(512);
  const auto to_array = [&](const char* what, size_t x, size_t y, size_t pitch, size_t width,
                            size_t height, cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
    note(what, cudaMemcpy2DToArray(array, x, y, host.data(), pitch, width, height, kind));
  };
  to_array("rows too wide", 4, 0, 32, 32, 4);
  to_array("too many rows", 0, 1, 32, 32, 4);
  to_array("pitch too small", 0, 0, 16, 32, 4);
  to_array("part of a texel", 0, 0, 32, 6, 4);
  to_array("inside a texel", 2, 0, 32, 8, 4);
  to_array("nothing", 0, 9, 32, 0, 4);
  to_array("wrong way", 0, 0, 32, 32, 4, cudaMemcpyDeviceToHost);
  to_array("host to host", 0, 0, 32, 32, 4, cudaMemcpyHostToHost);
  note("from, wrong way",
       cudaMemcpy2DFromArray(host.data(), 32, array, 0, 0, 32, 4, cudaMemcpyHostToDevice));
  note("too many bytes", cudaMemcpyToArray(array, 4, 0, host.data(), 128, cudaMemcpyHostToDevice));
  note("no array",
       cudaMemcpy2DToArray(nullptr, 0, 0, host.data(), 32, 32, 4, cudaMemcpyHostToDevice));

  const cudaMemcpy3DParms whole = upload(filled<float>({8, 4, 3}), host);
  const auto box = [&](const char* what, auto change) {
    cudaMemcpy3DParms copy = whole;
    change(copy);
    note(what, cudaMemcpy3D(&copy));
  };
  box("width in bytes", [](auto& copy) { copy.extent.width *= 4; });
  box("past the last slice", [](auto& copy) { copy.dstPos.z = 1; });
  box("narrow pitch", [](auto& copy) { copy.srcPtr.pitch = 16; });
  box("narrower pitch", [](auto& copy) { copy.srcPtr.pitch = 4; });
  box("low slices", [](auto& copy) { copy.srcPtr.ysize = 2; });
  box("past the pitch", [](auto& copy) { copy.srcPos.x = 4; });
  box("one row past the pitch", [](auto& copy) {
    copy.srcPos.x = 4;
    copy.extent = {8, 1, 1};
  });
  box("two sources", [&](auto& copy) { copy.srcArray = array; });
  box("no target", [](auto& copy) { copy.dstArray = nullptr; });
  box("no depth", [](auto& copy) { copy.extent.depth = 0; });
  box("box, wrong way", [](auto& copy) { copy.kind = cudaMemcpyDeviceToHost; });
  box("unequal texels", [](auto& copy) {
    copy.srcPtr = {};
    copy.srcArray = filled<short>({16, 4, 3});
    copy.kind = cudaMemcpyDeviceToDevice;
  });
}

void fail_to_create() {
  const auto create = [](const char* what, cudaResourceDesc resource, cudaTextureDesc how = {}) {
    cudaTextureObject_t image;
    note(what, cudaCreateTextureObject(&image, &resource, &how, nullptr));
  };
  const cudaTextureDesc linear = sampling(true, cudaAddressModeClamp, cudaAddressModeClamp);
  cudaTextureDesc scaled{};
  scaled.readMode = cudaReadModeNormalizedFloat;
  float *memory, host[256];
  cudaMalloc(&memory, 4096);
  create("interpolated integers", resource_of(filled<uchar4>({4, 4})), linear);
  create("scaled ints", resource_of(filled<int>({4, 4})), scaled);
  create("scaled floats", resource_of(filled<float>({4, 4})), scaled);
  create("no array", resource_of(nullptr));
  create("interpolated table", table_at(memory, 400), linear);
  create("misaligned table", table_at(memory + 1, 400));
  create("table aligned to 256", table_at(memory + 64, 400));
  create("table past the end", table_at(memory, 8192));
  create("empty table", table_at(memory, 0));
  create("null table", table_at(nullptr, 400));
  create("table on the host",
         table_at(reinterpret_cast<void*>(size_t(host + 128) / 512 * 512), 400));
  create("rows aligned to 256", rows_at(memory + 64, 8, 4, 32));
  create("odd pitch", rows_at(memory, 9, 4, 36));
  create("short pitch", rows_at(memory, 9, 4, 32));
  create("rows past the end", rows_at(memory, 8, 400, 32));
  create("no rows", rows_at(memory, 8, 0, 32));
  create("levels without normalised coordinates", mipmap({8, 8}, 2));
  cudaSurfaceObject_t surface;
  cudaResourceDesc resource = resource_of(filled<float>({4, 4}));
  note("surface without its flag", cudaCreateSurfaceObject(&surface, &resource));
  resource = table_at(memory, 400);
  note("surface of a table", cudaCreateSurfaceObject(&surface, &resource));
  note("destroy no texture", cudaDestroyTextureObject(0));
  note("destroy no surface", cudaDestroySurfaceObject(0));
  note("destroy an unknown texture", cudaDestroyTextureObject(12345));
  note("describe an unknown texture", cudaGetTextureObjectResourceDesc(&resource, 12345));
}

void use_after_free() {
  const cudaArray_t array = filled<float>({8, 4});
  const cudaResourceDesc resource = resource_of(array);
  const cudaTextureDesc how{};
  cudaTextureObject_t image;
  cudaCreateTextureObject(&image, &resource, &how, nullptr);
  cudaFreeArray(array);
  fetch<plane><<<1, samples>>>(image, reinterpret_cast<float4*>(results));
  cudaDeviceSynchronize();
}

void read_unset() {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaArray_t blank;
  cudaMallocArray(&blank, &format, 8, 4);
  sample<plane>("unset", resource_of(blank), {});
}

}  // namespace

int main(int, char** arguments) {
  const std::string job = arguments[1];
  cudaMalloc(&results, 16 * samples);
  if (job == "results") {
    for (const bool linear : {false, true}) {
      sample_shapes(linear);
      sample_borders(linear);
    }
    sample_levels();
    sample_linear_memory();
    use_surfaces();
    copy_about();
  } else if (job == "errors") {
    fail_to_allocate();
    fail_to_copy();
    fail_to_create();
  } else {
    job == "freed" ? use_after_free() : read_unset();
  }
}
