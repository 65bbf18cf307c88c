#include "launch/findings.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "launch/correction.h"
#include "launch/notation.h"
#include "launch/occupancy.h"

namespace dim3viz {
namespace {

using fmt::format;

std::string shapes(const Launch& launch) {
  return format("grid {} with block {}", shape(launch.grid), shape(launch.block));
}

class Checker {
 public:
  Checker(const Launch& launch, const Arch& arch, const std::optional<Data>& data)
      : launch_(launch), arch_(arch), data_(data), better_(corrected(launch, arch, data)) {}

  std::vector<Finding> run() && {
    check_threads_per_block();
    check_dimensions("blockDim", "block-dimension", launch_.block, arch_.max_block());
    check_dimensions("gridDim", "grid-dimension", launch_.grid, arch_.max_grid());
    check_registers();
    check_shared_memory();
    if (data_) check_coverage(*data_);
    if (is_legal(launch_, arch_)) {
      check_overflow();
      check_partial_warp();
    }
    std::ranges::stable_sort(findings_, {}, &Finding::severity);
    return std::move(findings_);
  }

 private:
  void add(Severity severity, std::string_view code, std::string cause, std::string fix) {
    findings_.push_back({severity, code, std::move(cause), std::move(fix)});
  }

  std::string advice() const {
    const bool falls_short = data_ ? coverage(better_, *data_).uncovered_elements > 0
                                   : better_.threads() < launch_.threads();
    return format("Use {}{}.", shapes(better_),
                  falls_short ? ", and a grid-stride loop for the rest" : "");
  }

  void check_dimensions(std::string_view variable, std::string_view code, Dim3 size, Dim3 most) {
    for (int axis = 0; axis < 3; ++axis) {
      const std::string what = format("{}.{} is {}", variable, axis_name(axis), size[axis]);
      if (size[axis] == 0) {
        add(Severity::error, "zero-dimension",
            what + ", but every dimension must be at least 1. Did a division round down?",
            advice());
      } else if (size[axis] > most[axis]) {
        add(Severity::error, code,
            format("{}, but {} allows at most {}.", what, arch_.name(), most[axis]), advice());
      }
    }
  }

  void check_threads_per_block() {
    if (launch_.threads_per_block() <= arch_.threads_per_block()) return;
    add(Severity::error, "threads-per-block",
        format("Block {} has {} threads, but {} allows at most {} per block.", shape(launch_.block),
               launch_.threads_per_block(), arch_.name(), arch_.threads_per_block()),
        advice());
    if (looks_swapped(launch_, arch_)) {
      add(Severity::warning, "swapped-arguments",
          "The grid and the block look swapped: the order is <<<grid, block>>>.", advice());
    }
  }

  void check_registers() {
    const unsigned fit = threads_that_fit(launch_.regs, arch_);
    if (launch_.regs > arch_.regs_per_thread) {
      add(Severity::error, "registers",
          format("A thread has {} registers, but {} allows at most {}.", launch_.regs, arch_.name(),
                 arch_.regs_per_thread),
          "Use the count that `nvcc --resource-usage` prints.");
    } else if (launch_.threads_per_block() > fit && fit < arch_.threads_per_block()) {
      add(Severity::error, "registers",
          format("At {} registers each, at most {} threads fit a block on {}, not {}.",
                 launch_.regs, fit, arch_.name(), launch_.threads_per_block()),
          advice() + " Or cap the registers with __launch_bounds__.");
    }
  }

  void check_shared_memory() {
    if (launch_.shared > arch_.shared_with_opt_in()) {
      add(Severity::error, "shared-memory",
          format("A block asks for {} bytes of shared memory, but {} allows at most {}.",
                 launch_.shared, arch_.name(), arch_.shared_with_opt_in()),
          "Use smaller tiles.");
    } else if (launch_.shared > arch_.shared_per_block() && !launch_.opt_in) {
      add(Severity::error, "shared-opt-in",
          format("{} bytes of dynamic shared memory is over the default limit of {}.",
                 launch_.shared, arch_.shared_per_block()),
          format("Opt in first: cudaFuncSetAttribute(kernel, "
                 "cudaFuncAttributeMaxDynamicSharedMemorySize, {}).",
                 launch_.shared));
    }
  }

  void check_coverage(const Data& data) {
    const Coverage covered = coverage(launch_, data);
    if (covered.uncovered_elements > 0) {
      add(Severity::error, "uncovered",
          format("No thread reaches {} of the {}: the grid spans {}, the data {}.",
                 grouped(covered.uncovered_elements), counted(product(data.size), "element"),
                 shape(launch_.reach()), shape(data.size)),
          advice());
      check_swapped_axes(data);
    }
    if (covered.idle_threads > 0) {
      add(Severity::note, "needs-guard",
          format("The launch has {} past the edge of the data.",
                 counted(covered.idle_threads, "thread")),
          "Test each index against the size before using it.");
    }
  }

  void check_swapped_axes(const Data& data) {
    for (const auto& [a, b] : {std::pair{0, 1}, {0, 2}, {1, 2}}) {
      Launch swapped = launch_;
      std::swap(swapped.grid[a], swapped.grid[b]);
      Data turned = data;
      std::swap(turned.size[a], turned.size[b]);
      if (coverage(swapped, data).uncovered_elements > 0 &&
          coverage(launch_, turned).uncovered_elements > 0) {
        continue;
      }
      add(Severity::warning, "swapped-axes",
          format("The grid's {} and {} look swapped: x runs along a row, y counts rows, z slices.",
                 axis_name(a), axis_name(b)),
          advice());
      return;
    }
  }

  void check_overflow() {
    // The other axes cannot overflow: they end at 65535 blocks of 1024.
    constexpr std::uint64_t first_bad_index = std::uint64_t{1} << 31U;
    if (launch_.reach().x <= first_bad_index) return;
    add(Severity::warning, "index-overflow",
        format("blockIdx.x * blockDim.x + threadIdx.x overflows an int from block {} on.",
               first_bad_index / launch_.block.x),
        "Widen it first: size_t(blockIdx.x) * blockDim.x + threadIdx.x.");
  }

  void check_partial_warp() {
    if (launch_.unused_lanes() == 0) return;
    add(Severity::note, "partial-warp",
        format("Each block's last warp uses {} of its 32 lanes.",
               warp_size - launch_.unused_lanes()),
        "A multiple of 32 threads per block leaves none unused.");
  }

  Launch launch_;
  Arch arch_;
  std::optional<Data> data_;
  Launch better_;
  std::vector<Finding> findings_;
};

}  // namespace

std::string_view name_of(Severity severity) {
  if (severity == Severity::error) return "error";
  return severity == Severity::warning ? "warning" : "note";
}

std::vector<Finding> check(const Launch& launch, const Arch& arch,
                           const std::optional<Data>& data) {
  return Checker(launch, arch, data).run();
}

}  // namespace dim3viz
