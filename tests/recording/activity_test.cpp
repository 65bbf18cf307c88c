#include <doctest/doctest.h>

#include <cmath>

#include "recording/file.h"

namespace dim3viz::test {
namespace {

Recording measured_recording() {
  using timed::Span;
  return {
      .measured = Activity{
          .origin = Activity::Origin::cupti,
          .names = {"cudaGraphLaunch", "gemm"},
          .tracks = {{timed::Track::thread, 1234}, {timed::Track::stream, 7, 1, 2}},
          .shapes =
              {{{.grid = {4, 2, 1}, .block = {128, 1, 1}, .regs = 40}, "Bound.", "l2", "a.cu", 3}},
          .spans = {{.start = 0,
                     .end = 0.1,
                     .name = 1,
                     .track = 1,
                     .parent = 1,
                     .shape = 0,
                     .kind = Span::kernel},
                    {.start = 1e-3, .end = 9e8 + 0.125}},
          .waits = {{0, 1, timed::Wait::hidden}},
          .races = {{0, 1, "d_x"}},
          .graphs = {{1, false}},
          .notes = {"A note."}}};
}

TEST_CASE("recording: measured times come back exactly, with no program and no known GPU") {
  const Recording opened = decode_recording(encode_recording(measured_recording()));
  CHECK(opened.measured == measured_recording().measured);
  CHECK(!opened.modelled);
}

TEST_CASE("recording: a timeline with an impossible index or time is refused") {
  const std::vector<void (*)(Activity&)> changes{
      [](Activity& a) { a.spans[0].start = -1; },
      [](Activity& a) { a.spans[0].start = 0.05; },
      [](Activity& a) { a.spans[1].end = 0; },
      [](Activity& a) { a.spans[1].end = INFINITY; },
      [](Activity& a) { a.spans[0].start = NAN; },
      [](Activity& a) { a.spans[0].end = NAN; },
      [](Activity& a) { a.spans[0].name = 2; },
      [](Activity& a) { a.spans[0].track = 2; },
      [](Activity& a) { a.spans[0].parent = 2; },
      [](Activity& a) { a.spans[1].parent = 0; },
      [](Activity& a) { a.spans[0].shape = 1; },
      [](Activity& a) { a.spans[0].recorded = 0; },
      [](Activity& a) { a.shapes[0].launch.block = Dim3(1U << 20U); },
      [](Activity& a) { a.waits[0].later = 2; },
      [](Activity& a) { a.waits[0].later = 0; },
      [](Activity& a) { a.races[0].first = 2; },
      [](Activity& a) { a.graphs[0].call = 2; },
      [](Activity& a) { a.gpu = "no such GPU"; },
      [](Activity& a) { a.origin = Activity::Origin::modelled; }};
  for (std::size_t i = 0; i < changes.size(); ++i) {
    CAPTURE(i);
    Recording recording = measured_recording();
    changes[i](*recording.measured);
    CHECK_THROWS_WITH(decode_recording(encode_recording(recording)), doctest::Contains("damaged"));
  }
}

}  // namespace
}  // namespace dim3viz::test
