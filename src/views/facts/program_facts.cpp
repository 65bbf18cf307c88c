// Facts about a whole program, and about the step that the program view shows.

#include "base/numbers.h"
#include "views/facts/facts.h"
#include "views/program/narration.h"
#include "views/program/program_view.h"

namespace dim3viz {
namespace {

template <class Function>
Fact of_program(std::string_view name, Function function) {
  return plain_fact(name, [=](const Subject& s) -> Answer {
    return s.recording && s.recording->has_run ? Answer(function(*s.recording)) : std::nullopt;
  });
}

template <class Function>
Fact of_step(std::string_view name, Function function) {
  return plain_fact(name, [=](const Subject& s) -> Answer {
    if (!needs_of(s.scene).recording) return std::nullopt;
    const unsigned step = program_track(s).position(s.scene);
    if (step == 0 || step > s.recording->events.size()) return std::nullopt;
    return function(s.recording->events[step - 1]);
  });
}

Fact of_launched(std::string_view name, Count (*count)(const Launch&)) {
  return of_step(name, [=](const recorded::Event& event) {
    return event.launched ? Answer(grouped(count(event.launched->launch))) : std::nullopt;
  });
}

Answer bytes_of_buffer(const Subject& subject, std::string_view name) {
  if (!subject.recording) return std::nullopt;
  const auto& buffers = subject.recording->buffers;
  const auto found = std::ranges::find(buffers, name, &recorded::Buffer::name);
  return found == buffers.end() ? std::nullopt : Answer(grouped(found->bytes));
}

}  // namespace

std::vector<Fact> program_facts() {
  using recorded::Event;
  return {
      of_program("launches", [](const Recording& r) { return grouped(r.counts.launches); }),
      of_program("copies", [](const Recording& r) { return grouped(r.counts.copies); }),
      of_program("output",
                 [](const Recording& r) {
                   const std::string_view output = r.output;
                   return story::printable(output.substr(0, output.find('\n')));
                 }),
      {"bytes", bytes_of_buffer},
      of_step("copied",
              [](const Event& event) {
                const bool copies = event.kind == Event::copy && !event.writes.empty();
                return copies ? Answer(grouped(event.writes.front().bytes)) : std::nullopt;
              }),
      of_step("call-error",
              [](const Event& event) { return event.error.empty() ? "cudaSuccess" : event.error; }),
      of_launched("launched-blocks", [](const Launch& launch) -> Count { return launch.blocks(); }),
      of_launched("launched-block-size",
                  [](const Launch& launch) -> Count { return launch.threads_per_block(); }),
  };
}

}  // namespace dim3viz
