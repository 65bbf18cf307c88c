#include "launch/census.h"

#include <fmt/format.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>
#include <atomic>
#include <bit>
#include "base/numbers.h"
#include "launch/index_machine.h"
#include "launch/notation.h"

namespace dim3viz {
namespace {

/// Returns those of the bits that were set already.
std::uint64_t set_bits(std::uint64_t& word, std::uint64_t bits) {
  return std::atomic_ref(word).fetch_or(bits, std::memory_order_relaxed) & bits;
}

void lower_to(std::uint32_t& place, std::uint32_t value) {
  const std::atomic_ref shared(place);
  for (std::uint32_t seen = shared.load(std::memory_order_relaxed);
       value < seen && !shared.compare_exchange_weak(seen, value, std::memory_order_relaxed);) {
  }
}

Thread thread_with_id(std::uint64_t id, const Launch& launch) {
  return {unravel(id / launch.threads_per_block(), launch.grid),
          unravel(id % launch.threads_per_block(), launch.block)};
}

}  // namespace

/// One CPU thread's share of the work.
struct Census::Tally {
  IndexMachine machine;
  std::vector<Thread> threads;
  std::uint64_t working = 0;
  std::uint64_t split_warps = 0;
  std::uint64_t first_undefined = nobody;
};

Census::Census(const Launch& launch, Size3 size, std::vector<std::uint32_t> takers)
    : question_{"", launch, size},
      taken_(ceil_div<std::size_t>(takers.size(), 64)),
      repeated_(taken_.size()),
      takers_(std::move(takers)) {
  for (std::size_t i = 0; i < takers_.size(); ++i) {
    if (takers_[i] != nobody) {
      taken_[i / 64] |= std::uint64_t{1} << i % 64;
    } else if (coverage_.uncovered_elements++ == 0) {
      first_uncovered_ = i;
    }
  }
}

Census::Census(Question question, const std::function<void(double)>& report)
    : question_(std::move(question)), program_(parse_index_program(question_.text)) {
  const Launch& launch = question_.launch;
  if (launch.threads() > nobody || product(question_.size) > most_elements) {
    throw std::invalid_argument(
        fmt::format("Typed indices are tried thread by thread, up to {} threads and {} elements, "
                    "but this launch has {} and {}. Use fewer, or choose another mapping.",
                    grouped(nobody), grouped(most_elements), grouped(launch.threads()),
                    grouped(product(question_.size))));
  }
  const auto elements = static_cast<std::size_t>(product(question_.size));
  taken_.resize(ceil_div<std::size_t>(elements, 64));
  repeated_.resize(taken_.size());
  if (elements <= most_with_takers) {
    split_.resize(taken_.size());
    takers_.assign(elements, nobody);
  }

  const auto blocks = static_cast<std::uint64_t>(launch.blocks());
  const std::uint64_t batch = IndexMachine::most_threads / launch.threads_per_block();
  tbb::enumerable_thread_specific<Tally> tallies(
      [&] { return Tally{{program_, launch, question_.size}}; });
  for (std::uint64_t done = 0; done < blocks; done += 2048 * batch) {
    report(static_cast<double>(done) / static_cast<double>(blocks));
    tbb::parallel_for(done, std::min(blocks, done + 2048 * batch), batch, [&](std::uint64_t first) {
      run_blocks(first, std::min(blocks, first + batch), tallies.local());
    });
  }

  std::uint64_t undefined = nobody;
  for (const Tally& tally : tallies) {
    coverage_.working_threads += tally.working;
    coverage_.split_warps += tally.split_warps;
    undefined = std::min(undefined, tally.first_undefined);
  }
  if (undefined != nobody) {
    const Thread thread = thread_with_id(undefined, launch);
    throw std::invalid_argument(
        fmt::format("The index divides by zero or shifts too far in thread {} of block {}. Change "
                    "the expression.",
                    tuple(thread.thread), tuple(thread.block)));
  }
  coverage_.idle_threads = launch.threads() - coverage_.working_threads;
  count_elements();
}

void Census::run_blocks(std::uint64_t first, std::uint64_t end, Tally& tally) {
  const Launch& launch = question_.launch;
  const unsigned per_block = launch.threads_per_block();
  const std::size_t count = (end - first) * per_block;
  // Every batch has the same threadIdx in the same places.
  while (tally.threads.size() < count)
    tally.threads.push_back({.thread = unravel(tally.threads.size() % per_block, launch.block)});
  for (std::size_t at = 0; at < count; at += per_block) {
    const Dim3 block = unravel(first + at / per_block, launch.grid);
    for (Thread& thread : std::span(tally.threads).subspan(at, per_block)) thread.block = block;
  }
  tally.machine.run(std::span(tally.threads).first(count));

  for (std::size_t warp = 0, lanes = 0; warp < count; warp += lanes) {
    lanes = std::min<std::size_t>(warp_size, per_block - warp % per_block);
    std::array<std::uint64_t, warp_size> addresses{};
    std::size_t working = 0;
    for (std::size_t i = warp; i < warp + lanes; ++i) {
      const std::uint64_t id = first * per_block + i;
      if (!tally.machine.defined(i)) tally.first_undefined = std::min(tally.first_undefined, id);
      const auto address = tally.machine.address(i);
      if (!address) continue;
      addresses[working++] = *address;
      if (!takers_.empty()) lower_to(takers_[*address], static_cast<std::uint32_t>(id));
    }
    const bool split = working > 0 && working < lanes;
    tally.working += working;
    tally.split_warps += split ? 1 : 0;

    // Neighbouring lanes mostly take neighbouring elements, and one atomic serves those.
    for (std::size_t i = 0; i < working;) {
      const std::uint64_t word = addresses[i] / 64;
      std::uint64_t bits = 0, again = 0;
      for (; i < working && addresses[i] / 64 == word; ++i) {
        const std::uint64_t one = std::uint64_t{1} << addresses[i] % 64;
        again |= bits & one;
        bits |= one;
      }
      again |= set_bits(taken_[word], bits);
      if (again != 0) set_bits(repeated_[word], again);
      if (split && !split_.empty()) set_bits(split_[word], bits);
    }
  }
}

void Census::count_elements() {
  coverage_.uncovered_elements = product(question_.size);
  for (std::size_t word = 0; word < taken_.size(); ++word) {
    coverage_.uncovered_elements -= std::popcount(taken_[word]);
    coverage_.repeated_elements += std::popcount(repeated_[word]);
    if (!first_uncovered_ && ~taken_[word] != 0)
      first_uncovered_ = word * 64 + std::countr_one(taken_[word]);
    if (!first_repeated_ && repeated_[word] != 0)
      first_repeated_ = word * 64 + std::countr_zero(repeated_[word]);
  }
  if (coverage_.uncovered_elements == 0) first_uncovered_.reset();
}

std::optional<Thread> Census::taker(std::uint64_t address) const {
  if (takers_.empty() || takers_[address] == nobody) return std::nullopt;
  return thread_with_id(takers_[address], question_.launch);
}

}  // namespace dim3viz
