#include "app/commands/repeat_report.h"

#include <fmt/format.h>

#include "base/text.h"
#include "guess/swaps.h"
#include "subject/explanation.h"

namespace dim3viz {
namespace {

std::vector<std::string> swaps_made(const Iterated& iterated) {
  std::vector<std::string> swaps;
  for (const Iteration::Ring& ring : iterated.iteration().rings())
    swaps.push_back(ring_text(iterated.iteration().arrays(), ring));
  return swaps;
}

Json json_explanation(const Explanation& told) {
  Json object{{"element", told.point ? json_triple(*told.point) : Json()}, {"value", told.value}};
  if (!told.writer) return object;
  object.update({{"block", json_triple(told.writer->block)},
                 {"thread", json_triple(told.writer->thread)},
                 {"line", told.line},
                 {"halo", json_triple(told.halo)},
                 {"input_count", told.source_count},
                 {"inputs", Json::array()}});
  for (const Explanation::Source& source : told.sources) {
    object["inputs"].push_back(
        {{"buffer", source.array},
         {"element", json_triple(source.point.value_or(Size3(source.index, 0, 0)))},
         {"value", source.value}});
  }
  return object;
}

}  // namespace

void add_repeat(Json& report, const KernelRun& run) {
  if (!run.iterated || run.question.call.steps() == 1) return;
  report["repeat"] = {{"steps", run.question.call.steps()},
                      {"step", run.turn},
                      {"swaps", swaps_made(*run.iterated)}};
}

void print_repeat(const KernelRun& run) {
  const unsigned steps = run.question.call.steps();
  if (!run.iterated || steps == 1) return;
  const std::vector<std::string> swaps = swaps_made(*run.iterated);
  fmt::print("\nThis is step {} of {}{}. {}\n", grouped(run.turn), grouped(steps),
             run.turn < steps ? ", and no more ran because it did not end"
                              : ", and the others were checked too",
             swaps.empty() ? "No buffers were exchanged."
                           : fmt::format("Between steps, these rotated: {}.", listed(swaps)));
}

void add_result(Json& report, const Subject& subject) {
  if (!subject.result) return subject.run ? add_repeat(report, *subject.run) : void();
  const KernelResult& result = *subject.result;
  report["repeat"] = {{"steps", subject.scene.kernel.call.steps()},
                      {"step", result.step},
                      {"swaps", swaps_made(*subject.iterated)}};
  report["result"] = {{"buffer", result.buffer().name},
                      {"size", json_triple(result.size)},
                      {"unwritten", static_cast<std::uint64_t>(result.division.unwritten)}};
  if (subject.explanation) report["result"]["explained"] = json_explanation(*subject.explanation);
}

}  // namespace dim3viz
