#include "runtime/log.h"

#include <fmt/format.h>

namespace dim3viz::runtime {

bool Log::report(Finding finding, const std::string& detail) {
  const auto [entry, fresh] = known_.try_emplace({finding.code, finding.file, finding.line, detail},
                                                 static_cast<unsigned>(remarks_.size()));
  if (fresh) {
    waiting_.insert(entry->second);
    remarks_.push_back({std::move(finding)});
  } else {
    ++remarks_[entry->second].count;
    recounted_.insert(entry->second);
  }
  return fresh;
}

void Log::report_late(Finding finding, std::optional<unsigned> event) {
  write_waiting(std::nullopt);
  report(std::move(finding));
  write_waiting(event);
}

void Log::write_waiting(std::optional<unsigned> event) {
  for (const unsigned number : std::exchange(waiting_, {})) {
    remarks_[number].event = event;
    journal.set(number, remarks_[number]);
  }
}

std::optional<unsigned> Log::add(const recorded::Event& event, bool essential) {
  using recorded::Event;
  const bool kept = essential || is_listing() || has_new_finding();
  std::uint64_t* count = event.kind == Event::launch   ? &counts_.launches
                         : event.kind == Event::copy   ? &counts_.copies
                         : event.kind == Event::memset ? &counts_.memsets
                                                       : nullptr;
  if (count != nullptr && event.error.empty() && (++*count % 1024 == 0 || kept))
    journal.set(counts_);
  if (!kept) return std::nullopt;
  journal.add(event);
  write_waiting(events_);
  return events_++;
}

void Log::flush() {
  write_waiting(std::nullopt);
  for (const unsigned number : std::exchange(recounted_, {})) journal.set(number, remarks_[number]);
  journal.set(counts_);
  journal.flush();
}

recorded::Event event_at(recorded::Event::Kind kind, const Site& site, unsigned stream) {
  return {kind, site.call, site.place, stream};
}

Finding::Related related(const recorded::Place& place, std::string what) {
  return {place.file, place.line, std::move(what)};
}

std::string short_name(const recorded::Place& place) {
  if (place.line == 0) return "an unknown line";
  return fmt::format("{}:{}", std::filesystem::path(place.file).filename().string(), place.line);
}

std::string name_of(const recorded::Place& place, const recorded::Place& from) {
  return place.line != 0 && place.file == from.file ? fmt::format("line {}", place.line)
                                                    : short_name(place);
}

}  // namespace dim3viz::runtime
