#include "program/program_times.h"

#include <fmt/format.h>

#include "compile/lexer.h"

namespace dim3viz {

void name_transfers(Activity& activity, const Recording& recording) {
  std::map<std::string, std::uint32_t> added;
  for (timed::Span& span : activity.spans) {
    const bool is_copy = span.kind == timed::Span::copy;
    if ((!is_copy && span.kind != timed::Span::memset) || span.recorded >= recording.events.size())
      continue;
    const recorded::Event& event = recording.events[span.recorded];
    if (event.writes.empty() || (is_copy && event.reads.empty())) continue;
    const std::string& target = recording.buffers.at(event.writes.front().buffer).name;
    const auto [entry, fresh] = added.try_emplace(
        is_copy ? recording.buffers.at(event.reads.front().buffer).name + " to " + target
                : "memset " + target,
        static_cast<std::uint32_t>(activity.names.size()));
    if (fresh) activity.names.push_back(entry->first);
    span.name = entry->second;
  }
}

std::optional<Finding> host_clock_note(const Recording& recording) {
  if (recording.counts.launches == 0) return std::nullopt;
  for (const auto& [file, text] : recording.sources) {
    cu::Lexer lexer(text);
    while (const auto token = lexer.next()) {
      // Kernels call `clock` too, but only the host divides by CLOCKS_PER_SEC.
      if (!token->is_any({"steady_clock", "high_resolution_clock", "system_clock", "gettimeofday",
                          "clock_gettime", "timespec_get", "omp_get_wtime", "CLOCKS_PER_SEC"}))
        continue;
      return Finding{
          Severity::note,
          Code::clock,
          fmt::format("The host's clocks ({} here) measure how long the simulation takes, which "
                      "says nothing about a GPU. A slower kernel may even seem faster.",
                      token->text),
          "Time kernels and copies with cudaEventElapsedTime, which gives modelled times, or read "
          "those in this report.",
          file,
          token->line};
    }
  }
  return std::nullopt;
}

}  // namespace dim3viz
