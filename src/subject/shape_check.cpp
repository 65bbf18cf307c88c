#include "launch/check.h"
#include "subject/kernel_result.h"
#include "trace/sampling.h"

namespace dim3viz {
namespace {

constexpr unsigned most_landmarks = 125, scattered_samples = 16;

/// The corners, edges, faces and middle of the grid with their neighbours, and some from all over.
std::vector<Dim3> blocks_to_check(Dim3 grid) {
  std::vector<Dim3> blocks = blocks_to_sample(grid, Dim3(0), most_landmarks);
  for (const Dim3 block : scattered_blocks(grid, scattered_samples)) {
    if (std::ranges::count(blocks, block) == 0) blocks.push_back(block);
  }
  std::ranges::sort(blocks, {}, [&](Dim3 block) { return linear<Count>(block, grid); });
  return blocks;
}

}  // namespace

std::shared_ptr<const ShapeCheck> check_shape(const ShapeQuestion& question, Progress& progress) {
  const Iterated& iterated = *question.iterated;
  const Iteration& iteration = iterated.iteration();
  const unsigned shown = iterated.array_named(question.buffer);
  const Iteration::Array& array = iteration.arrays()[shown];
  auto check = std::make_shared<ShapeCheck>();
  Iteration::Cursor cursor(iteration, progress);
  cursor.go_to({});
  for (unsigned i = 0; i < iteration.launches().size(); ++i) {
    const KernelPass& pass = iteration.launches()[i];
    TraceOptions options{.launch = pass.options.launch,
                         .arch = pass.options.arch,
                         .sms = pass.options.sms,
                         .budget = pass.options.budget};
    if (i == 0) options.launch = question.launch;
    if (i > 0 && pass.launch_origin == Origin::earlier) options.launch = check->launches.back();
    check->launches.push_back(options.launch);
    if (const auto refusal =
            sim::misfit(pass.program->kernels.at(0), options.launch, options.arch)) {
      check->findings.push_back(*refusal);
      check->danger = "the launch is illegal";
      continue;
    }
    options.sample = blocks_to_check(options.launch.grid);
    Writers writers(array.buffer.region, iterated.layout_of(shown), iterated.size_of(shown), true);
    if (i == array.writer) options.recorders = writers.recorders();
    const Trace trace = cursor.try_launch(i, options);
    check->blocks += trace.blocks_run;
    if (i == array.writer && !pass.program->uses_runtime)
      check->division = std::move(writers).divide(options.launch);
    if (trace.blocks_run < trace.blocks_chosen) check->danger = "a block did not end";
    for (const sim::Fault& fault : trace.faults) {
      const Finding& finding = check->findings.emplace_back(placed_finding(fault, *pass.program));
      // A race spoils the result, but does the GPU no harm.
      if (finding.severity == Severity::error && finding.code != Code::race)
        check->danger = "the interpreter found an error";
    }
  }
  return check;
}

bool can_run_live(const Iterated& iterated, const std::string& buffer) {
  const Iteration& iteration = iterated.iteration();
  if (iterated.binding() == nullptr || !iterated.binding()->data->volume ||
      !iterated.holds_data(iterated.array_named(buffer)) ||
      iteration.launches().size() != iterated.first().question.call.then.size() + 1)
    return false;
  for (const Iteration::Ring& ring : iteration.rings()) {
    for (const unsigned array : ring) {
      if (iteration.arrays()[array].buffer.input.kind != ptx::Input::buffer) return false;
    }
  }
  return std::ranges::all_of(iteration.launches(), [](const KernelPass& pass) {
    return pass.ran() && !pass.program->uses_runtime && !pass.program->grid_workspace &&
           pass.options.launch.cluster == Dim3(1) &&
           std::ranges::none_of(pass.arguments, [](const Argument& argument) {
             return argument.input.image || (argument.held && argument.held->copied);
           });
  });
}

}  // namespace dim3viz
