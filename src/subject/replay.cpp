#include "subject/replay.h"

#include <fmt/format.h>

#include "base/text.h"
#include "profile/open.h"
#include "recording/encoding.h"
#include "recording/restore.h"
#include "recording/run_settings.h"
#include "subject/program.h"

namespace dim3viz {
namespace {

/// `fill` names `fill<float, 8>` too.
bool is_launch_of(const recorded::KernelLaunch& launch, const std::string& name) {
  return name.empty() || launch.kernel == name || launch.kernel.starts_with(name + "<");
}

void require_code(const Recording& recording) {
  if (!has_only_times(recording)) return;
  throw std::invalid_argument(
      "A capture or a PyTorch trace has its kernels' times but not their code, so none can be "
      "replayed. Use the timeline view, or `dim3viz info`.");
}

unsigned place_of_launch(const Recording& recording, unsigned number) {
  require_code(recording);
  const std::vector<unsigned> places = launch_events(recording);
  if (number > places.size()) {
    throw std::invalid_argument(fmt::format(
        "There is no launch {}, since the recording lists only {}. Choose another launch.", number,
        grouped(places.size())));
  }
  const recorded::Event& event = recording.events[places[number - 1]];
  if (event.launched->before) return places[number - 1];
  throw std::invalid_argument(
      fmt::format("Launch {} cannot be replayed, because {}. {}", number,
                  event.launched->instructions == 0 && !event.error.empty()
                      ? "it did not start"
                      : "keeping its memory would have passed the recording's limits",
                  "Choose another launch: `dim3viz info` lists those that can be."));
}

/// A region's index may have served several buffers in turn, so the launch's own come first.
std::map<unsigned, RealLaunch::Rows> pitched_rows(const Recording& recording,
                                                  const recorded::Event& event,
                                                  const sim::Memory& memory) {
  std::map<unsigned, RealLaunch::Rows> rows;
  const auto note = [&](const recorded::Buffer& buffer) {
    if (buffer.region && *buffer.region < memory.regions().size() &&
        memory.regions()[*buffer.region].size == buffer.bytes)
      rows.try_emplace(*buffer.region, buffer.pitch, buffer.row_bytes, buffer.element);
  };
  for (const auto* parts : {&event.reads, &event.writes}) {
    for (const recorded::Part& part : *parts) note(recording.buffers[part.buffer]);
  }
  for (const recorded::Buffer& buffer : recording.buffers) note(buffer);
  std::erase_if(rows, [](const auto& each) { return each.second.pitch == 0; });
  return rows;
}

bool has_remark(const Replay& replay, Code code) {
  return std::ranges::any_of(replay.recording->remarks, [&](const recorded::Remark& remark) {
    return remark.event == replay.place && remark.finding.code == code;
  });
}

}  // namespace

std::string launch_name(const Replay& replay) {
  const auto& [file, line] = replay.event().place;
  const std::string name = fmt::format("launch {}", replay.number);
  if (line == 0) return name + " of the program";
  return fmt::format("{}, at {:.60}:{}", name, std::filesystem::path(file).filename().string(),
                     line);
}

std::string_view host_argument(const Replay& replay, const std::string& parameter) {
  for (const std::string_view argument : replay.launched().arguments) {
    if (setting_name(argument) == parameter)
      return trimmed(argument.substr(argument.find('=') + 1));
  }
  return {};
}

std::shared_ptr<const LoadedCode> load_replay(const ReplayQuestion& question,
                                              Progress& progress) try {
  const Recording& recording = *question.recording;
  const auto replay = std::make_shared<Replay>(
      Replay{{}, question.recording, question.launch, place_of_launch(recording, question.launch)});
  const recorded::KernelLaunch& launched = replay->launched();
  if (product(launched.launch.block) > ~0U) throw recorded::Damaged("a block is too large");
  RestoredDevice restored = restore_device(recording, launched, progress);
  replay->real = {std::move(restored.device), launched.parameters};
  replay->real.pitched = pitched_rows(recording, replay->event(), replay->real.device.memory);

  Compiled compiled{.module = restored.module->code(),
                    .kernels = std::move(restored.kernels),
                    .sources = recording.sources};
  if (const auto& texts = recording.modules[launched.module].ptx; texts.size() == 1)
    compiled.text = texts.front();
  if (launched.launch.regs > 0) {
    const std::uint64_t declared = restored.module->program(launched.symbol).static_shared;
    compiled.resources[launched.symbol] = {
        launched.launch.regs, static_cast<unsigned>(std::min<std::uint64_t>(declared, ~0U))};
  }
  // A module's first kernel is the one that is meant when none is named.
  const auto own = std::ranges::find(compiled.kernels, launched.symbol, &ptx::Kernel::symbol);
  std::rotate(compiled.kernels.begin(), own, own + 1);
  return std::make_shared<const LoadedCode>(
      std::move(compiled), std::shared_ptr<const sim::Module>(replay, restored.module), replay);
} catch (const recorded::Damaged& error) {
  throw std::invalid_argument(
      fmt::format("Launch {} cannot be replayed, because the recording is damaged ({}). Record the "
                  "program again.",
                  question.launch, error.what()));
}

unsigned first_replayable(const Recording& recording, const std::string& kernel) {
  require_code(recording);
  unsigned number = 0, first = 0;
  for (const unsigned place : launch_events(recording)) {
    const recorded::KernelLaunch& launch = *recording.events[place].launched;
    ++number;
    if (!is_launch_of(launch, kernel)) continue;
    if (launch.before) return number;
    if (first == 0) first = number;
  }
  if (first > 0) return first;  // Opening it will say why it cannot be replayed.
  throw std::invalid_argument(
      kernel.empty()
          ? "This program launched no kernel, so there is none to show. Use the program view."
          : fmt::format("This program never launched {}. `dim3viz info` lists its kernels.",
                        excerpt(kernel)));
}

void take_recorded_gpu(Scene& scene, const Recording& recording) {
  if (!recording.has_run || !std::exchange(scene.program.open.gpu, false) || recording.gpu.empty())
    return;
  scene.gpu = parse_gpu(recording.gpu, arch_for(90));
  scene.arch = scene.gpu->arch;
}

void take_recorded_launch(Scene& scene, const LoadedCode& code) {
  const recorded::KernelLaunch& launched = code.replay->launched();
  std::string& name = scene.kernel.call.name;
  const std::string own = code.unique_name(code.kernel(""));
  if (name != own && !is_launch_of(launched, name)) {
    throw std::invalid_argument(fmt::format(
        "Launch {} is of {:.200}, not of {}. Choose a launch of that kernel with --launch.",
        scene.program.launch, launched.kernel, excerpt(name)));
  }
  name = own;
  scene.kernel.source.mode = code.compiled.mode();

  const bool whole = std::exchange(scene.kernel.own_launch, false);
  const auto [grid, block, shared, gpu] = std::exchange(scene.program.open, {});
  if (block || whole) scene.launch.block = launched.launch.block;
  if (grid || whole) {
    scene.launch.grid = launched.launch.grid;
    scene.auto_grid &= scene.data.has_value();
  }
  if (shared || (whole && scene.launch.shared == 0)) scene.launch.shared = launched.launch.shared;
}

void start_from(const Replay& replay, LaunchRequest& request) {
  const recorded::KernelLaunch& launched = replay.launched();
  const Launch &asked = request.launch, &had = launched.launch;
  request.real = &replay.real;
  if (asked.grid == had.grid && asked.block == had.block && asked.shared == had.shared)
    request.launch_origin = Origin::recorded;
  // A launch that is known to end must not be taken for an endless loop.
  if (request.budget == KernelCall{}.budget && !has_remark(replay, Code::budget)) {
    request.budget =
        std::max(request.budget, 2 * std::min(launched.instructions, RunSettings{}.budget));
  }
}

void add_recorded_findings(KernelPass& pass, const Replay& replay) {
  if (pass.launch_origin != Origin::recorded || !pass.ran() ||
      std::ranges::any_of(pass.arguments,
                          [](const Argument& each) { return each.origin != Origin::recorded; }))
    return;
  Trace& trace = pass.trace;
  for (const auto& [finding, event, count] : replay.recording->remarks) {
    if (event != replay.place) continue;
    const auto same = std::ranges::find_if(trace.faults, [&](const sim::Fault& fault) {
      const Code code = fault.finding.code;
      return pass.program->lines[fault.site.line].number == finding.line &&
             (code == finding.code ||
              (finding.code == Code::host_pointer && code == Code::out_of_bounds && !fault.region));
    });
    if (same != trace.faults.end()) {
      if (same->finding.code != finding.code) same->finding = finding;
    } else if (std::ranges::count(trace.launch_findings, finding.code, &Finding::code) == 0) {
      trace.launch_findings.push_back(finding);
    }
  }
  std::ranges::stable_sort(trace.launch_findings, {}, &Finding::severity);
}

}  // namespace dim3viz
