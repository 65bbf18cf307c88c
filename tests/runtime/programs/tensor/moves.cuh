#pragma once

// `ldmatrix`, `stmatrix` and `movmatrix`, with rows that lie in several ways.

#include "data.cuh"

#define MOVES(X)                                                                   \
  X(load1, "ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%4];")                 \
  X(load2t, "ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0,%1}, [%4];")       \
  X(load4, "ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];")        \
  X(load4t, "ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];") \
  X(store1t, "stmatrix.sync.aligned.m8n8.x1.trans.shared.b16 [%4], {%0};")         \
  X(store4, "stmatrix.sync.aligned.m8n8.x4.shared.b16 [%4], {%0,%1,%2,%3};")       \
  X(turn, "movmatrix.sync.aligned.m8n8.trans.b16 %0, %1;")

/// A lane's row starts `pitch` chunks after the last lane's, and `mask` XORs the lane into that.
#define MOVE_KERNEL(name, instruction)                                                    \
  __global__ void name(uint4* data, int pitch, int mask) {                                \
    __shared__ uint4 tile[320];                                                           \
    for (int i = threadIdx.x; i < 320; i += 32) tile[i] = data[i];                        \
    uint4 mine = data[320 + threadIdx.x];                                                 \
    __syncwarp();                                                                         \
    asm volatile(instruction                                                              \
                 : "+r"(mine.x), "+r"(mine.y), "+r"(mine.z), "+r"(mine.w)                 \
                 : "r"(shared_address(&tile[threadIdx.x * pitch ^ (threadIdx.x & mask)])) \
                 : "memory");                                                             \
    __syncwarp();                                                                         \
    for (int i = threadIdx.x; i < 320; i += 32) data[i] = tile[i];                        \
    data[320 + threadIdx.x] = mine;                                                       \
  }
MOVES(MOVE_KERNEL)

inline void moves() {
  for (const int2 rows : {int2{1, 0}, {2, 0}, {4, 0}, {8, 0}, {9, 0}, {8, 3}, {8, 7}}) {
#define TRY_MOVE(name, instruction)                                                \
  {                                                                                \
    const OnDevice data(random_words(4 * 352, integers, 4));                       \
    name<<<1, 32>>>((uint4*)data.at, rows.x, rows.y);                              \
    data.print(#name " " + std::to_string(rows.x) + " " + std::to_string(rows.y)); \
  }
    MOVES(TRY_MOVE)
  }
}
