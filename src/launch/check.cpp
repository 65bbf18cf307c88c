#include "launch/check.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "base/numbers.h"
#include "launch/census.h"
#include "launch/correction.h"
#include "launch/notation.h"
#include "launch/occupancy.h"

namespace dim3viz {
namespace {

using fmt::format;

constexpr std::uint64_t first_bad_index = std::uint64_t{1} << 31U;

std::string shapes(const Launch& launch) {
  return format("grid {} with block {}", shape(launch.grid), shape(launch.block));
}

class Checker {
 public:
  Checker(const Launch& launch, const Arch& arch, const std::optional<Data>& data)
      : launch_(launch), arch_(arch), data_(data), better_(corrected(launch, arch, data)) {}

  std::vector<Finding> run() && {
    check_threads_per_block();
    check_dimensions("blockDim", Code::block_dimension, launch_.block, arch_.max_block());
    check_dimensions("gridDim", Code::grid_dimension, launch_.grid, arch_.max_grid());
    check_registers();
    check_shared_memory();
    if (data_ && (!typed() || is_legal(launch_, arch_))) check_coverage(*data_);
    if (is_legal(launch_, arch_)) {
      check_overflow();
      check_partial_warp();
    }
    std::ranges::stable_sort(findings_, {}, &Finding::severity);
    return std::move(findings_);
  }

 private:
  void add(Severity severity, Code code, std::string cause, std::string fix) {
    findings_.push_back({severity, code, std::move(cause), std::move(fix)});
  }

  bool typed() const { return data_ && data_->mapping == Mapping::typed; }

  std::string advice() const {
    const bool falls_short = data_ && !typed() ? coverage(better_, *data_).uncovered_elements > 0
                                               : better_.threads() < launch_.threads();
    return format("Use {}{}.", shapes(better_),
                  falls_short ? ", and a grid-stride loop for the rest" : "");
  }

  void check_dimensions(std::string_view variable, Code code, Dim3 size, Dim3 most) {
    for (int axis = 0; axis < 3; ++axis) {
      const std::string what = format("{}.{} is {}", variable, axis_name(axis), size[axis]);
      if (size[axis] == 0) {
        add(Severity::error, Code::zero_dimension,
            what + ", but every dimension must be at least 1. Did a division round down?",
            advice());
      } else if (size[axis] > most[axis]) {
        add(Severity::error, code,
            format("{}, but {} allows at most {}.", what, arch_.label(), most[axis]), advice());
      }
    }
  }

  void check_threads_per_block() {
    if (launch_.threads_per_block() <= arch_.threads_per_block()) return;
    add(Severity::error, Code::threads_per_block,
        format("Block {} has {} threads, but {} allows at most {} per block.", shape(launch_.block),
               launch_.threads_per_block(), arch_.label(), arch_.threads_per_block()),
        advice());
    if (looks_swapped(launch_, arch_)) {
      add(Severity::warning, Code::swapped_arguments,
          "The grid and the block look swapped: the order is <<<grid, block>>>.", advice());
    }
  }

  void check_registers() {
    const unsigned fit = threads_that_fit(launch_.regs, arch_);
    if (launch_.regs > arch_.regs_per_thread) {
      add(Severity::error, Code::registers,
          format("A thread has {} registers, but {} allows at most {}.", launch_.regs,
                 arch_.label(), arch_.regs_per_thread),
          "Use the count that `nvcc --resource-usage` prints.");
    } else if (launch_.threads_per_block() > fit && fit < arch_.threads_per_block()) {
      add(Severity::error, Code::registers,
          format("At {} registers each, at most {} threads fit a block on {}, not {}.",
                 launch_.regs, fit, arch_.label(), launch_.threads_per_block()),
          advice() + " Or cap the registers with __launch_bounds__.");
    }
  }

  void check_shared_memory() {
    if (launch_.shared > arch_.shared_with_opt_in()) {
      add(Severity::error, Code::shared_memory,
          format("A block asks for {} bytes of shared memory, but {} allows at most {}.",
                 launch_.shared, arch_.label(), arch_.shared_with_opt_in()),
          "Use smaller tiles.");
    } else if (launch_.shared > arch_.shared_per_block() && !launch_.opt_in) {
      add(Severity::error, Code::shared_opt_in,
          format("{} bytes of dynamic shared memory is over the default limit of {}.",
                 launch_.shared, arch_.shared_per_block()),
          format("Opt in first: cudaFuncSetAttribute(kernel, "
                 "cudaFuncAttributeMaxDynamicSharedMemorySize, {}).",
                 launch_.shared));
    }
  }

  void check_coverage(const Data& data) {
    const Coverage covered = coverage(launch_, data);
    if (typed() && data.census) {
      check_census(*data.census);
    } else if (covered.uncovered_elements > 0 && data.mapping == Mapping::tiles &&
               launch_.unused_lanes() > 0) {
      add(Severity::error, Code::uncovered,
          format("No thread reaches {}: a warp's tile needs all of its 32 lanes.",
                 counted(covered.uncovered_elements, "element")),
          advice());
    } else if (covered.uncovered_elements > 0) {
      add(Severity::error, Code::uncovered,
          format("No thread reaches {} of the {}: the grid spans {}, but the data spans {}.",
                 grouped(covered.uncovered_elements), counted(product(data.size), "element"),
                 shape(Assignment(launch_, data).reach()), shape(data.size)),
          advice());
      check_swapped_axes(data);
    }
    if (covered.idle_threads > 0) {
      add(Severity::note, Code::needs_guard,
          format("The launch has {} past the edge of the data.",
                 counted(covered.idle_threads, "thread")),
          "Test each index against the size before using it.");
    }
  }

  void check_census(const Census& census) {
    const auto element = [&](std::uint64_t address) {
      return tuple(unravel(address, data_->size), rank(data_->size));
    };
    if (const auto first = census.first_uncovered()) {
      add(Severity::error, Code::uncovered,
          format("No thread reaches {} of the {}. The first is {}.",
                 grouped(census.coverage().uncovered_elements),
                 counted(product(data_->size), "element"), element(*first)),
          "Change the index, or use a larger grid.");
    }
    if (const auto first = census.first_repeated()) {
      add(Severity::warning, Code::hit_twice,
          format("More than one thread takes {}. The first is {}.",
                 counted(census.coverage().repeated_elements, "element"), element(*first)),
          "Writes to them would race: change the index, or use atomics.");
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
      add(Severity::warning, Code::swapped_axes,
          format("The grid's {} and {} look swapped: x runs along a row, y counts rows, and z "
                 "counts slices.",
                 axis_name(a), axis_name(b)),
          advice());
      return;
    }
  }

  void check_overflow() {
    // The other axes cannot overflow by themselves: they end at 65535 blocks of 1024.
    if (launch_.reach().x <= first_bad_index) {
      if (data_ && !typed()) check_address_overflow(*data_);
      return;
    }
    add(Severity::warning, Code::index_overflow,
        format("blockIdx.x * blockDim.x + threadIdx.x overflows an int from block {} on.",
               first_bad_index / launch_.block.x),
        "Widen it first: size_t(blockIdx.x) * blockDim.x + threadIdx.x.");
  }

  void check_address_overflow(const Data& data) {
    if (product(data.size) <= first_bad_index) return;
    // Every later address is at or after one of these in its row, its slice or the data.
    const Size3 first = unravel(first_bad_index, data.size);
    const Assignment assignment(launch_, data);
    std::optional<Dim3> block;
    for (const Size3 element : {first, Size3(0, first.y + 1, first.z), Size3(0, 0, first.z + 1)}) {
      const auto taker = assignment.taker(element);
      if (!taker.exists || !all(lessThan(element, data.size))) continue;
      if (!block ||
          linear<Count>(taker.thread.block, launch_.grid) < linear<Count>(*block, launch_.grid))
        block = taker.thread.block;
    }
    if (!block) return;
    add(Severity::warning, Code::index_overflow,
        format("The row-major index of data this large overflows an int, {} block {}.",
               data.mapping == Mapping::grid_stride ? "for one in" : "first in",
               tuple(*block, launch_.dimensions())),
        "Use size_t for it, and widen before multiplying: size_t(y) * width + x.");
  }

  void check_partial_warp() {
    if (launch_.unused_lanes() == 0) return;
    add(Severity::note, Code::partial_warp,
        format("Each block's last warp uses {} of its 32 lanes.",
               warp_size - launch_.unused_lanes()),
        "With a multiple of 32 threads per block, every lane is used.");
  }

  Launch launch_;
  Arch arch_;
  std::optional<Data> data_;
  Launch better_;
  std::vector<Finding> findings_;
};

}  // namespace

std::vector<Finding> check(const Launch& launch, const Arch& arch,
                           const std::optional<Data>& data) {
  return Checker(launch, arch, data).run();
}

}  // namespace dim3viz
