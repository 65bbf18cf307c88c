#include <doctest/doctest.h>
#include <fmt/format.h>

#include "tests/support/needs.h"
#include "tests/support/programs.h"

namespace dim3viz::test {

// One case, so that the program is built once.
TEST_CASE("work races unless streams, events or edges order it") {
  NEEDS(can_run_programs());
  const SourceProgram program(read_file(checkout() / "tests/runtime/programs/order.cu"));
  const auto at = [&](std::string_view code, const std::string& name) {
    return fmt::format("{}:{}", code, program.line_of("// " + name + "\n"));
  };

  Words expected;
  for (const char* name : {"events", "early_event", "default_between", "wrong_stream", "threads",
                           "elapsed", "host_function", "branches", "nodes", "after_graph",
                           "allocation", "early_free", "plain_free"})
    expected.push_back(at("stream-race", name));
  expected.push_back(at("out-of-bounds", "freed_by_graph"));
  CHECK(program.run({"races"}).complaints() == expected);

  const ProgramOutcome ordered = program.run({"waits"});
  CHECK(ordered.complaints() == Words{});
  CHECK(ordered.status == 0);
  CHECK(ordered.out == std::string(expected.size(), '1'));
  CHECK_FALSE(ordered.finding("clock").is_null());

  CHECK(program.run({"default_streams"}).complaints() == Words{});
  CHECK(program.run({"default_streams"}, {"--default-stream", "per-thread"}).complaints() ==
        Words{at("stream-race", "default_streams")});

  const ProgramOutcome random = program.run({"random_calls"});
  REQUIRE(random.complaints() == Words{at("stream-race", "random_calls")});
  const int races = std::stoi(random.out);
  CHECK(races > 20);
  CHECK(random.finding("stream-race").at("count") == races);
}

}  // namespace dim3viz::test
