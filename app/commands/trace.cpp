#include "app/commands/trace.h"

#include <fmt/format.h>

#include "app/commands/comparison_report.h"
#include "app/commands/progress_line.h"
#include "app/commands/repeat_report.h"
#include "app/commands/report.h"
#include "app/commands/trace_report.h"
#include "base/output_file.h"
#include "export/saved_scene.h"
#include "gpu/devices.h"
#include "profile/open.h"
#include "raster/painter.h"
#include "subject/reference.h"

namespace dim3viz {
namespace {

void require_gpu() {
  try {
    list_devices();
  } catch (const DeviceFailure& failure) {
    throw std::runtime_error(fmt::format(
        "--on-gpu needs a GPU, but {}. Leave out --on-gpu: tracing works without a GPU.",
        failure.what()));
  }
}

/// Any FILE but a scene or a recording is source code, whatever its name.
void name_the_source(SceneOptions& options) {
  if (options.files.empty()) {
    if (options.has("example") || options.has("source") || options.has("puzzle") ||
        names_program(options.values))
      return;
    throw std::invalid_argument("trace needs a FILE. Name a .cu or .ptx file, or give --example.");
  }
  if (names_a_pair(options) || is_scene_file(options.files.front()) ||
      holds_recording(options.files.front()) || options.has("source") || options.has("example"))
    return;
  options.values["source"] = options.files.front();
  options.files.clear();
}

Subject examine_kernel(Scene scene, const std::shared_ptr<const LoadedCode>& code,
                       const ptx::Kernel& kernel, Progress& progress) {
  scene.kernel.call.name = code->unique_name(kernel);
  return examine_launch(scene, {{code_question(scene), code}}, progress);
}

Subject examine_source(const Scene& scene, bool from_scene, Progress& progress) {
  const auto code = load_code(code_question(scene), progress);
  const KernelCall& call = scene.kernel.call;
  const ptx::Kernel& kernel = scene.kernel.source.file.empty()
                                  ? code->kernel(call.name)
                                  : find_kernel(code->compiled, call.name);
  // A scene may hold arguments for the file's other kernels, but a typed one must be this kernel's.
  if (!from_scene) choose_arguments(kernel, call.arguments, Size3(1));
  return examine_kernel(scene, code, kernel, progress);
}

/// Unlike a figure, a report is about the launch as it was asked for, legal or not.
RunQuestion question_for_report(const Subject& subject, std::vector<std::string> typed,
                                const TraceFlags& flags) {
  RunQuestion question = run_question(subject, subject.requested);
  question.typed = std::move(typed);
  question.hurry = flags.sample;
  question.call.all_blocks |= !flags.dump.empty();
  return question;
}

std::shared_ptr<const Comparison> compare_if_asked(const Subject& subject, const RunQuestion& own,
                                                   Progress& progress) {
  auto other = other_code_question(subject.scene);
  if (!other) return nullptr;
  other->may_fail = subject.scene.kernel.reference.empty();
  const auto loaded = std::ranges::find(subject.stock, Need(*other), &Stock::value_type::first);
  return compare_runs(
      {own,
       loaded != subject.stock.end() ? std::get<std::shared_ptr<const LoadedCode>>(loaded->second)
                                     : load_code(*other, progress),
       subject.scene.kernel.reference},
      progress);
}

void write_bytes(const std::filesystem::path& folder, std::string name,
                 std::span<const std::byte> bytes) {
  std::error_code error;
  if (create_directories(folder, error); error) {
    throw std::runtime_error(
        fmt::format("Cannot make the folder {}: {}. Give --dump another folder.", folder.string(),
                    error.message()));
  }
  // A PTX file's debugging information could name a parameter anything.
  std::ranges::replace(name, '/', '_');
  OutputFile file(folder / name);
  if (std::fwrite(bytes.data(), 1, bytes.size(), file.stream()) != bytes.size()) file.fail();
  file.commit();
}

void dump(const std::filesystem::path& folder, const std::vector<KernelPass>& passes,
          const std::vector<GpuRun>& on_gpu) {
  for (const auto& [name, held] : final_buffers(passes)) {
    write_bytes(folder, name + ".bin", held.bytes);
    if (on_gpu.empty()) continue;
    const auto& from_gpu = on_gpu.back().bytes;
    if (const auto found = from_gpu.find(held.buffer->region); found != from_gpu.end())
      write_bytes(folder, name + ".gpu.bin", std::as_bytes(std::span(found->second)));
  }
}

int list_examples(bool json) {
  if (json) {
    print_json({{"examples", example_names()}});
  } else {
    for (const std::string& name : example_names()) fmt::print("{}\n", name);
  }
  return 0;
}

int list_kernels(Scene scene, const std::shared_ptr<const LoadedCode>& code, bool json,
                 Progress& progress) {
  scene.kernel.call.arguments.clear();
  const std::string& name = scene.kernel.call.name;
  std::vector<Listing> listings;
  for (const ptx::Kernel& kernel : code->compiled.kernels) {
    if (!name.empty() && &kernel != &code->kernel(name)) continue;
    const Subject subject = examine_kernel(scene, code, kernel, progress);
    LaunchRequest request{
        {.launch = subject.requested, .data = subject.data}, subject.from_file, subject.from_file};
    add_written_sizes(request, *code, kernel);
    listings.push_back({&kernel, choose_arguments(kernel, request.arguments, request.data_size(),
                                                  request.from_file)});
  }
  (json ? list_json : list_text)(listings, code->compiled);
  return 0;
}

}  // namespace

int run_trace(SceneOptions options, const TraceFlags& flags, bool json) {
  const bool from_scene =
      !options.files.empty() && !names_a_pair(options) && is_scene_file(options.files.front());
  if (flags.list && options.files.empty() && options.values.empty()) return list_examples(json);
  name_the_source(options);
  const Scene scene = make_scene(options);
  if (!needs_of(scene).run && !has_kernel(scene) && !has_program(scene) && !options.has("example"))
    throw std::invalid_argument("This scene has no kernel. Name a .cu or .ptx file.");
  const KernelSettings& settings = scene.kernel;
  if (settings.on_gpu) {
    require_gpu();
    require_trust_for_gpu(scene);
  }

  Progress progress;
  if (flags.list && has_program(scene))
    throw std::invalid_argument(
        "--list is for a source file. For a recording, use `dim3viz info`.");
  if (flags.list)
    return list_kernels(scene, load_code(code_question(scene), progress), json, progress);
  const Subject subject = has_program(scene) ? examine_launch(scene, {}, progress)
                                             : examine_source(scene, from_scene, progress);
  const Compiled& compiled = subject.code->compiled;
  require_selection(options, subject);
  std::vector<std::string> typed;
  if (!from_scene) typed = settings.call.arguments;
  std::optional<ProgressLine> line(progress);
  const RunQuestion question = question_for_report(subject, std::move(typed), flags);
  const auto comparison = compare_if_asked(subject, question, progress);
  const auto run = comparison ? comparison->own : run_kernels(question, progress);
  const ModelledTimes times = model_times(*run, gpu_of(scene), progress);
  ComparedTimes compared{times.total()};
  if (comparison && comparison->compared)
    compared.other = model_times(*comparison->other, gpu_of(scene), progress).total();
  line.reset();
  const std::vector<KernelPass>& passes = run->passes;

  std::vector<GpuRun> on_gpu;
  if (settings.on_gpu)
    on_gpu = run_on_gpu(
        compiled, {passes.begin(), std::ranges::find(passes, false, &KernelPass::ran)}, progress);

  std::vector<TraceReport> reports;
  bool failed = false, in_doubt = false;
  for (std::size_t i = 0; i < passes.size(); ++i) {
    const KernelPass& pass = passes[i];
    const GpuRun* gpu = i < on_gpu.size() ? &on_gpu[i] : nullptr;
    failed |= pass.trace.has_error() || (gpu != nullptr && !gpu->milliseconds);
    in_doubt |= needs_a_size(pass) || (pass.shortfall && !flags.sample);
    reports.push_back(
        {pass, compiled, gpu, subject.code->replay != nullptr, times.passes[i], times.gpu});
  }
  if (!flags.dump.empty()) dump(flags.dump, passes, on_gpu);
  if (json) {
    Json report = json_of_reports(reports);
    add_repeat(report, *run);
    if (comparison) add_comparison(report, *comparison, compared);
    print_json(report);
  } else {
    for (const TraceReport& report : reports) {
      if (&report != reports.data()) fmt::print("\n");
      report_text(report);
    }
    print_repeat(*run);
    if (comparison) print_comparison(*comparison, compared);
  }
  if (comparison && !comparison->with_original) {
    failed |= !comparison->findings.empty();
    in_doubt |=
        !comparison->compared || (!settings.reference.puzzle.empty() && !comparison->solved);
  }
  if (failed) return 1;
  return in_doubt ? 3 : 0;
}

}  // namespace dim3viz
