#include "views/kernel/variable_chips.h"

#include <fmt/format.h>

namespace dim3viz {
namespace {

constexpr Font chip_font{17, Face::mono};
constexpr float chip_pitch = 28, chip_height = 24, between_chips = 5, chip_padding = 7,
                name_gap = 8;

/// A kernel's `a` that only ever points to the start of `a` tells nothing.
bool only_names_itself(const NamedVariable& variable, const ValueRange& range,
                       const ValueWriter& writer) {
  return variable.is_parameter && variable.parts.size() == 1 && range.low &&
         range.low->bits == range.high->bits &&
         writer.text(variable.parts.front(), *range.low) == variable.name;
}

}  // namespace

VariableChips::VariableChips(const ThreadVariables& variables, float width, float most_height)
    : variables_(variables), width_(width) {
  if (variables.log == nullptr || !variables.thread) return;
  measure();
  // The most are in scope just as one of them comes into it.
  for (const auto& [newest, unused] : widths_) {
    std::vector<const NamedVariable*> together;
    for (const auto& [other, length] : widths_) {
      if (other->body == newest->body && other->first_step <= newest->first_step &&
          newest->first_step < other->end_step)
        together.push_back(other);
    }
    if (!together.empty()) rows_ = std::max(rows_, arrange(together).back().row + 1);
  }
  rows_ = std::min(rows_, static_cast<unsigned>(std::max(1.0F, most_height / chip_pitch)));
}

void VariableChips::measure() {
  const VariableLog& log = *variables_.log;
  const sim::Mask lane = sim::bit(*variables_.thread % warp_size);
  std::vector<std::optional<std::vector<ValueRange>>> ranges(log.plan->variables.size());
  std::vector<bool> is_wordy(ranges.size());
  for (const VariableLog::Change& change : log.warps[*variables_.thread / warp_size].changes) {
    if ((change.lanes & lane) == 0) continue;
    auto& parts = ranges[change.variable];
    if (!parts) parts.emplace(log.plan->variables[change.variable].parts.size());
    if (change.kind >= VariableLog::Change::set) (*parts)[change.part].widen(log, change, lane);
    if (change.kind == VariableLog::Change::lost || (change.undefined & lane) != 0)
      is_wordy[change.variable] = true;
  }
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    const NamedVariable& variable = log.plan->variables[i];
    if (!ranges[i] || variable.parts.empty() ||
        only_names_itself(variable, ranges[i]->front(), variables_.writer))
      continue;
    std::size_t letters = 0;
    for (std::size_t part = 0; part < variable.parts.size(); ++part) {
      letters += (*ranges[i])[part].length(variables_.writer, variable.parts[part], 8) +
                 2 * selectors_of(variable.parts[part]).size();
    }
    const bool starts_set =
        variable.is_parameter || variable.frame_offset ||
        std::ranges::count(variable.assignments, variable.line, &ptx::Assignment::line) > 0;
    letters = std::max<std::size_t>(letters, is_wordy[i] ? 9 : (starts_set ? 1 : 7));
    widths_[&variable] =
        std::min(width_, width(variable.name + "=" + std::string(letters, '0'), chip_font) +
                             name_gap + 2 * chip_padding + 1);
  }
}

std::vector<VariableChips::Spot> VariableChips::arrange(
    const std::vector<const NamedVariable*>& variables) const {
  std::vector<Spot> spots;
  Spot next;
  for (const NamedVariable* variable : variables) {
    if (next.left + widths_.at(variable) > width_) next = {next.row + 1, 0};
    spots.push_back(next);
    next.left += widths_.at(variable) + between_chips;
  }
  return spots;
}

/// A caller's variables are not in scope in the function that it calls.
std::vector<const HeldVariable*> VariableChips::innermost() const {
  std::vector<const HeldVariable*> found;
  for (const HeldVariable& held : variables_.held) {
    const HeldVariable& last = variables_.held.back();
    if (held.depth == last.depth && held.variable->body == last.variable->body &&
        widths_.contains(held.variable))
      found.push_back(&held);
  }
  return found;
}

float VariableChips::height() const { return chip_pitch * static_cast<float>(rows_); }

std::string VariableChips::whereabouts() const {
  if (variables_.held.empty() || variables_.held.back().variable->body == 0) return "";
  return "in " + variables_.held.back().variable->function;
}

void VariableChips::add_chip(Page& page, const HeldVariable& held, const Box& box) const {
  const Style& style = page.style();
  const Colour fill = held.is_fresh() ? fresh_colour : style.background;
  const Colour ink = held.is_fresh() ? ink_on(fill) : style.ink,
               muted = held.is_fresh() ? ink : style.muted;
  page.add(Rect{.box = box, .colour = fill, .radius = 5});
  glm::vec2 pen(box.min.x + chip_padding, box.centre().y);
  const auto write = [&](const std::string& text, Colour colour) {
    page.add(placed(text, pen, anchor::left, chip_font, colour));
    pen.x += width(text, chip_font) + name_gap / 2;
  };
  write(shortened(held.variable->name, chip_font, width_ / 2), muted);
  const bool is_known = std::ranges::count(held.parts, PartValue::known, &PartValue::state) > 0;
  write(is_known ? "=" : ":", muted);
  write(fitting_text(variables_.writer, held, chip_font, box.max.x - chip_padding - pen.x),
        is_known ? ink : muted);
  add_target(page, box, variables_.target_of(held));
}

void VariableChips::add_to(Page& page, glm::vec2 corner) const {
  if (rows_ == 0) return;
  const Style& style = page.style();
  const std::vector<const HeldVariable*> shown = innermost();
  if (shown.empty()) {
    const char* why = variables_.recorded ? "It has no variables in scope."
                                          : "Its variables were not recorded this far.";
    page.add(placed(why, corner + glm::vec2(0, chip_pitch / 2), anchor::left, {16}, style.muted));
    return;
  }
  std::vector<const NamedVariable*> named(shown.size());
  std::ranges::transform(shown, named.begin(), &HeldVariable::variable);
  const std::vector<Spot> spots = arrange(named);
  // Of too many rows it shows the last, unless what has just changed is above them.
  unsigned first = std::max(spots.back().row + 1, rows_) - rows_;
  for (std::size_t i = shown.size(); i-- > 0;) {
    if (!shown[i]->is_fresh()) continue;
    first = std::min(first, spots[i].row);
    break;
  }
  std::size_t left_out = 0;
  for (std::size_t i = 0; i < shown.size(); ++i) {
    if (spots[i].row - first >= rows_) {
      ++left_out;
    } else if (!is_hidden(*shown[i], variables_.held)) {
      const glm::vec2 start =
          corner + glm::vec2(spots[i].left, chip_pitch * static_cast<float>(spots[i].row - first) +
                                                (chip_pitch - chip_height) / 2);
      add_chip(page, *shown[i], {start, start + glm::vec2(widths_.at(named[i]), chip_height)});
    }
  }
  if (left_out > 0) {
    page.add(placed(fmt::format("+{} more", left_out), corner + glm::vec2(width_, -10),
                    anchor::right, {smallest_text}, style.muted));
  }
}

}  // namespace dim3viz
