#pragma once

// TMA's loads, stores and reductions of boxes, and the maps that the driver refuses.

#include <cuda.h>

#include "data.cuh"

constexpr int box_words = 2048;

/// All have three axes.
struct Box {
  const char* name;
  CUtensorMapDataType type;
  unsigned bytes;  ///< Of an element.
  cuuint32_t size[3], steps[3];
  int3 corner;
  CUtensorMapSwizzle swizzle;
  unsigned offset;  ///< In shared memory.
  bool fills_nan;
};

inline CUresult encode(CUtensorMap& map, const Box& box, void* tensor, cuuint64_t pitch = 256) {
  void* entry = nullptr;
  cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &entry, 12000, cudaEnableDefault);
  const cuuint64_t sizes[] = {200 / box.bytes, 20, 3}, strides[] = {pitch, 24 * pitch};
  return reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(entry)(
      &map, box.type, 3, tensor, sizes, strides, box.size, box.steps, CU_TENSOR_MAP_INTERLEAVE_NONE,
      box.swizzle, CU_TENSOR_MAP_L2_PROMOTION_NONE, CUtensorMapFloatOOBfill(box.fills_nan));
}

enum Way { load, store, add };

__global__ void copy_box(const __grid_constant__ CUtensorMap map, Way way, int3 at, unsigned offset,
                         unsigned bytes, uint32_t* image) {
  __shared__ __align__(1024) uint32_t tile[box_words];
  __shared__ uint64_t barrier;
  for (int i = threadIdx.x; i < box_words; i += 32) tile[i] = image[i];
  if (threadIdx.x == 0) start_barrier(&barrier, 1);
  asm volatile("fence.proxy.async;" ::: "memory");
  __syncthreads();
#define BOX(instruction)                                                                          \
  asm volatile(instruction ::"r"(shared_address(tile) + offset), "l"(&map), "r"(at.x), "r"(at.y), \
               "r"(at.z), "r"(shared_address(&barrier))                                           \
               : "memory")
  if (threadIdx.x == 0) {
    expect_bytes(&barrier, way == load ? bytes : 0);
    if (way == load) {
      BOX("cp.async.bulk.tensor.3d.shared::cluster.global.mbarrier::complete_tx::bytes "
          "[%0], [%1, {%2,%3,%4}], [%5];");
    }
    if (way == store)
      BOX("cp.async.bulk.tensor.3d.global.shared::cta.bulk_group [%1, {%2,%3,%4}], [%0];");
    if (way == add)
      BOX("cp.reduce.async.bulk.tensor.3d.global.shared::cta.add.bulk_group [%1, {%2,%3,%4}], "
          "[%0];");
    asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::: "memory");
  }
  __syncthreads();
  const bool landed = wait_at(&barrier, 0);
  for (int i = threadIdx.x; i < box_words; i += 32) image[i] = landed ? tile[i] : ~tile[i];
}

inline void try_box(const Box& box, Way way) {
  const Format format = box.type == CU_TENSOR_MAP_DATA_TYPE_FLOAT16 ? f16 : f32;
  const OnDevice tensor(random_words(64 * 24 * 3, format, 7)),
      image(random_words(box_words, format, 8));
  CUtensorMap map;
  if (const CUresult result = encode(map, box, tensor.at)) {
    printf("%s is refused with %d\n", box.name, result);
    return;
  }
  unsigned bytes = box.bytes * box.size[0];
  for (int axis = 1; axis < 3; ++axis)
    bytes *= (box.size[axis] + box.steps[axis] - 1) / box.steps[axis];
  copy_box<<<1, 32>>>(map, way, box.corner, box.offset, bytes, image.at);
  (way == load ? image : tensor)
      .print(std::string(way == load    ? "load "
                         : way == store ? "store "
                                        : "add ") +
             box.name);
}

inline void boxes() {
  constexpr auto byte = CU_TENSOR_MAP_DATA_TYPE_UINT8, word = CU_TENSOR_MAP_DATA_TYPE_INT32,
                 half = CU_TENSOR_MAP_DATA_TYPE_FLOAT16, single = CU_TENSOR_MAP_DATA_TYPE_FLOAT32,
                 wide = CU_TENSOR_MAP_DATA_TYPE_FLOAT64, tf32 = CU_TENSOR_MAP_DATA_TYPE_TFLOAT32;
  constexpr auto plain = CU_TENSOR_MAP_SWIZZLE_NONE, by32 = CU_TENSOR_MAP_SWIZZLE_32B,
                 by64 = CU_TENSOR_MAP_SWIZZLE_64B, by128 = CU_TENSOR_MAP_SWIZZLE_128B;
  const Box both_ways[] = {
      {"plain", word, 4, {12, 5, 2}, {1, 1, 1}, {4, 3, 1}, plain},
      {"past the ends", single, 4, {16, 8, 2}, {1, 1, 1}, {40, 16, 2}, plain},
      {"32-byte swizzle", half, 2, {16, 16, 1}, {1, 1, 1}, {8, 1, 0}, by32},
      {"64-byte swizzle", half, 2, {32, 9, 2}, {1, 1, 1}, {80, 2, 1}, by64},
      {"128-byte swizzle", single, 4, {32, 16, 2}, {1, 1, 1}, {0, 0, 1}, by128},
      {"swizzle from line 3", word, 4, {32, 16, 1}, {1, 1, 1}, {0, 0, 0}, by128, 384},
      {"rows narrower than the swizzle", word, 4, {8, 16, 1}, {1, 1, 1}, {0, 0, 0}, by128},
      {"every third row", word, 4, {8, 16, 3}, {1, 3, 2}, {0, 1, 0}, plain}};
  for (const Box& box : both_ways) {
    for (const Way way : {load, store, add}) try_box(box, way);
  }
  const Box loads[] = {
      {"before the start", byte, 1, {64, 8, 2}, {1, 1, 1}, {-16, -3, -1}, by64},
      {"halves with NaN", half, 2, {16, 4, 1}, {1, 1, 1}, {96, 18, 0}, plain, 0, true},
      {"floats with NaN", single, 4, {8, 4, 1}, {1, 1, 1}, {48, 18, 0}, plain, 0, true},
      {"doubles with NaN", wide, 8, {4, 4, 1}, {1, 1, 1}, {22, 18, 0}, plain, 0, true},
      {"tf32", tf32, 4, {48, 20, 2}, {1, 1, 1}, {4, 0, 1}, plain, 0, true},
      {"a row of 12 bytes", word, 4, {3, 4, 1}, {1, 1, 1}, {}, plain},
      {"a row wider than the swizzle", word, 4, {32, 4, 1}, {1, 1, 1}, {}, by64},
      {"257 rows", word, 4, {4, 257, 1}, {1, 1, 1}, {}, plain},
      {"a step of 9", word, 4, {4, 4, 1}, {1, 9, 1}, {}, plain},
      {"integers with NaN", word, 4, {4, 4, 1}, {1, 1, 1}, {}, plain, 0, true}};
  for (const Box& box : loads) try_box(box, load);
  try_box({"every second column", word, 4, {16, 4, 1}, {2, 1, 1}}, load);
}
