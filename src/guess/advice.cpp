#include "guess/advice.h"

#include <fmt/format.h>

#include <algorithm>

#include "guess/evidence.h"

namespace dim3viz {
namespace {

const Argument& argument_of(const Plan& plan, const Buffer& buffer) {
  return argument_named(plan.arguments, buffer.input.name);
}

/// Whether so many bytes look like a number of elements that nobody multiplied by their size. They
/// may have been rounded to whole elements.
bool is_count_for_bytes(const Plan& plan, const sim::Fault& fault, std::uint64_t bytes,
                        std::uint64_t element) {
  std::vector<std::uint64_t> counts{ceil_div(fault.reach, element)};
  const Evidence evidence(plan);
  for (const EvidentSize& size : evidence.sizes())
    counts.push_back(static_cast<std::uint64_t>(product(size.shape)));
  return element > 1 && fault.reach >= 2 * bytes &&
         std::ranges::any_of(counts, [&](std::uint64_t count) {
           return count < bytes + element && bytes < count + element;
         });
}

/// The first line that ran and takes the region's address; 0 if there is none.
unsigned line_using(const sim::Program& program, const Trace& trace, unsigned region) {
  const auto points_there = [&](sim::Slot slot) {
    return slot < 0 && program.constants[~slot][0] >> sim::address::slot_bits ==
                           sim::address::first_region_slot + region;
  };
  for (const sim::Step& step : program.steps) {
    if (step.line != 0 && trace.lines[step.line].instructions > 0 &&
        (points_there(step.base) || std::ranges::any_of(step.in, points_there)))
      return step.line;
  }
  return 0;
}

bool is_unset(const Plan& plan, const Trace& trace, std::size_t place) {
  const Buffer& buffer = trace.state.buffers[place];
  const auto is_zero = [](std::byte byte) { return byte == std::byte{0}; };
  return buffer.input.kind == ptx::Input::variable && argument_of(plan, buffer).value.empty() &&
         !buffer.input.element.components.empty() &&
         plan.module->code().variables[buffer.input.index].initial.empty() &&
         (trace.complete ? trace.uses[place].unwritten == product(buffer.size)
                         : buffer.input.read_only) &&
         std::ranges::all_of(trace.state.device.memory.bytes(buffer.region), is_zero);
}

}  // namespace

void suggest_offsets(const Plan& plan, Trace& trace) {
  for (const Buffer& buffer : trace.state.buffers) {
    std::uint64_t lead = 0, reach = trace.state.device.memory.bytes(buffer.region).size();
    for (const sim::Fault& fault : trace.faults) {
      if (fault.region != buffer.region) continue;
      lead = std::max(lead, fault.lead);
      reach = std::max(reach, fault.reach);
    }
    if (buffer.input.kind != ptx::Input::buffer || buffer.input.image || lead == 0 ||
        argument_of(plan, buffer).origin == Origin::recorded || lead + reach > sim::largest_region)
      continue;
    const std::uint64_t size = buffer.input.element.size, more = ceil_div(lead, size);
    PointerValue value(argument_of(plan, buffer).value);
    const std::size_t colon =
        value.buffer.starts_with('@') ? std::string::npos : value.buffer.find(':');
    value.buffer = fmt::format("{}{}", ceil_div(reach, size) + more,
                               colon == std::string::npos ? "" : value.buffer.substr(colon));
    value.offset += more;
    for (sim::Fault& fault : trace.faults) {
      if (fault.region != buffer.region || fault.lead == 0) continue;
      fault.finding.fix += fmt::format(
          " If the host passes a pointer with an offset, {0} + {1}, say so: --arg {0}={2}.",
          buffer.input.name, value.offset, value.text());
    }
  }
}

void suggest_sizeof(const Plan& plan, Trace& trace) {
  for (sim::Fault& fault : trace.faults) {
    if (fault.finding.code != Code::out_of_bounds || !fault.region || fault.lead > 0) continue;
    const sim::Region& region = trace.state.device.memory.regions()[*fault.region];
    const auto buffer = std::ranges::find(trace.state.buffers, *fault.region, &Buffer::region);
    const auto shared = std::ranges::find(plan.kernel->shared, region.name, &ptx::Input::name);
    if (region.role == sim::Region::dynamic_shared && shared != plan.kernel->shared.end()) {
      const ptx::Element& element = shared->element;
      if (region.size == 0 || element.size == 1 ||
          (region.size != plan.options.launch.threads_per_block() &&
           !is_count_for_bytes(plan, fault, region.size, element.size)))
        continue;
      fault.finding.fix = fmt::format(
          "A sizeof is missing: the launch gives its shared memory in bytes, not elements. Make it "
          "{} * sizeof({}), which is --shared {}.",
          region.size, element.name, region.size * element.size);
    } else if (buffer != trace.state.buffers.end() && buffer->input.kind == ptx::Input::buffer &&
               argument_of(plan, *buffer).is_from_host() && !argument_of(plan, *buffer).grows &&
               is_count_for_bytes(plan, fault, region.size, buffer->input.element.size)) {
      fault.finding.fix = fmt::format(
          "A sizeof is missing: cudaMalloc takes bytes, not elements. Multiply the size of {} by "
          "sizeof({}).",
          buffer->input.name, buffer->input.element.name);
    }
  }
}

void warn_of_unset_variables(const Plan& plan, Trace& trace) {
  if (plan.real != nullptr) return;
  const sim::Program& program = *plan.program;
  for (std::size_t i = 0; i < trace.state.buffers.size(); ++i) {
    const Buffer& buffer = trace.state.buffers[i];
    const unsigned line = is_unset(plan, trace, i) ? line_using(program, trace, buffer.region) : 0;
    if (line == 0) continue;
    const ptx::Input& input = buffer.input;
    const bool is_number = input.count * input.element.components.size() == 1;
    trace.launch_findings.push_back(
        {Severity::warning, Code::unset_variable,
         fmt::format("At {}, the kernel reads {} {}, which is all zeros: the host code that would "
                     "set it does not run.",
                     program.place(line), input.read_only ? "__constant__" : "__device__",
                     input.name),
         fmt::format("Set it, as in --arg {}={}.", input.name,
                     is_number ? "1" : fmt::format("{}:ones", input.count)),
         program.file_of(line), program.lines[line].number});
  }
  std::ranges::stable_sort(trace.launch_findings, {}, &Finding::severity);
}

}  // namespace dim3viz
