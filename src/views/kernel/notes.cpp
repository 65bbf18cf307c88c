#include "views/kernel/notes.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ranges>
#include "base/numbers.h"
#include "base/text.h"
#include "subject/requests.h"
#include "subject/written_variables.h"
#include "views/kernel/kernel_captions.h"
#include "views/parts/paragraph.h"

namespace dim3viz {
namespace {

constexpr float note_size = 16;

const char* verb(sim::Access::Kind kind) {
  return std::array{"reads", "writes", "updates"}.at(kind);
}

Note element_note(const KernelRun& run, const ChosenElement& chosen) {
  const TracedArray& array = run.array(chosen.ref);
  const KernelPass& pass = run.passes[chosen.ref.pass];
  Note note{element_name(run.name(chosen.ref), array.size, chosen.index)};
  if (const auto value = array.shared
                             ? std::nullopt
                             : array.value_in(run.final_bytes(chosen.ref), 0, chosen.index))
    note.lead += fmt::format(" ends as {:.7g}", *value);

  const auto& visits = run.records[chosen.ref.pass].usage[chosen.ref.array].visits;
  std::map<std::pair<unsigned, sim::Access::Kind>, std::vector<Thread>> groups;
  for (const Visit& visit : visits) {
    auto& threads = groups[{visit.site.line, visit.kind}];
    if (threads.empty() || threads.back() != visit.site.thread)
      threads.push_back(visit.site.thread);
  }
  for (auto& [key, threads] : groups) {
    const Launch& launch = pass.options.launch;
    std::ranges::sort(threads, {}, [&](const Thread& thread) { return global_id(launch, thread); });
    threads.erase(std::ranges::unique(threads).begin(), threads.end());
    const std::string who = describe(threads.front(), launch),
                      line = line_name(*pass.program, key.first);
    const char* done = std::array{"read", "written", "updated"}.at(key.second);
    if (threads.size() > 3) {
      note.lines.push_back(fmt::format("{}: {} by {}{} threads, from {}", line, done,
                                       visits.size() == Usage::most_visits ? "at least " : "",
                                       grouped(threads.size()), who));
      continue;
    }
    for (const Thread& thread : threads)
      note.lines.push_back(fmt::format("{}: {} by {}", line, done, describe(thread, launch)));
  }
  if (groups.empty())
    note.lines.emplace_back(pass.trace.complete ? "No thread touches it."
                                                : "No thread that ran touches it.");
  return note;
}

/// The kinds of access that the selected thread ever makes, counted line by line.
std::size_t kinds_of_touch(const KernelPass& pass, const Thread& thread) {
  if (!contains(pass.options.launch, thread)) return 0;
  const unsigned own = id_in_block(pass.options.launch, thread);
  std::set<std::pair<unsigned, sim::Access::Kind>> kinds;
  for (const BlockTimeline::Event& event : pass.trace.timeline.events) {
    const auto* access = std::get_if<sim::Access>(&event);
    if (access != nullptr && access->warp == own / warp_size &&
        sim::has(access->lanes, own % warp_size))
      kinds.emplace(access->line, access->kind);
  }
  return kinds.size();
}

void add_touches(Note& note, const Subject& subject, const Instant& instant,
                 const std::vector<OwnTouch>& touches) {
  constexpr std::size_t most_names = 12;
  const KernelRun& run = *subject.run;
  const KernelPass& pass = run.passes[instant.pass];
  using Key = std::pair<ptx::SourceLine, sim::Access::Kind>;
  std::map<Key, std::pair<unsigned, std::vector<std::string>>> groups;
  const auto key_of = [&](const OwnTouch& touch) {
    return Key{pass.program->lines[touch.line], touch.kind};
  };
  for (const OwnTouch& touch : touches) {
    auto& [line, names] = groups[key_of(touch)];
    line = touch.line;
    if (names.size() == most_names) continue;
    const std::string name =
        element_name(run.name(touch.ref), run.array(touch.ref).size, touch.index);
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  note.most_lines = note.lines.size() + kinds_of_touch(pass, *subject.selected);
  for (const auto& [key, group] : groups) {
    if (!instant.whole && key == key_of(touches.back())) note.latest = note.lines.size();
    note.lines.push_back(fmt::format("{} {} {}{}", line_name(*pass.program, group.first),
                                     verb(key.second), fmt::join(group.second, ", "),
                                     group.second.size() == most_names ? ", …" : ""));
  }
  if (groups.empty()) note.lines.emplace_back("It has touched no buffer and no shared memory.");
}

Note thread_note(const Subject& subject, float width) {
  Note note{.lead = describe(*subject.selected, subject.launch), .is_of_thread = true};
  note.lead[0] = 'T';
  const std::string why = why_no_variables(subject.code->compiled, subject.code->replay != nullptr);
  if (!why.empty()) note.lines = wrapped(why, {smallest_text}, width - 2 * note_padding.x);
  return note;
}

Note printed_note(const sim::Printed& printed) {
  constexpr std::size_t most_lines = 40;
  const std::string_view text = trimmed(printed.text);
  Note note{fmt::format("Printed: {}{}", counted(std::ranges::count(text, '\n') + 1, "line"),
                        printed.cut_short ? ", and more that was lost" : "")};
  for (const auto line : std::views::split(text, '\n') | std::views::take(most_lines))
    note.lines.push_back(
        parse_sentence(std::string_view(line.begin(), line.end()).substr(0, 200), 1000));
  return note;
}

}  // namespace

std::optional<ChosenElement> chosen_element(const Subject& subject) {
  const auto& element = subject.scene.element;
  if (!element) return std::nullopt;
  const ArrayRef ref = subject.run->find_array(subject.scene.kernel.buffer);
  const Size3 size = subject.run->array(ref).size;
  if (!all(lessThan(*element, size))) return std::nullopt;
  return ChosenElement{ref, row_major(*element, size)};
}

std::vector<OwnTouch> own_touches(const Subject& subject, const Instant& instant) {
  const KernelPass& pass = subject.run->passes[instant.pass];
  const PassRecord& record = subject.run->records[instant.pass];
  if (!subject.selected || !contains(pass.options.launch, *subject.selected)) return {};
  const unsigned own = id_in_block(pass.options.launch, *subject.selected);
  std::vector<OwnTouch> touches;
  for (const Moment& moment : std::span(record.moments).first(instant.done)) {
    if (!sim::has(moment.lanes[own / warp_size], own % warp_size)) continue;
    for (const unsigned event : moment.accesses) {
      if (std::get<sim::Access>(pass.trace.timeline.events[event]).warp != own / warp_size)
        continue;
      for_each_touch(pass.trace.timeline, event, record.arrays, [&](const ElementTouch& touch) {
        if (touch.thread() == own)
          touches.push_back(
              {{instant.pass, touch.array}, touch.index, touch.access->kind, touch.access->line});
      });
    }
  }
  return touches;
}

std::vector<Note> notes_of(const Subject& subject, const Instant& instant,
                           const std::vector<OwnTouch>& touches, float width) {
  const KernelPass& pass = subject.run->passes[instant.pass];
  std::vector<Note> notes;
  const auto chosen = chosen_element(subject);
  if (chosen) notes.push_back(element_note(*subject.run, *chosen));
  if (subject.selected) notes.push_back(thread_note(subject, width));
  if (subject.selected && !chosen && subject.scene.kernel.variable.empty())
    add_touches(notes.back(), subject, instant, touches);
  if (!pass.trace.printed.text.empty()) notes.push_back(printed_note(pass.trace.printed));
  for (const Finding& finding : subject.code->compiled.findings) {
    if (finding.severity == Severity::note)
      notes.push_back(
          {"About the source", wrapped(finding.cause, {note_size}, width - 2 * note_padding.x)});
  }
  for (const Finding& finding : pass.trace.launch_findings) {
    if (finding.code == Code::unknown_launch)
      notes.push_back(
          {"About the launch", wrapped(finding.cause, {note_size}, width - 2 * note_padding.x)});
  }
  return notes;
}

float note_height(const Note& note, float most) {
  const float lines = std::min(static_cast<float>(std::max(note.lines.size(), note.most_lines) + 1),
                               std::floor((most - note.gap - 2 * note_padding.y) / note_pitch));
  return lines < (note.gap > 0 ? 1.0F : 2.0F) ? 0
                                              : lines * note_pitch + note.gap + 2 * note_padding.y;
}

void add_note(Page& page, const Note& note, const Box& box) {
  const Style& style = page.style();
  page.add(Rect{.box = box, .colour = style.surface, .radius = 8});
  glm::vec2 pen = box.min + note_padding + glm::vec2(0, note_pitch / 2);
  const auto write = [&](const std::string& text, Face face, float most) {
    const Font font = fitted(text, {note_size, face}, most);
    page.add(placed(shortened(text, font, most), pen, anchor::left, font, style.ink));
    pen.y += note_pitch;
  };
  const float most = box.size().x - 2 * note_padding.x;
  write(note.lead, Face::bold, most - (note.gap > 0 ? 64.0F : 0.0F));
  pen.y += note.gap;
  const auto room = static_cast<std::size_t>(
      std::lround((box.size().y - note.gap - 2 * note_padding.y) / note_pitch) - 1);
  const std::size_t count = std::min(room, note.lines.size()),
                    first = std::max(note.latest + 1, count) - count;
  for (std::size_t i = first; i < first + count; ++i) {
    const bool is_cut = i + 1 == first + count && count < note.lines.size();
    const std::string more = is_cut ? fmt::format("+{} more", note.lines.size() - count) : "";
    if (is_cut)
      page.add(placed(more, pen + glm::vec2(most, 0), anchor::right, {smallest_text}, style.muted));
    write(note.lines[i], Face::regular, most - (is_cut ? width(more, {smallest_text}) + 10 : 0));
  }
}

}  // namespace dim3viz
