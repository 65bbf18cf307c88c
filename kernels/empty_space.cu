#include <cuda_runtime.h>

#include <climits>

#include "figure/cube_line.h"
#include "kernels/empty_space.h"

namespace dim3viz {
namespace {

constexpr unsigned lanes = 32;

dim3 blocks_over(Dim3 size, dim3 block) {
  return {ceil_div(size.x, block.x), ceil_div(size.y, block.y), ceil_div(size.z, block.z)};
}

__device__ Dim3 thread_place() {
  return {blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
          blockIdx.z * blockDim.z + threadIdx.z};
}

template <class T>
__device__ T read_as(const std::byte* place) {
  return *reinterpret_cast<const T*>(place);
}

template <class Unsigned>
__device__ float whole_at(const std::byte* place, bool is_signed) {
  return is_signed ? static_cast<float>(read_as<std::make_signed_t<Unsigned>>(place))
                   : static_cast<float>(read_as<Unsigned>(place));
}

__device__ float number_at(const DeviceVoxels& from, std::size_t index) {
  const std::byte* place = from.first + index * from.stride;
  if (from.kind == DeviceVoxels::brain_float)
    return __uint_as_float(unsigned{read_as<std::uint16_t>(place)} << 16U);
  if (from.kind == DeviceVoxels::floating) {
    if (from.size == 4) return read_as<float>(place);
    if (from.size == 8) return static_cast<float>(read_as<double>(place));
    float widened = 0;
    asm("cvt.f32.f16 %0, %1;" : "=f"(widened) : "h"(read_as<std::uint16_t>(place)));
    return widened;
  }
  const bool is_signed = from.kind == DeviceVoxels::signed_int;
  if (from.size == 1) return whole_at<std::uint8_t>(place, is_signed);
  if (from.size == 2) return whole_at<std::uint16_t>(place, is_signed);
  return from.size == 4 ? whole_at<std::uint32_t>(place, is_signed)
                        : whole_at<std::uint64_t>(place, is_signed);
}

__global__ void write_texels(DeviceVoxels from, Dim3 size, float least, float most, float missing,
                             cudaSurfaceObject_t into) {
  const Dim3 p = thread_place();
  if (p.x >= size.x || p.y >= size.y || p.z >= size.z) return;
  const float number = number_at(from, linear<std::size_t>(p, size));
  const glm::ivec3 at(p);
  surf3Dwrite(isnan(number) ? missing : fminf(fmaxf(number, least), most), into, at.x * 4, at.y,
              at.z);
}

__global__ void find_peaks(cudaTextureObject_t texels, Dim3 count, int side, float scale,
                           float offset, std::uint16_t* peaks) {
  const Dim3 brick = thread_place();
  if (brick.x >= count.x || brick.y >= count.y || brick.z >= count.z) return;
  // The centre of the voxel before the brick. The texture repeats its edges.
  const glm::vec3 first = glm::vec3(brick) * static_cast<float>(side) - 0.5F;
  float peak = -INFINITY;
  for (int k = 0; k <= side; ++k) {
    for (int j = 0; j <= side; ++j) {
      for (int i = 0; i <= side; ++i) {
        const glm::vec3 p = first + glm::vec3(i, j, k);
        peak = fmaxf(peak, tex3D<float>(texels, p.x, p.y, p.z));
      }
    }
  }
  peaks[linear<std::size_t>(brick, count)] =
      static_cast<std::uint16_t>(fminf(fmaxf((peak * scale + offset) * 65535 + 1, 0), 65535));
}

__global__ void forget_occupied(OccupiedBricks* occupied) {
  *occupied = {{INT_MAX, INT_MAX, INT_MAX}, {-1, -1, -1}};
}

/// A warp takes a row, from the end that rays reach last. Each brick gets its distance along the
/// row to the next one that is not clear.
__global__ void clear_rows(const std::uint16_t* peaks, Dim3 count, unsigned clear_below,
                           bool backward, std::uint8_t* cubes, OccupiedBricks* occupied) {
  const unsigned row = blockIdx.x * blockDim.y + threadIdx.y, lane = threadIdx.x;
  if (row >= count.y * count.z) return;
  const std::size_t start = std::size_t{row} * count.x;
  int first = -1, last = -1;  // Of those that are not clear, in this order.
  for (unsigned done = 0; done < count.x; done += lanes) {
    const unsigned i = done + lane, x = backward ? i : count.x - 1 - i;
    const unsigned filled = __ballot_sync(~0U, i < count.x && peaks[start + x] >= clear_below);
    const auto top_of = [&](unsigned mask) {
      return static_cast<int>(done + lanes) - 1 - __clz(static_cast<int>(mask));
    };
    const unsigned before = filled & ~0U >> (lanes - 1 - lane);
    const int nearest = before != 0 ? top_of(before) : last;
    if (i < count.x) cubes[start + x] = nearest < 0 ? widest_cube : min(i - nearest, widest_cube);
    if (filled == 0) continue;
    if (first < 0) first = static_cast<int>(done) + __ffs(static_cast<int>(filled)) - 1;
    last = top_of(filled);
  }
  if (first < 0 || lane >= 3) return;
  const int end = static_cast<int>(count.x) - 1,
            other = static_cast<int>(lane == 1 ? row % count.y : row / count.y);
  const int low = lane > 0 ? other : (backward ? first : end - last),
            high = lane > 0 ? other : (backward ? last : end - first);
  // Few rows widen the box, and looking first spares the others a turn at the atomics.
  if (low < __ldcg(&occupied->low[lane])) atomicMin(&occupied->low[lane], low);
  if (high > __ldcg(&occupied->high[lane])) atomicMax(&occupied->high[lane], high);
}

/// A thread takes a line along y or z. Line n starts at `n % across + n / across * apart`.
__global__ void clear_lines(std::uint8_t* cubes, unsigned lines, unsigned across, unsigned apart,
                            unsigned length, unsigned stride, bool backward) {
  constexpr unsigned batch = 8;
  const unsigned line = blockIdx.x * blockDim.x + threadIdx.x;
  if (line >= lines) return;
  std::uint8_t* const start = cubes + line % across + std::size_t{line / across} * apart;
  const auto at = [&](unsigned i) {
    return start + std::size_t{backward ? i : length - 1 - i} * stride;
  };
  CubeLine bricks;
  for (unsigned done = 0; done < length; done += batch) {
    // The loads are sent together, since each takes hundreds of cycles.
    unsigned sides[batch];
#pragma unroll
    for (unsigned i = 0; i < batch; ++i) sides[i] = *at(min(done + i, length - 1));
#pragma unroll
    for (unsigned i = 0; i < batch; ++i) {
      if (done + i < length) *at(done + i) = bricks.next(sides[i]);
    }
  }
}

}  // namespace

cudaError_t launch_texels(const DeviceVoxels& from, Dim3 size, float least, float most,
                          float missing, cudaSurfaceObject_t into, cudaStream_t stream) {
  constexpr dim3 block(32, 8, 2);
  write_texels<<<blocks_over(size, block), block, 0, stream>>>(from, size, least, most, missing,
                                                               into);
  return cudaGetLastError();
}

cudaError_t launch_peaks(cudaTextureObject_t texels, const BrickGrid& grid, float scale,
                         float offset, std::uint16_t* peaks, cudaStream_t stream) {
  constexpr dim3 block(8, 4, 4);
  find_peaks<<<blocks_over(grid.count, block), block, 0, stream>>>(
      texels, grid.count, static_cast<int>(grid.pitch), scale, offset, peaks);
  return cudaGetLastError();
}

cudaError_t launch_cubes(const std::uint16_t* peaks, Dim3 count, const Sight& sight,
                         std::uint8_t* cubes, OccupiedBricks* occupied, cudaStream_t stream) {
  constexpr dim3 rows(lanes, 8);
  constexpr unsigned line_block = 64;
  const auto clear_below =
      static_cast<std::uint16_t>(glm::clamp(sight.threshold, 0.0F, 1.0F) * 65535);
  const unsigned plane = count.x * count.y, along_y = count.x * count.z;
  forget_occupied<<<1, 1, 0, stream>>>(occupied);
  clear_rows<<<ceil_div(count.y * count.z, rows.y), rows, 0, stream>>>(
      peaks, count, clear_below, sight.backward.x, cubes, occupied);
  clear_lines<<<ceil_div(along_y, line_block), line_block, 0, stream>>>(
      cubes, along_y, count.x, plane, count.y, count.x, sight.backward.y);
  clear_lines<<<ceil_div(plane, line_block), line_block, 0, stream>>>(
      cubes, plane, plane, 0, count.z, plane, sight.backward.z);
  return cudaGetLastError();
}

}  // namespace dim3viz
