#include "launch/code.h"

#include <fmt/format.h>

#include "launch/notation.h"

namespace dim3viz {

std::string launch_code(const Launch& launch) {
  std::string code =
      fmt::format("dim3 grid({});\ndim3 block({});\n", join(launch.grid, rank(launch.grid), ", "),
                  join(launch.block, rank(launch.block), ", "));
  if (launch.opt_in) {
    code += fmt::format(
        "cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, {});\n",
        launch.shared);
  }
  const std::string shared = launch.shared > 0 ? fmt::format(", {}", launch.shared) : "";
  return code + "kernel<<<grid, block" + shared + ">>>();";
}

std::string thread_identity(const Launch& launch, const Thread& thread) {
  return fmt::format(
      "blockIdx {} · threadIdx {} · warp {} · lane {}", tuple(thread.block, launch.dimensions()),
      tuple(thread.thread, launch.dimensions()), warp_of(launch, thread), lane_of(launch, thread));
}

std::vector<std::string> index_formulas(const Launch& launch, const std::optional<Thread>& thread) {
  std::vector<std::string> lines;
  for (int axis = 0; axis < launch.dimensions(); ++axis) {
    lines.push_back(
        fmt::format("{0} = blockIdx.{0} * blockDim.{0} + threadIdx.{0}", axis_name(axis)));
    if (!thread) continue;
    lines.back() += fmt::format(" = {} * {} + {} = {}", thread->block[axis], launch.block[axis],
                                thread->thread[axis], global_index(launch, *thread)[axis]);
  }
  return lines;
}

std::string id_formula(const Launch& launch, const std::optional<Thread>& thread) {
  if (!thread) return "global id = block id * threads per block + thread id";
  return fmt::format("global id = block {} * {} + thread {} = {}",
                     linear<Count>(thread->block, launch.grid), launch.threads_per_block(),
                     id_in_block(launch, *thread), global_id(launch, *thread));
}

}  // namespace dim3viz
