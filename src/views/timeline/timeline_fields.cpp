#include <fmt/format.h>

#include "base/numbers.h"
#include "base/pattern.h"
#include "base/text.h"
#include "scene/field_parts.h"
#include "views/timeline/timeline_view.h"

namespace dim3viz {
namespace timeline {
namespace {

double microseconds_in(const std::string& unit) {
  if (unit == "s") return 1e6;
  if (unit == "ms") return 1e3;
  return unit == "ns" ? 1e-3 : 1;
}

/// In `2..3ms`, both ends are in milliseconds.
std::optional<TimeRange> typed_range(const std::string& text) {
  static const Pattern form(
      R"((-?\d*\.?\d+(?:e[-+]?\d+)?) *(ns|us|µs|μs|ms|s)? *\.\. *(-?\d*\.?\d+(?:e[-+]?\d+)?) *(ns|us|µs|μs|ms|s)?)");
  const auto match = text.size() > 100 ? std::nullopt : form.match(text);
  if (!match) return std::nullopt;
  const auto from = to_number<double>((*match)[1]), to = to_number<double>((*match)[3]);
  if (!from || !to) return std::nullopt;
  return TimeRange{*from * microseconds_in((*match)[(*match)[2].empty() ? 4 : 2]),
                   *to * microseconds_in((*match)[4])};
}

void parse_range(Scene& scene, std::string_view text) {
  const std::string word = folded(text);
  if (word == "auto" || word == "all") {
    scene.program.range = word == "all" ? std::optional(whole_run) : std::nullopt;
    return;
  }
  const auto range = typed_range(word);
  if (!range) {
    throw std::invalid_argument(fmt::format(
        "{} is not a range of time. Write one such as 150..400us or 2.5ms..3ms, or all.",
        excerpt(text)));
  }
  if (range->length() <= 0 || range->from < -1e13 || range->to > 1e13)
    throw std::invalid_argument("a range must end after it starts, and within 100 days.");
  scene.program.range = range;
}

std::string print_range(const Scene& scene) {
  const auto& range = scene.program.range;
  if (!range || range == whole_run) return range ? "all" : "auto";
  return fmt::format("{}..{}us", range->from, range->to);
}

void parse_span(Scene& scene, std::string_view text) {
  scene.program.span = folded(text) == "none" ? "" : parse_sentence(trimmed(text), 200);
}

bool shows_pipeline(const Scene& scene) { return !has_program(scene); }
bool shows_rows(const Scene& scene) { return timeline_figure(scene) == TimelineFigure::rows; }

}  // namespace
}  // namespace timeline

std::vector<Field> timeline_fields() {
  using namespace timeline;
  return {
      {"timeline", "Figure", Section::view, "What the timeline view shows of a recording",
       choice(OWN_MEMBER(TimelineSettings, figure),
              {{"rows", "What ran when"}, {"graph", "CUDA graph"}, {"kernels", "Kernels by time"}}),
       has_program},
      {"times", "Times", Section::custom,
       "Which times to show, of a recording that has modelled and measured ones",
       choice(OWN_MEMBER(TimelineSettings, times),
              {{"both", "Both"}, {"modelled", "Modelled"}, {"measured", "Measured"}})},
      {"range", "Range", Section::custom,
       "The time in sight, such as 150..400us or 2.5ms..3ms; all; or auto for the GPU's work",
       Typed{"FROM..TO", parse_range, print_range}},
      {"span", "Selected", Section::custom,
       "Select a launch, a copy or a call by part of its name, such as gemm or 'gemm #2' for the "
       "second; by its number; or none",
       Typed{"NAME", parse_span,
             [](const Scene& s) { return s.program.span.empty() ? "none" : s.program.span; }}},
      {"first-row", "First row", Section::custom,
       "The first of a timeline's threads and streams, if not all of them fit",
       Whole{OWN_MEMBER(TimelineSettings, first_row), 1, 1'000'000}},
      {"chunks", "Chunks", Section::view, "The parts that the pipeline cuts its data into",
       Whole{OWN_MEMBER(TimelineSettings, pipeline.chunks), 1, 64}, shows_pipeline},
      {"streams", "Streams", Section::view, "The streams that the chunks are dealt to",
       Whole{OWN_MEMBER(TimelineSettings, pipeline.streams), 1, 16}, shows_pipeline},
      {"copy-time", "Copy, µs", Section::view,
       "The microseconds that all the pipeline's data takes to be copied one way",
       Whole{OWN_MEMBER(TimelineSettings, pipeline.copy_time), 1, 1000}, shows_pipeline},
      {"kernel-time", "Kernel, µs", Section::view,
       "The microseconds that the pipeline's kernel takes for all the data",
       Whole{OWN_MEMBER(TimelineSettings, pipeline.kernel_time), 1, 1000}, shows_pipeline},
      {"pinned", "Pinned memory", Section::view,
       "The pipeline's host memory comes from cudaMallocHost, and not from malloc",
       Toggle{OWN_MEMBER(TimelineSettings, pipeline.pinned)}, shows_pipeline},
      {"mistake", "Mistake", Section::view, "Something in the pipeline's loop that spoils it",
       choice(OWN_MEMBER(TimelineSettings, pipeline.mistake),
              {{"none", "None"},
               {"default-stream", "Kernels in the default stream"},
               {"memcpy", "cudaMemcpy for the results"},
               {"free", "cudaFree after each chunk"}}),
       shows_pipeline},
      {"critical-path", "Critical path", Section::view,
       "Mark the chain of work that decides when the run ends",
       Toggle{OWN_MEMBER(TimelineSettings, critical_path)}, shows_rows},
      {"arrows", "Arrows", Section::view, "Draw what waits for what on a timeline",
       Toggle{OWN_MEMBER(TimelineSettings, arrows)}, shows_rows},
  };
}

}  // namespace dim3viz
