#include "views/program/step_strip.h"

#include <fmt/format.h>
#include "base/numbers.h"
#include "views/program/buffer_card.h"
#include "views/program/narration.h"

namespace dim3viz::story {
namespace {

constexpr float narrowest_chip = 66, widest_chip = 180, chip_gap = 4;

/// The gravest error or warning at each step that has one.
std::map<unsigned, Severity> faults_of(const Recording& recording) {
  std::map<unsigned, Severity> faults;
  for (const Remark& remark : recording.remarks) {
    const Severity severity = remark.finding.severity;
    if (severity == Severity::note) continue;
    Severity& gravest = faults.try_emplace(step_of(remark, recording), severity).first->second;
    gravest = std::min(gravest, severity);
  }
  return faults;
}

Colour alarm_of(Severity severity, const Style& style) {
  return severity == Severity::error ? style.error : style.warning;
}

void add_chip(Page& page, const Box& box, const Story& story, unsigned step, unsigned current,
              std::optional<Severity> fault) {
  const Style& style = page.style();
  const Event* event = story.event(step);
  Colour fill = style.surface, ink = style.ink;
  if (event != nullptr && event->launched)
    fill = mix(style.background, colour_of(Maker::kernel, style), 0.6F);
  if (fault) {
    fill = fault == Severity::error ? style.error_surface : style.warning_surface;
    ink = alarm_of(*fault, style);
  }
  if (step == current) {
    fill = fault ? ink : style.accent;
    ink = ink_on(fill);
  }
  page.add(Rect{.box = box, .colour = fill, .radius = 7});
  if (fault && step != current)
    page.add(Rect{.box = box.grown(-1), .colour = ink, .radius = 6, .stroke = 2});
  const auto [kind, object] = label_of(story, step);
  const bool two_lines = !object.empty() && box.size().y > 34;
  const glm::vec2 shift(0, two_lines ? 9 : 0);
  const Font font{smallest_text, Face::bold};
  const float most = box.size().x - 6;
  page.add(placed(shortened(kind, font, most), box.centre() - shift, anchor::centre, font, ink));
  if (two_lines)
    page.add(placed(shortened(object, {smallest_text}, most), box.centre() + shift, anchor::centre,
                    {smallest_text}, ink));
}

void add_bar(Page& page, const Box& strip, unsigned step, unsigned last,
             const std::map<unsigned, Severity>& faults) {
  const Style& style = page.style();
  const float left = strip.min.x + 7, length = strip.size().x - 14, y = strip.max.y - 6;
  const auto x_of = [&](unsigned at) {
    return left + length * static_cast<float>(at) / static_cast<float>(last);
  };
  page.add(Path{{{left, y}, {left + length, y}}, style.surface, 6});
  page.add(Path{{{left, y}, {x_of(step), y}}, style.accent, 6});
  for (float taken = 0; const auto& [at, severity] : faults) {
    if (x_of(at) < taken) continue;
    taken = x_of(at) + 4;
    page.add(Path{{{x_of(at), y - 6}, {x_of(at), y + 6}}, alarm_of(severity, style), 3});
  }
  const glm::vec2 knob(x_of(step), y);
  page.add(Rect{.box = Box{knob, knob}.grown(7), .colour = style.accent, .radius = 7});
  page.add_link({Box{{left, y}, {left + length, y}}.grown(9),
                 [left, length, last](glm::vec2 point) {
                   const auto at = static_cast<unsigned>(
                       std::lround(std::clamp((point.x - left) / length, 0.0F, 1.0F) *
                                   static_cast<double>(last)));
                   return Link::Target{"Step " + grouped(at), going_to(at)};
                 },
                 true});
}

}  // namespace

void add_step_strip(Page& page, const Story& story, unsigned step) {
  const std::map<unsigned, Severity> faults = faults_of(story.recording);
  const float across = page.remaining().size().x + chip_gap;
  const unsigned all = story.last + 1;
  const bool whole = across / static_cast<float>(all) >= narrowest_chip;
  const unsigned count =
      whole ? all : std::max(1U, static_cast<unsigned>(across / (narrowest_chip + 16)));
  const bool low = page.remaining().size().y < 400;
  if (!whole) add_bar(page, page.take_bottom(19), step, story.last, faults);
  const Box strip = page.take_bottom(low ? 26 : 42);
  const float pitch = std::min(widest_chip, across / static_cast<float>(count));
  // They turn a page at a time, so that a chip does not move away from under the mouse.
  const unsigned first = std::min(step / count * count, all - count);
  for (unsigned at = first; at < first + count; ++at) {
    const float left = strip.min.x + pitch * static_cast<float>(at - first);
    const Box box{{left, strip.min.y}, {left + pitch - chip_gap, strip.max.y}};
    const auto fault = faults.find(at);
    add_chip(page, box, story, at, step,
             fault == faults.end() ? std::nullopt : std::optional(fault->second));
    Link::Target target{fmt::format("Step {}: {}", grouped(at), narrate(story, at).headline),
                        going_to(at)};
    if (FieldValues changes = at == step ? story.opening(at) : FieldValues(); !changes.empty())
      target = {"Click to open this launch in the kernel view.", std::move(changes)};
    page.add_link({box, [target = std::move(target)](glm::vec2) { return target; }});
  }
}

float add_verdict(Page& page, const Box& row, const Story& story, unsigned step) {
  const std::map<unsigned, Severity> faults = faults_of(story.recording);
  if (faults.empty()) return 0;
  const Severity gravest =
      std::ranges::min_element(faults, {}, [](const auto& fault) { return fault.second; })->second;
  const std::string text = tally_of(story.recording);
  const Font font{15, Face::bold};
  const Box pill{{row.max.x - width(text, font) - 20, row.centre().y - 12},
                 {row.max.x, row.centre().y + 12}};
  const Colour colour = alarm_of(gravest, page.style());
  page.add(Rect{.box = pill, .colour = colour, .radius = 12});
  page.add(placed(text, pill.centre(), anchor::centre, font, ink_on(colour)));
  const auto after = faults.upper_bound(step);
  const unsigned next = (after == faults.end() ? faults.begin() : after)->first;
  page.add_link({pill, [next](glm::vec2) {
                   return Link::Target{"Go to the finding at step " + grouped(next),
                                       going_to(next)};
                 }});
  return pill.size().x;
}

}  // namespace dim3viz::story
