#include "tests/support/monkey.h"

#include <fmt/format.h>

#include <csignal>

#include "base/system.h"
#include "launch/notation.h"
#include "tests/support/needs.h"

namespace dim3viz::test {
namespace {

using namespace std::chrono_literals;

unsigned setting(const char* name, unsigned otherwise) {
  return environment(name).empty() ? otherwise : parse_unsigned(environment(name));
}

TEST_SUITE("window") {
  TEST_CASE("window: a monkey causes no crash or hang or growth in memory") {
    NEEDS(has_desktop());
    const unsigned events = setting("DIM3VIZ_MONKEY_EVENTS", 200),
                   seed = setting("DIM3VIZ_MONKEY_SEED", 1);
    const unsigned rounds = events < 1000 ? 2 : 10;
    const Desktop desktop;
    Monkey monkey(seed);
    std::vector<double> memory;
    for (unsigned round = 1; round <= rounds; ++round) {
      const std::string trouble = monkey.play(ceil_div(events, rounds), 60s);
      REQUIRE_MESSAGE(trouble.empty(), "Seed ", seed, ". ", trouble);
      memory.push_back(monkey.resting_memory());
      fmt::print(stderr, "Seed {}, {} events: {:.0f} MiB at rest\n", seed,
                 round * ceil_div(events, rounds), memory.back());
    }
    // The first half fills the caches. One volume may be kept at any moment, so the later half is
    // judged by its lowest mark among the last.
    constexpr double allowance = 100;
    const double before = *std::max_element(memory.begin(), memory.begin() + rounds / 2),
                 after = *std::min_element(memory.end() - (rounds + 4) / 5, memory.end());
    CHECK_MESSAGE(after < before + (rounds == 2 ? allowance : allowance / 4), "Memory grew.");
    CHECK_MESSAGE(monkey.app().quit() == 0, monkey.app().log());
  }

  TEST_CASE("window: the monkey notices a hang and a crash") {
    NEEDS(has_desktop());
    const Desktop desktop;
    Monkey monkey(1);
    kill(monkey.app().id(), SIGSTOP);
    CHECK(mentions(monkey.play(1, 200ms), "hung by event 1"));
    kill(monkey.app().id(), SIGKILL);
    CHECK(mentions(monkey.play(1, 60s), "crashed"));
  }

  TEST_CASE("window: the Open dialog stays in the folder that it is given") {
    NEEDS(has_desktop());
    const Desktop desktop;
    const Scratch scratch;
    create_directory(scratch.path() / "class");
    scratch.write("outside.json", R"({"dim3viz": 2, "grid": 8})");
    scratch.write("class/inside.json", R"({"dim3viz": 2, "grid": 9})");
    const App app({"--stay-in", scratch / "class"});
    for (const auto& [name, title] :
         {std::pair{"../outside.json", "grid 3x2x1"}, {"inside.json", "grid 9x1x1"}}) {
      for (const Words& words :
           {Words{"key", "o"}, {"type", name}, {"key", "Return"}, {"key", "Escape"}}) {
        app.send(words);
        app.settle();
      }
      CHECK(mentions(app.title(), title));
    }
  }
}

}  // namespace
}  // namespace dim3viz::test
