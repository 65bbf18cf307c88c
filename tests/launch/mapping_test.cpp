#include <doctest/doctest.h>
#include <map>
#include <set>
#include "launch/census.h"
#include "launch/check.h"
#include "launch/correction.h"
#include "launch/notation.h"
#include "tests/support/process.h"
#include "tests/support/random.h"

namespace dim3viz::test {
namespace {

/// What a kernel written for the mapping does, a thread at a time. Empty for a thread of the halo.
std::optional<std::vector<Size3>> elements_of(const Launch& launch, const Data& data,
                                              const Thread& t) {
  const Size3 b(t.block), i(t.thread), dim(launch.block);
  const glm::bvec3 used = greaterThan(data.size, Size3(1));
  Size3 turns = mix(Size3(1), Size3(data.tiling.per_thread), used), first = b * dim + i, step(1);
  if (data.mapping == Mapping::direct) turns = Size3(1);
  if (data.mapping == Mapping::adjacent) first *= turns;
  if (data.mapping == Mapping::strided) {
    first = b * dim * turns + i;
    step = dim;
  } else if (data.mapping == Mapping::grid_stride) {
    step = launch.reach();
    turns = data.size / step + Size3(1);
  } else if (data.mapping == Mapping::halo) {
    const Size3 halo = mix(Size3(0), Size3(data.tiling.halo), used);
    if (any(lessThan(i, halo)) || any(greaterThanEqual(i + halo, dim))) return std::nullopt;
    first = b * (dim - halo - halo) + i - halo;
    turns = Size3(1);
  } else if (data.mapping == Mapping::tiles) {
    const unsigned warps = launch.warps_per_block(), lanes = used.y ? data.tiling.lanes_across : 32;
    unsigned across = used.y ? data.tiling.warps_across : warps;
    while (warps % across != 0) --across;
    const unsigned warp = warp_of(launch, t), lane = lane_of(launch, t);
    const Size3 warp_tile = Size3(lanes, 32 / lanes, 1) * turns;
    first = (b * Size3(across, warps / across, 1) + Size3(warp % across, warp / across, 0)) *
                warp_tile +
            Size3(lane % lanes, lane / lanes, 0) * turns;
  }
  std::vector<Size3> elements;
  for (std::uint64_t k = 0; k < product(turns); ++k) {
    if (const Size3 e = first + unravel(k, turns) * step; all(lessThan(e, data.size)))
      elements.push_back(e);
  }
  return elements;
}

/// `visit(thread, element)` sees each pair.
template <class Elements, class Visit>
Coverage brute_force(const Launch& launch, Size3 size, const Elements& elements_for,
                     const Visit& visit) {
  Coverage counts;
  std::map<std::uint64_t, int> hits;
  std::map<std::pair<std::uint64_t, unsigned>, std::set<bool>> warps;
  for (std::uint64_t id = 0; id < launch.threads(); ++id) {
    const Thread t{unravel(id / launch.threads_per_block(), launch.grid),
                   unravel(id % launch.threads_per_block(), launch.block)};
    const std::optional<std::vector<Size3>> elements = elements_for(t);
    ++(!elements ? counts.halo_threads
                 : (elements->empty() ? counts.idle_threads : counts.working_threads));
    if (!elements) continue;
    warps[{id / launch.threads_per_block(), warp_of(launch, t)}].insert(elements->empty());
    for (const Size3 element : *elements) {
      if (++hits[row_major(element, size)] == 2) ++counts.repeated_elements;
      visit(t, element);
    }
  }
  counts.uncovered_elements = product(size) - hits.size();
  counts.split_warps =
      std::ranges::count_if(warps, [](const auto& warp) { return warp.second.size() == 2; });
  return counts;
}

Data random_data(Random& random) {
  return {random.size({70, 40, 9}),
          static_cast<Mapping>(random.between(0, 5)),
          {random.size({4, 3, 2}), random.between(0, 2), 1U << random.between(0, 5),
           random.between(1, 4)}};
}

Census census_of(const std::string& text, const Launch& launch, Size3 size) {
  return {{text, launch, size}, [](double) {}};
}

TEST_CASE("each mapping's counts and takers are what running it gives") {
  Random random(2);
  for (int round = 0; round < 1500; ++round) {
    const Launch launch{.grid = random.size({5, 4, 3}), .block = random.size({40, 8, 3})};
    const Data data = random_data(random);
    INFO("round ", round, ", mapping ", static_cast<int>(data.mapping));
    const Assignment assignment(launch, data);
    bool takers_agree = true;
    const Coverage expected = brute_force(
        launch, data.size, [&](const Thread& t) { return elements_of(launch, data, t); },
        [&](const Thread& t, Size3 element) {
          takers_agree = takers_agree && assignment.taker(element).exists &&
                         assignment.taker(element).thread == t;
        });
    CHECK((coverage(launch, data) == expected));
    CHECK(takers_agree);
  }
}

TEST_CASE("the corrected launch covers the data under every mapping") {
  Random random(30);
  for (int round = 0; round < 2000; ++round) {
    const Data data = random_data(random);
    const Launch better = corrected({.grid = random.size({5, 4, 3}) - 1U + random.between(0, 1),
                                     .block = random.size({200, 80, 80})},
                                    arch_for(90), data);
    INFO("round ", round, ", mapping ", static_cast<int>(data.mapping), ", block ",
         shape(better.block));
    CHECK(is_legal(better, arch_for(90)));
    CHECK((coverage(better, data).uncovered_elements == 0));
  }
}

TEST_CASE("the textbook picture has 408 idle threads and 31 split warps") {
  const Data data{{76, 62, 1}};
  const Launch launch{.grid = covering_grid(data, {16, 16, 1}), .block = {16, 16, 1}};
  CHECK(launch.grid == Dim3(5, 4, 1));
  CHECK((coverage(launch, data) ==
         Coverage{.working_threads = 4712, .idle_threads = 408, .split_warps = 31}));
}

TEST_CASE("a row-major index that overflows names its first block") {
  const auto overflow = [](Size3 size, Dim3 block) {
    for (const Finding& finding :
         check({.grid = covering_grid(size, block), .block = block}, arch_for(90), Data{size})) {
      if (finding.code == Code::index_overflow) return finding.cause;
    }
    return std::string("none");
  };
  CHECK(overflow({65536, 32768, 1}, {16, 16, 1}) == "none");
  CHECK(mentions(overflow({65536, 32769, 1}, {16, 16, 1}), "block (0, 2048)"));
  // 2^31 is at (33648, 42949), and row 42950 is in the same row of blocks.
  CHECK(mentions(overflow({50000, 50000, 1}, {16, 16, 1}), "block (0, 2684)"));
  CHECK(mentions(overflow({50000, 50000, 1}, {16, 1, 1}), "block (2103, 42949)"));
}

// The compiler is the judge of C's rules: it gets the same text.
// NOLINTBEGIN(bugprone-*)
#pragma GCC diagnostic ignored "-Wsign-compare"
#pragma GCC diagnostic ignored "-Wparentheses"
#define PROGRAM(...)                                                                     \
  std::pair<std::string, Size3 (*)(Dim3, Dim3, Dim3, Dim3, int)>(                        \
      #__VA_ARGS__,                                                                      \
      [](Dim3 threadIdx, [[maybe_unused]] Dim3 blockIdx, [[maybe_unused]] Dim3 blockDim, \
         [[maybe_unused]] Dim3 gridDim, [[maybe_unused]] int width) {                    \
        __VA_ARGS__;                                                                     \
        return Size3(x, y, 0);                                                           \
      })

auto programs() {
  return std::array {
    PROGRAM(int x = blockIdx.x * blockDim.x + threadIdx.x,
            y = blockIdx.y * blockDim.y + threadIdx.y),
        PROGRAM(int i = threadIdx.x + blockDim.x * (blockIdx.y * gridDim.x + blockIdx.x);
                int x = i % width; int y = i / width),
        PROGRAM(auto x = (threadIdx.x - 3) / 2; auto y = ((int)threadIdx.y - 3) / 2),
        PROGRAM(auto x = (threadIdx.x - 5) % 7; auto y = (int(threadIdx.x) - 5) % 7),
        PROGRAM(auto x = threadIdx.x > -1 ? 1 : threadIdx.x >> 1;
                auto y = threadIdx.y - 1L > -1 ? 2 : 3),
        PROGRAM(auto x = threadIdx.x ^ threadIdx.y << 1 & 0xe | 010;
                auto y = ~threadIdx.x + 9 - !blockIdx.x),
        PROGRAM(auto x = threadIdx.y && threadIdx.x / threadIdx.y >= 2 || blockIdx.x != 1;
                auto y = -(int)threadIdx.x >> 1 <= -2),
        PROGRAM(const unsigned int x = threadIdx.x * 0x80000001 % 13;
                auto y = (size_t(threadIdx.x) * 0x80000001) % 13),
        PROGRAM(long long x = static_cast<int>(threadIdx.x + 4294967290U) + 8;
                auto y = threadIdx.y + 4294967295 - 4294967294 == 1)
  };
}
// NOLINTEND(bugprone-*)

TEST_CASE("typed indices follow C's integer rules and are counted as running them gives") {
  Random random(31);
  for (int round = 0; round < 40; ++round) {
    const Launch launch{.grid = random.size({6, 4, 2}), .block = random.size({40, 8, 2})};
    const Size3 size = random.size({60, 30, 1});
    for (const auto& [text, compiled] : programs()) {
      CAPTURE(text);
      const Census census = census_of(text, launch, size);
      std::map<std::uint64_t, Thread> first_takers;
      const Coverage expected = brute_force(
          launch, size,
          [&](const Thread& t) {
            const Size3 e =
                compiled(t.thread, t.block, launch.block, launch.grid, static_cast<int>(size.x));
            return all(lessThan(e, size)) ? std::vector{e} : std::vector<Size3>{};
          },
          [&](const Thread& t, Size3 element) {
            first_takers.try_emplace(row_major(element, size), t);
          });
      CHECK((census.coverage() == expected));
      CHECK(std::ranges::all_of(first_takers, [&](const auto& taken) {
        return census.taker(taken.first) == taken.second;
      }));
    }
  }
}

TEST_CASE("an index reads the same however it is written") {
  const Launch launch{.grid = {3, 1, 1}, .block = {8, 2, 1}};
  for (const char* text :
       {"x = blockIdx.x*8+threadIdx.x; y = threadIdx.y",
        "\ufeffint col = blockIdx.x * blockDim.x + threadIdx.x;  // across\r\nint row = /* down */ "
        "threadIdx.y;\r\n",
        "TILE\u00a0= 8\nx = min(blockIdx.x * TILE + threadIdx.x, 99)\ny = max(1 − 1, threadIdx.y)",
        "size_t idx = threadIdx.y * width + blockIdx.x * 8 + threadIdx.x;"}) {
    CAPTURE(text);
    const Census census = census_of(text, launch, {24, 2, 1});
    CHECK((census.coverage() == Coverage{.working_threads = 48}));
    CHECK(census.taker(24 + 13) == Thread{{1, 0, 0}, {5, 1, 0}});
  }
}

TEST_CASE("a wrong index is refused with its cause") {
  for (const auto& [text, cause] : std::initializer_list<std::pair<std::string, const char*>>{
           {"", "Assign x, y and z"},
           {"i = 1; j = 2", "Assign x, y and z"},
           {"x = threadidx.x", "threadidx is unknown"},
           {"x = threadIdx.w", "x, y or z"},
           {"x = (1 + 2", "found the end"},
           {"x = 1.5f", "not an integer"},
           {"x = 1; x += 2", "found \"+=\""},
           {"x = 99999999999999999999", "does not fit"},
           {"x = 8 / (threadIdx.x - 5)", "thread (5, 0, 0) of block (0, 0, 0)"},
           {"x = 1 << threadIdx.x", "thread (32, 0, 0)"},
           {"x = " + std::string(990, '('), "found the end"},
           {std::string(1001, ' '), "over 1000"}}) {
    CHECK_THROWS_WITH_AS(census_of(text, {.block = {64, 1, 1}}, Size3(8)), doctest::Contains(cause),
                         std::invalid_argument);
  }
  CHECK_THROWS_WITH(census_of("x = 0", {.grid = {1U << 30U, 1, 1}, .block = {64, 1, 1}}, Size3(8)),
                    doctest::Contains("up to 4,294,967,295 threads"));
}

TEST_CASE("scrambled indices are run or refused") {
  const std::array words{"x",          "=",           "(",      ")", "int",  "-",   "/", "%",
                         "<<",         "?",           ":",      ";", ",",    "min", "0", "-1",
                         "2147483648", "threadIdx.x", "size_t", "~", "\xff", "/*"};
  Random random(32);
  int ran = 0;
  for (int round = 0; round < 4000; ++round) {
    std::string text = "x = ";
    for (unsigned n = random.between(1, 6); n > 0; --n)
      text += std::string(words.at(random.between(0, words.size() - 1))) + " ";
    try {
      const Census census = census_of(text, {.block = {4, 1, 1}}, Size3(4));
      CHECK((census.coverage().uncovered_elements >= 60));
      ++ran;
    } catch (const std::invalid_argument& error) {
      CHECK(mentions(error.what(), ". "));
    }
  }
  CHECK(ran > 100);
}

}  // namespace

}  // namespace dim3viz::test
