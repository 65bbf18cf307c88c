#include <doctest/doctest.h>
#include <fmt/format.h>

#include "tests/support/needs.h"
#include "tests/support/programs.h"

namespace dim3viz::test {

// One case, so that the program is built once.
TEST_CASE("work races unless streams, events or edges order it") {
  NEEDS(can_run_programs());
  const SourceProgram program(read_file(checkout() / "tests/runtime/programs/order.cu"));
  const auto race_of = [&](const std::string& name) {
    return Words{fmt::format("stream-race:{}", program.line_of("// " + name + "\n"))};
  };

  for (const std::string& name : Words{"events", "early_event", "default_between", "wrong_stream",
                                       "threads", "elapsed", "host_function", "branches", "nodes",
                                       "after_graph", "allocation", "early_free", "plain_free"}) {
    CAPTURE(name);
    CHECK(program.run({name}).complaints() == race_of(name));
    const ProgramOutcome ordered = program.run({name, "waits"});
    CHECK(ordered.complaints() == Words{});
    CHECK(ordered.status == 0);
    CHECK(ordered.out.starts_with(name == "elapsed" ? "0\n" : "1\n"));
    CHECK(ordered.finding("clock").is_null() == (name != "elapsed"));
  }

  CHECK(program.run({"default_streams"}).complaints() == Words{});
  CHECK(program.run({"default_streams"}, {"--default-stream", "per-thread"}).complaints() ==
        race_of("default_streams"));

  CHECK(program.run({"freed_by_graph", "waits"}).complaints() == Words{});
  CHECK(program.run({"freed_by_graph"}).complaints() ==
        Words{fmt::format("out-of-bounds:{}", program.line_of("// freed_by_graph"))});

  const ProgramOutcome random = program.run({"random_calls"});
  REQUIRE(random.complaints() == race_of("random_calls"));
  const int races = std::stoi(random.out);
  CHECK(races > 20);
  CHECK(random.finding("stream-race").at("count") == races);
}

}  // namespace dim3viz::test
