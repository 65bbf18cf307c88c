#include "runtime/launches.h"

#include <fmt/format.h>

#include <cfenv>
#include <csignal>
#include <cstring>

#include "runtime/arguments.h"
#include "runtime/code.h"
#include "runtime/context.h"
#include "runtime/ending.h"
#include "runtime/kernel_faults.h"
#include "runtime/probes.h"
#include "runtime/repeats.h"
#include "runtime/results.h"
#include "runtime/running.h"
#include "runtime/scratch.h"
#include "trace/declared_shapes.h"
#include "trace/races.h"
#include "trace/run.h"

namespace dim3viz::runtime {
namespace {

/// For each kernel that has been launched.
struct KernelHistory : std::map<const KernelCode*, Precautions> {};

/// Gives the kernel's types to the memory that it is given, so that faults count in its elements.
void learn_types(Context& context, const KernelWork& work) {
  for (const PointerArgument& pointer : pointer_arguments(context, work)) {
    if (pointer.allocation != nullptr && !pointer.input->image)
      context.allocations.learn_type(*pointer.allocation, pointer.input->element);
  }
  const sim::Module& module = *work.kernel->module;
  const ptx::Kernel& kernel = work.kernel->described;
  declare_shapes(kernel, context.device.memory);
  for (const ptx::Input& input : kernel.inputs) {
    if (input.kind != ptx::Input::variable) continue;
    Allocation* variable =
        context.allocations.of_region(module.region_of(module.code().variables.at(input.index)));
    if (variable != nullptr && variable->buffer.name == input.name)
      context.allocations.learn_type(*variable, input.element);
  }
}

RegionRules rules_for(const Allocations& allocations, unsigned region) {
  const Allocation* allocation = allocations.known(region);
  if (allocation == nullptr) return {};
  return {allocation->set ? &*allocation->set : nullptr, allocation->buffer.pitch,
          allocation->buffer.row_bytes};
}

Trace trace_work(Context& context, const KernelWork& work) {
  TraceOptions options{.launch = work.launch,
                       .arch = context.gpu.arch,
                       .sms = context.gpu.sms,
                       .budget = context.settings.budget,
                       .finds_races = context.settings.checks_races};
  options.recorders.emplace_back([&](const DeviceState&) {
    return std::make_shared<FootprintRecorder>(
        [&](unsigned region) { return rules_for(context.allocations, region); });
  });
  // The program may have changed how its own arithmetic rounds.
  std::fenv_t host_arithmetic;
  std::fegetenv(&host_arithmetic);
  std::fesetenv(FE_DFL_ENV);
  RunningLaunch running(brief_name(*work.kernel));
  Trace trace{.state = {std::move(context.device), work.parameters}};
  trace_in_place(work.kernel->program(), options, context.part<KernelHistory>()[work.kernel], trace,
                 running.progress);
  context.device = std::move(trace.state.device);
  std::fesetenv(&host_arithmetic);
  return trace;
}

LaunchResult run_work(Context& context, const Site& site, const KernelWork& work) {
  Trace trace = trace_work(context, work);
  LaunchResult result{
      .instructions = trace.total().instructions,
      .workload = context.time.gpu.workload(trace, work.kernel->program(), work.launch)};
  sim::FaultLog misuses;
  for (FootprintRecorder* recorder : trace.recorded<FootprintRecorder>()) {
    recorder->hand_over(result.footprint);
    misuses.append(recorder->faults);
  }
  std::ranges::copy(misuses.faults(), std::back_inserter(trace.faults));
  drop_explained_faults(trace.faults);
  report_faults(context, site, work, trace.faults, trace);
  if (!trace.printed.text.empty()) context.printer = site.place;
  context.unprinted += trace.printed.text;
  // What is left out of a footprint could differ next time.
  const bool strayed = std::ranges::any_of(
      trace.faults, [](const sim::Fault& fault) { return fault.address.has_value(); });
  if (trace.complete && !strayed && context.fault == cudaSuccess && trace.printed.text.empty() &&
      !work.kernel->program().allocates)
    context.part<Repeats>().remember(work, result, context.device.memory);
  return result;
}

void check_constant(Context& context, const Site& site, const KernelWork& work,
                    const Allocation& allocation) {
  const sim::Module& module = *work.kernel->module;
  const auto lacks_value = [&](const ptx::Variable& variable) {
    return variable.space == sim::Space::constant && variable.initial.empty() &&
           module.region_of(variable) == allocation.region;
  };
  if (!allocation.is_variable || allocation.was_copied_to ||
      std::ranges::none_of(module.code().variables, lacks_value))
    return;
  const std::string& name = allocation.buffer.name;
  context.log.report(
      {Severity::warning, Code::unset_variable,
       fmt::format("At {}, the kernel {} reads __constant__ {}, which is all zeros since nothing "
                   "has set it.",
                   short_name(site.place), brief_name(*work.kernel), name),
       fmt::format("Set it first, with cudaMemcpyToSymbol({}, values, bytes).", name),
       site.place.file, site.place.line},
      name);
}

void note_use(Context& context, const Site& site, const KernelWork& work, Allocation& allocation,
              const Touched& touched, recorded::Event& event) {
  const ByteSet read = touched.all_read(), written = touched.all_written();
  if (!written.empty()) allocation.last_launch = site.place;
  if (!read.empty()) check_constant(context, site, work, allocation);
  if (allocation.set) {
    allocation.set->add(written);
    if (allocation.set->size() == allocation.buffer.bytes) allocation.set.reset();
  }
  context.part<Results>().kernel_used(allocation, touched, site, brief_name(*work.kernel));
  for (const auto& [bytes, parts] : {std::pair{&read, &event.reads}, {&written, &event.writes}}) {
    if (bytes->empty()) continue;
    const ByteSet::Range hull = bytes->hull();
    parts->push_back(context.allocations.part(allocation, hull.start, hull.end, bytes->size()));
  }
}

/// What it touched, what its parameters point to, and its module's variables.
std::vector<unsigned> regions_to_keep(Context& context, const KernelWork& work,
                                      const Footprint& footprint) {
  const sim::Memory& memory = context.device.memory;
  std::set<unsigned> regions;
  for (const auto& [region, touched] : footprint) regions.insert(region);
  for (const PointerArgument& pointer : pointer_arguments(context, work)) {
    if (pointer.allocation != nullptr) regions.insert(pointer.allocation->region);
  }
  // A class whose fields are not described may hold pointers too.
  for (std::size_t at = 0; at + sizeof(std::uint64_t) <= work.parameters.size();
       at += sizeof(std::uint64_t)) {
    std::uint64_t word = 0;
    std::memcpy(&word, &work.parameters[at], sizeof word);
    if (const auto found = memory.find(word)) regions.insert(found->region);
  }
  const sim::Module& module = *work.kernel->module;
  for (const ptx::Variable& variable : module.code().variables) {
    if (variable.space != sim::Space::shared) regions.insert(module.region_of(variable));
  }
  return {regions.begin(), regions.lower_bound(static_cast<unsigned>(memory.regions_before()))};
}

}  // namespace

std::string brief_name(const KernelCode& kernel) {
  constexpr std::size_t longest = 48;
  const std::string& name = kernel.described.name;
  if (name.size() <= longest) return name;
  const std::string bare = name.substr(0, name.find('<'));
  return bare.substr(bare.rfind(':') + 1);
}

recorded::Event launch_event(Context& context, const Site& site, const KernelWork& work) {
  recorded::Event event = event_at(recorded::Event::launch, site);
  const KernelCode& kernel = *work.kernel;
  event.launched = {brief_name(kernel), kernel.described.symbol, kernel.module_number,
                    work.launch,        work.parameters,         describe_arguments(context, work)};
  return event;
}

void perform_launch(Context& context, const Site& site, const KernelWork& work, const Turn& turn) {
  const bool is_first = !context.part<KernelHistory>().contains(work.kernel);
  drop_scratch(context, site.place);
  learn_types(context, work);
  recorded::Event event = launch_event(context, site, work);
  event.stream = turn.stream;

  context.device.memory.set_checkpoint();
  std::optional<LaunchResult> result = context.part<Repeats>().replay(work, context.device.memory);
  event.launched->repeated = result.has_value();
  if (!result) result = run_work(context, site, work);
  event.launched->instructions = result->instructions;

  context.hazards.add(turn, site, "the kernel " + brief_name(*work.kernel), result->footprint);
  for (const auto& [region, touched] : result->footprint) {
    if (Allocation* allocation = context.allocations.of_region(region))
      note_use(context, site, work, *allocation, touched, event);
  }
  const bool essential = is_first || context.log.has_new_finding();
  if (context.settings.keeps_launches && (essential || context.log.is_listing())) {
    event.launched->before = context.log.journal.snapshot(
        context.device.memory, regions_to_keep(context, work, result->footprint), essential);
  }
  const auto number = context.log.add(event, essential);
  context.time.complete_launch(turn, number, work, *result->workload);
  if (site.direct && !event.launched->repeated && context.fault == cudaSuccess &&
      !was_interrupted())
    context.part<Probes>().follow_up(context, site, work, result->footprint, number);
  if (!was_interrupted()) return;
  context.print();
  context.log.flush();
  std::fflush(stdout);
  die_of(SIGINT);
}

}  // namespace dim3viz::runtime
