#include "views/latency/latency_view.h"

#include <fmt/format.h>

#include "base/numbers.h"
#include "subject/kernel_run.h"
#include "views/latency/slot_curve.h"
#include "views/latency/warp_chart.h"
#include "views/parts/captions.h"
#include "views/parts/legend.h"

namespace dim3viz {
namespace {

/// Cycles of all warps, by state and line.
using StateTally = std::map<std::pair<WarpState, unsigned>, std::uint64_t>;

StateTally tally_states(const SmHistory& history, unsigned first, unsigned last) {
  StateTally tally;
  for (const std::vector<SmHistory::Run>& runs : history.warps) {
    unsigned start = first;
    for (const auto& [end, line, state] : runs) {
      if (end <= start || start == last) continue;
      tally[{state, line}] += std::min(end, last) - start;
      start = std::min(end, last);
    }
  }
  return tally;
}

std::string loop_summary(const LatencySettings& settings, const SmCase& sm) {
  return fmt::format("Each warp issues {}, waits {}, and issues {} of arithmetic. {}",
                     settings.loads == 1 ? "a load" : counted(settings.loads, "independent load"),
                     counted(settings.latency, "cycle"),
                     counted(Count{settings.loads} * settings.arithmetic, "instruction"),
                     sm.warps() < settings.warps
                         ? fmt::format("This GPU's SM holds only {}.", counted(sm.warps(), "warp"))
                         : "A slot is idle when no warp is ready.");
}

std::string residence_of(const SmCase& sm) {
  const unsigned blocks = sm.setup.resident_blocks;
  return fmt::format(
      "{} of {}{}.", counted(blocks, "block"), counted(sm.warps_per_block(), "warp"),
      blocks > sm.fitting_blocks ? fmt::format(", although only {} would fit", sm.fitting_blocks)
      : blocks > sm.grid_share
          ? fmt::format(", although the grid gives an SM only {}", sm.grid_share)
      : blocks == sm.fitting_blocks ? ", as many as fit"
      : blocks == sm.grid_share     ? ": the grid is too small to give an SM more"
                                    : fmt::format(", where {} would fit", sm.fitting_blocks));
}

std::string longest_wait_of(const SmCase& sm, const SmHistory& history) {
  const StateTally tally = tally_states(history, history.first, history.last);
  std::array<std::uint64_t, warp_state_count> totals{};
  for (const auto& [key, cycles] : tally) {
    if (key.first > WarpState::ready) totals.at(static_cast<std::size_t>(key.first)) += cycles;
  }
  const auto state = static_cast<WarpState>(std::ranges::max_element(totals) - totals.begin());
  if (state == WarpState::absent) return "";
  const auto worst = std::ranges::max_element(
      tally, {}, [&](const auto& each) { return each.first.first == state ? each.second : 0; });
  const unsigned line = sm.code->lines[worst->first.second].number;
  return fmt::format(
      " A stalled warp is most often {}{}.{}", words_of(state),
      line == 0 ? "" : fmt::format(", from line {}", line),
      history.memory_busy > 0.9 ? " The bandwidth is used up, so more warps cannot help." : "");
}

std::string small_print_of(const Subject& subject, const SmCase& sm, const SmHistory& history) {
  std::string text =
      fmt::format("A model of one SM of the {}, not a measurement.", gpu_of(subject.scene).name);
  if (sm.code == nullptr) return text + " Bandwidth has no limit here.";
  text +=
      fmt::format(" A load that misses L1 takes at least {}.", counted(sm.setup.latency, "cycle"));
  if (sm.program->cut_short) {
    text += fmt::format(" It stops after {} instructions a warp.",
                        grouped(BlockProgram::most_instructions));
  } else if (history.is_steady) {
    text += " The start and the end of the launch are left out.";
  }
  if (subject.run->question.code->compiled.mode() == Mode::written)
    text += " The code is not optimised.";
  if (sm.program->waits_for_copies_at_barriers) text += " Waits for TMA and mbarriers are missing.";
  return text;
}

void add_latency_heading(Page& page, const Subject& subject, const SmCase& sm,
                         const SmHistory& history) {
  const std::string title = fmt::format(
      "{}{} {} {:.0f}% of the issue slots",
      sm.code != nullptr && !page.narrow() ? subject.scene.kernel.call.name + ": " : "",
      counted(sm.warps(), "warp"), sm.warps() == 1 ? "uses" : "use", 100 * history.used);
  if (sm.code == nullptr) {
    add_heading(page, title, loop_summary(latency_of(subject.scene), sm),
                small_print_of(subject, sm, history));
    return;
  }
  add_heading(page, title, residence_of(sm) + longest_wait_of(sm, history),
              small_print_of(subject, sm, history));
  if (!subject.findings.empty() && subject.findings.front().severity == Severity::error)
    add_banner(page, subject.findings);
  if (subject.drawn != Subject::Drawn::as_asked)
    add_remark(page, "Shown: " + launch_title(subject));
}

/// It takes as many rows as its keys need.
void add_state_legend(Page& page, const SmHistory& history, CycleWindow window) {
  std::set<WarpState> shown{WarpState::issuing, WarpState::ready};
  for (const auto& [key, cycles] : tally_states(history, window.first, window.first + window.count))
    shown.insert(key.first);
  shown.erase(WarpState::absent);
  std::vector<std::pair<Colour, std::string>> keys{{idle_slot_colour, "idle slot"}};
  for (const WarpState state : shown)
    keys.emplace_back(colour_of(state, page.style()), words_of(state));

  constexpr float key_room = 42;
  const std::string note = page.bare ? "Modelled" : "";
  std::vector<decltype(keys)> rows(1);
  float length = width(note, {16, Face::bold}) + 12;
  for (auto& key : keys) {
    const float own = key_room + width(key.second, {16});
    if (length + own > page.remaining().size().x + 14) {
      rows.emplace_back();
      length = 0;
    }
    length += own;
    rows.back().push_back(std::move(key));
  }
  for (std::size_t row = rows.size(); row-- > 0;) {
    Legend legend(page, 28);
    if (row == 0 && page.bare) legend.add_title(note);
    for (const auto& [colour, label] : rows[row]) legend.add_swatch(colour, label);
  }
  page.take_bottom(6);
}

}  // namespace

Viewport draw_latency(Page& page, const Subject& subject) {
  const std::optional<SmCase> sm = sm_case_of(subject);
  const SmHistory history = sm ? run_sm(*sm->program, sm->setup) : SmHistory{};
  if (history.last == 0) {
    add_excuse(page, launch_title(subject),
               "No block of this launch ran, so there are no warps to show.");
    if (!subject.findings.empty()) add_banner(page, subject.findings);
    return fixed_viewport(page.remaining());
  }
  const LatencySettings& settings = latency_of(subject.scene);
  const unsigned cycles = history.last - history.first, count = std::min(settings.cycles, cycles);
  const bool is_kernel = sm->code != nullptr;
  const CycleWindow window{
      history.first + (is_kernel ? std::min(settings.from, cycles - count) : 0), count};

  add_latency_heading(page, subject, *sm, history);
  add_state_legend(page, history, window);
  page.line_up();
  page.take_top(8);
  const Box area = page.remaining();
  if (!page.narrow() && area.size().y >= 220) {
    add_slot_curve(page, *sm, history.used, page.take_right(230));
    page.take_right(24);
  }
  if (page.most("slot overview", is_kernel && count < cycles ? 1 : 0) > 0) {
    const Box strip = page.take_bottom(26);
    page.take_bottom(8);
    if (is_kernel) add_slot_overview(page, *sm, history, window, strip);
  }
  add_warp_chart(page, *sm, history, window, page.remaining());
  return fixed_viewport(area);
}

}  // namespace dim3viz
