#include <doctest/doctest.h>

#include "tests/support/files.h"
#include "tests/support/needs.h"
#include "tests/support/process.h"

namespace dim3viz::test {
namespace {

TEST_CASE("an include of a layer that a folder may not use fails the build's check") {
  const auto check_line = [](const std::string& line) {
    const Scratch folder;
    folder.write("planted.h", "#include <fmt/format.h>\n#include \"base/text.h\"\n" + line + "\n");
    return run({DIM3VIZ_CMAKE, "-Dfolder=" + folder.path().string(), "-Dallowed=sim,base", "-P",
                checkout() / "src/check_includes.cmake"});
  };
  CHECK(check_line("#include \"sim/device.h\"").status == 0);
  for (const char* header : {"\"volume/open.h\"", "<views/views.h>", "\"src/volume/open.h\"",
                             "\"../volume/open.h\"", "\"app/flags.h\""}) {
    CAPTURE(header);
    const Outcome outcome = check_line(std::string("#include ") + header);
    CHECK(outcome.status != 0);
    CHECK(mentions(outcome.err, "planted.h"));
  }
}

}  // namespace
}  // namespace dim3viz::test
