// One variable in every thread of the followed block, at a step of the timeline.

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ranges>
#include "subject/written_variables.h"
#include "views/kernel/kernel_captions.h"
#include "views/kernel/source_column.h"
#include "views/kernel/variable_cells.h"
#include "views/kernel/variables_now.h"
#include "views/parts/legend.h"

namespace dim3viz {
namespace {

/// `f.x` as `f` and `.x`.
struct WantedVariable {
  explicit WantedVariable(std::string_view text)
      : name(text.substr(0, text.find_first_of(".["))), path(text.substr(name.size())) {}

  /// Its parts that the path names.
  std::vector<std::size_t> parts_of(const NamedVariable& variable) const {
    std::vector<std::size_t> parts;
    for (std::size_t i = 0; variable.name == name && i < variable.parts.size(); ++i) {
      if (path.empty() || variable.parts[i].path == path) parts.push_back(i);
    }
    return parts;
  }

  std::string name, path;
};

std::string why_not_shown(const Subject& subject, const VariableLog* log,
                          const WantedVariable& wanted) {
  if (std::string why = why_no_variables(subject.code->compiled, subject.code->replay != nullptr);
      !why.empty())
    return why;
  if (log == nullptr) return "The selected block did not run, so its variables are not known.";
  std::set<std::string> names;
  for (const NamedVariable& variable : log->plan->variables) {
    if (!wanted.parts_of(variable).empty()) return "";
    if (!variable.parts.empty() && names.size() < 40)
      names.insert(variable.name + (variable.name == wanted.name ? variable.parts[0].path : ""));
  }
  return fmt::format("This kernel has no variable \"{}{}\" that can be shown. {}", wanted.name,
                     wanted.path,
                     names.empty() ? "It has none at all."
                                   : fmt::format("Choose one of {}.", fmt::join(names, ", ")));
}

/// Takes the colours and the room for text from the whole timeline, so that they hold still.
class VariableScale {
 public:
  VariableScale(const VariableLog& log, const WantedVariable& wanted, const ValueWriter& writer) {
    const std::vector<NamedVariable>& all = log.plan->variables;
    std::vector<std::vector<ValueRange>> ranges(all.size());
    for (std::size_t i = 0; i < all.size(); ++i)
      ranges[i].resize(wanted.parts_of(all[i]).empty() ? 0 : all[i].parts.size());
    for (const VariableLog::Warp& warp : log.warps) {
      for (const VariableLog::Change& change : warp.changes) {
        if (!ranges[change.variable].empty())
          ranges[change.variable][change.part].widen(log, change, sim::all_lanes);
      }
    }
    for (std::size_t i = 0; i < all.size(); ++i) {
      const std::vector<std::size_t> parts = wanted.parts_of(all[i]);
      std::size_t own = 0;
      for (const std::size_t part : parts)
        own += ranges[i][part].length(writer, all[i].parts[part], 6) + (parts.size() > 1 ? 2 : 0);
      letters = std::max(letters, std::min<std::size_t>(own, 24));
      if (parts.size() == 1) take(writer, all[i].parts[parts[0]], ranges[i][parts[0]]);
    }
  }

  Colour colour(const ptx::Part& part, const PartValue& value) const {
    const double fraction = (ValueRange::level(part, value) - low_) / (high_ - low_);
    return ramp_of(ColourMap::viridis)
        .at(std::isnan(fraction) ? 0.5F : static_cast<float>(fraction));
  }

  void add_key(Legend& legend, const std::string& name) const {
    if (low_ < high_)
      legend.add_ramp(shortened(name, {16}, 160), ramp_of(ColourMap::viridis), least_, most_);
  }

  std::size_t letters = 1;

 private:
  void take(const ValueWriter& writer, const ptx::Part& part, const ValueRange& range) {
    if (!range.low) return;
    if (const double low = ValueRange::level(part, *range.low); low < low_) {
      low_ = low;
      least_ = writer.text(part, *range.low);
    }
    if (const double high = ValueRange::level(part, *range.high); high > high_) {
      high_ = high;
      most_ = writer.text(part, *range.high);
    }
  }

  double low_ = HUGE_VAL, high_ = -HUGE_VAL;
  std::string least_, most_;
};

/// Of variables with one name, a thread shows the innermost.
ThreadCell cell_of(const std::vector<HeldVariable>& all, const WantedVariable& wanted,
                   const ValueWriter& writer, const VariableScale& scale) {
  for (const HeldVariable& held : all | std::views::reverse) {
    if (held.variable->name != wanted.name) continue;
    const std::vector<std::size_t> parts = wanted.parts_of(*held.variable);
    if (parts.empty()) break;
    if (parts.size() > 1) {
      const bool is_known = std::ranges::count(held.parts, PartValue::known, &PartValue::state) > 0;
      return {.text = writer.text(held), .has_value = is_known, .is_fresh = held.is_fresh()};
    }
    const ptx::Part& part = held.variable->parts[parts[0]];
    const PartValue& value = held.parts[parts[0]];
    ThreadCell cell{.text = writer.text(part, value),
                    .has_value = value.state == PartValue::known,
                    .is_fresh = value.is_fresh};
    if (cell.has_value) cell.colour = scale.colour(part, value);
    if (part.type.is_float()) cell.number = number_of(part, value);
    return cell;
  }
  return {};
}

void add_variable_title(Page& page, const std::string& name, const std::string& rest) {
  const Style& style = page.style();
  const Box strip = page.take_top(30);
  const float y = strip.min.y + 11;
  float room = strip.size().x;
  if (!page.bare) {
    const std::string back = "Arrays";
    const Box button{{strip.max.x - width(back, {15}) - 20, y - 11}, {strip.max.x, y + 11}};
    page.add(Rect{.box = button, .colour = style.surface, .radius = 8});
    page.add(placed(back, button.centre(), anchor::centre, {15}, style.accent));
    add_target(page, button, {"Click to go back to the arrays.", {{"variable", "none"}}});
    room -= button.size().x + 10;
  }
  const Font font{20, Face::bold};
  const std::string title = shortened(name, font, room / 2);
  const float used = width(title, font) + 8;
  page.add(placed(title, {strip.min.x, y}, anchor::left, font, style.ink));
  page.add(placed(shortened(rest, {16}, room - used), {strip.min.x + used, y + 1.4F}, anchor::left,
                  {16}, style.muted));
}

}  // namespace

void add_variable(Page& page, const Subject& subject) {
  const KernelRun& run = *subject.run;
  const Track track = playback_track(run);
  const unsigned position = track.position(subject.scene);
  const Instant instant = instant_at(run, position);
  const KernelPass& pass = run.passes[instant.pass];
  const Launch& launch = pass.options.launch;
  const std::string& name = subject.scene.kernel.variable;
  add_kernel_heading(page, subject, instant.pass, "One variable in every thread");
  add_track(page, track, position, instant_words(run, instant, position, track));
  Legend legend(page, 32);
  add_source_column(page, subject, instant, own_touches(subject, instant));
  add_variable_title(page, name,
                     "in each thread of " + block_name(pass.options.selected->block, launch));

  const WantedVariable wanted(name);
  const VariableLog* log = variable_log(pass.trace);
  if (const std::string why = why_not_shown(subject, log, wanted); !why.empty())
    return add_apology(page, why);
  const ValueWriter writer{*pass.program, pass.trace.state, true};
  const VariableScale scale(*log, wanted, writer);
  ThreadCells cells{name, launch, pass.options.selected->block, scale.letters};
  bool recorded = true;
  for (unsigned warp = 0; warp < log->warps.size(); ++warp) {
    const WarpVariables variables = variables_at(*log, run.records[instant.pass], instant, warp);
    recorded &= variables.recorded();
    for (unsigned lane = 0; lane < warp_size && cells.all.size() < launch.threads_per_block();
         ++lane)
      cells.all.push_back(variables.recorded() ? cell_of(variables.of(lane), wanted, writer, scale)
                                               : ThreadCell{.text = "not recorded"});
  }
  if (subject.selected && contains(launch, *subject.selected))
    cells.selected = id_in_block(launch, *subject.selected);
  add_thread_cells(page, cells);

  scale.add_key(legend, name);
  legend.add_swatch(page.style().surface, recorded ? "no value" : "no value, or not recorded");
  legend.add_swatch(fresh_colour, "just set");
  if (instant.whole && std::ranges::none_of(cells.all, &ThreadCell::has_value))
    legend.add_warning("It is out of scope at the end. Go back on the timeline.");
}

}  // namespace dim3viz
