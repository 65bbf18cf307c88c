#include <doctest/doctest.h>

#include "tests/recording/samples.h"
#include "tests/support/files.h"

namespace dim3viz::test {
namespace {

std::string refusal_of_bytes(std::string_view bytes) try {
  decode_recording(bytes);
  return "";
} catch (const std::invalid_argument& error) {
  return error.what();
}

TEST_CASE("recording: a file of version 1 opens whole") {
  const Recording recording = load_recording(first_version_file());
  CHECK(recording.files == std::vector<std::string>{"launches.cu"});
  CHECK(recording.sources.at("launches.cu").starts_with("// A launch of each kind"));
  CHECK(recording.gpu == "H100");
  CHECK(recording.output == "-65\n");
  CHECK(recording.counts.launches == overrun);
  CHECK(recording.counts.copies == 8);
  CHECK(recording.counts.memsets == 1);
  const auto launch =
      std::ranges::find(recording.events, recorded::Event::launch, &recorded::Event::kind);
  REQUIRE(launch != recording.events.end());
  CHECK(launch->launched->kernel == "saxpy");
  CHECK(launch->launched->launch.block == Dim3(32, 1, 1));
  CHECK(recording.buffers.at(launch->writes.at(0).buffer).name == "d_y");
  CHECK(std::ranges::count(recording.remarks, Code::out_of_bounds,
                           [](const recorded::Remark& remark) { return remark.finding.code; }) > 0);

  REQUIRE(recording.modelled);
  CHECK(recording.modelled->spans.empty());
  CHECK(recording.modelled->notes.at(0).c_str() == doctest::Contains("kept no times"));
  CHECK(!recording.measured);

  const std::string written = encode_recording(recording);
  CHECK(encode_recording(decode_recording(written)) == written);
}

TEST_CASE("recording: a file that is cut short, changed or newer gets a message that says so") {
  using doctest::Contains;
  const std::string whole = read_file(first_version_file());
  for (std::size_t size = 0; size < whole.size(); size += size < 64 ? 1 : 97)
    CHECK(refusal_of_bytes(whole.substr(0, size)).c_str() == Contains("cut short"));

  std::string changed = whole;
  changed[whole.size() / 2] ^= 1;
  CHECK(refusal_of_bytes(changed).c_str() == Contains("damaged"));
  CHECK(refusal_of_bytes(whole + "\n").c_str() == Contains("damaged"));

  changed = whole;
  std::erase(changed, '\r');
  CHECK(refusal_of_bytes(changed).c_str() == Contains("as if it were text"));

  changed = whole;
  changed[whole.find("\n\n") + 2] = recording_version + 1;
  CHECK(refusal_of_bytes(changed).c_str() == Contains("Update dim3viz"));
  CHECK(refusal_of_bytes("int main() {}").c_str() == Contains("not a recording"));
}

TEST_CASE("recording: a file is known by its contents or by its name") {
  const Scratch scratch;
  save_recording(load_recording(first_version_file()), scratch / "run.bin");
  CHECK(is_recording_file(scratch / "run.bin"));
  CHECK(is_recording_file(scratch.write("Empty.RECORDING", "")));
  CHECK(!is_recording_file(scratch.write("a.cu", "int main() {}")));
  CHECK(!is_recording_file(scratch.path()));
  CHECK_THROWS_WITH(load_recording(scratch / "Empty.RECORDING"),
                    doctest::Contains("Empty.RECORDING"));
}

}  // namespace
}  // namespace dim3viz::test
