#include "views/kernel/variables_now.h"

#include <fmt/format.h>
#include <ranges>
#include "launch/notation.h"
#include "views/kernel/kernel_captions.h"

namespace dim3viz {
namespace {

bool names_a_variable(const sim::Program& program, std::string_view name) {
  return std::ranges::any_of(program.routines, [&](const sim::Routine& routine) {
    return routine.function != nullptr && std::ranges::count(routine.function->named->variables,
                                                             name, &ptx::SourceVariable::name) > 0;
  });
}

}  // namespace

void add_target(Page& page, const Box& box, Link::Target target) {
  page.add_link({box, [target = std::move(target)](glm::vec2) { return target; }});
}

WarpVariables variables_at(const VariableLog& log, const PassRecord& record, const Instant& instant,
                           unsigned warp) {
  if (instant.whole) return {log, warp, VariableLog::the_end, VariableLog::the_end};
  const auto stretches = [&](std::size_t done) {
    return done == 0 ? 0 : record.moments[done - 1].stretches[warp];
  };
  return {log, warp, stretches(instant.done),
          stretches(std::max<std::size_t>(instant.done, 1) - 1)};
}

double ValueRange::level(const ptx::Part& part, const PartValue& value) {
  return number_of(part, value).value_or(static_cast<double>(value.bits));
}

void ValueRange::widen(const VariableLog& log, const VariableLog::Change& change, sim::Mask lanes) {
  if (change.kind != VariableLog::Change::set && change.kind != VariableLog::Change::restated)
    return;
  const ptx::Part& part = log.plan->variables[change.variable].parts[change.part];
  for (const unsigned lane : sim::Lanes{lanes & change.lanes & ~change.undefined}) {
    const PartValue value{.state = PartValue::known, .bits = log.value(change, lane)};
    const double number = level(part, value);
    has_fractions |= number != std::trunc(number) || std::isinf(number);
    if (!std::isfinite(number)) continue;
    if (!low || number < level(part, *low)) low = value;
    if (!high || number > level(part, *high)) high = value;
    if (change.uniform) break;
  }
}

std::size_t ValueRange::length(const ValueWriter& writer, const ptx::Part& part,
                               std::size_t fraction) const {
  std::size_t most = has_fractions ? fraction : 1;
  for (const auto& end : {low, high}) {
    if (end && !(has_fractions && std::abs(level(part, *end)) < 1e4))
      most = std::max(most, writer.text(part, *end).size());
  }
  return most;
}

std::string fitting_text(const ValueWriter& writer, const HeldVariable& held, Font font,
                         float most) {
  std::string text = writer.text(held);
  if (width(text, font) <= most) return text;
  if (std::ranges::count(held.parts, PartValue::known, &PartValue::state) == 0) return "?";
  const ptx::Part& first = held.variable->parts.front();
  const auto number = number_of(first, held.parts.front());
  const std::string rounded =
      number && first.path.empty() && first.type.is_float() ? number_text(*number, font, most) : "";
  return rounded.empty() ? shortened(text, font, most) : rounded;
}

ThreadVariables::ThreadVariables(const Subject& subject, const Instant& instant)
    : pass(subject.run->passes[instant.pass]),
      writer{*pass.program, pass.trace.state, true},
      log(variable_log(pass.trace)),
      subject_(subject),
      has_ended_(instant.whole) {
  const auto& selected = subject.selected;
  if (!selected || !contains(pass.options.launch, *selected)) return;
  thread = id_in_block(pass.options.launch, *selected);
  if (log == nullptr || selected->block != pass.options.selected->block) return;
  const WarpVariables warp =
      variables_at(*log, subject.run->records[instant.pass], instant, *thread / warp_size);
  recorded = warp.recorded();
  held = warp.of(*thread % warp_size);
}

Link::Target ThreadVariables::clickable(const std::string& name, const std::string& hint) const {
  const bool is_shown = subject_.scene.kernel.variable == name;
  return {hint + (is_shown ? "\nClick to go back to the arrays."
                           : "\nClick to see it in every thread of the block."),
          {{"variable", is_shown ? "none" : name}}};
}

Link::Target ThreadVariables::target_of(const HeldVariable& variable) const {
  const std::string& name = variable.variable->name;
  const auto all_are = [&](PartValue::State state) {
    return std::ranges::count(variable.parts, state, &PartValue::state) ==
           std::ssize(variable.parts);
  };
  std::string hint;
  if (variable.parts.empty()) {
    return {fmt::format("{} is not followed. Only variables of 1 to {} numbers are.", name,
                        ptx::most_parts)};
  }
  if (all_are(PartValue::unset)) {
    hint = name + " has not been set.";
  } else if (all_are(PartValue::lost)) {
    hint = fmt::format("The compiler has not recorded the value that line {} gives {}.",
                       variable.line, name);
  } else if (all_are(PartValue::undefined)) {
    hint = fmt::format("{} is undefined, since line {} took it from a value that was never set.",
                       name, variable.line);
  } else {
    hint = fmt::format("{} = {}\nSet on line {}.", name,
                       ValueWriter{writer.program, writer.state}.text(variable), variable.line);
  }
  return clickable(name, hint);
}

std::optional<Link::Target> ThreadVariables::built_in(std::string_view name) const {
  const Launch& launch = pass.options.launch;
  std::optional<Dim3> value;
  if (name == "blockDim") value = launch.block;
  if (name == "gridDim") value = launch.grid;
  if (name == "threadIdx" && thread) value = subject_.selected->thread;
  if (name == "blockIdx" && thread) value = subject_.selected->block;
  if (!value) return std::nullopt;
  return Link::Target{
      fmt::format("{} = {{x = {}, y = {}, z = {}}}", name, value->x, value->y, value->z)};
}

std::optional<Link::Target> ThreadVariables::target_of(std::string_view name,
                                                       ptx::SourceLine line) const {
  const NamedVariable* meant = log != nullptr ? log->plan->find(name, line) : nullptr;
  if (meant == nullptr && (log != nullptr || !names_a_variable(*pass.program, name)))
    return built_in(name);
  const std::string own(name);
  if (!thread || meant == nullptr)
    return clickable(own, fmt::format("Select a thread to see its {}.", name));
  // Each call that was inlined has its own copy of a variable.
  for (const HeldVariable& each : held | std::views::reverse) {
    if (each.variable->name == name && each.variable->line == meant->line &&
        each.variable->file == meant->file)
      return target_of(each);
  }
  return clickable(own, own + (!recorded    ? " was not recorded this far."
                               : has_ended_ ? " is no longer in scope. Go back on the timeline."
                                            : " is not in scope at this step."));
}

}  // namespace dim3viz
