#include "views/program/narration.h"

#include <fmt/format.h>
#include <filesystem>
#include "base/numbers.h"
#include "base/text.h"
#include "launch/call.h"
#include "views/parts/page.h"

namespace dim3viz::story {
namespace {

std::string brief(std::string_view name) { return shortened(printable(name), {1}, 18); }

std::string names_of(const Recording& recording, const std::vector<Part>& parts) {
  const std::size_t named = parts.size() > 4 ? 3 : parts.size();
  std::vector<std::string> names;
  for (const Part& part : std::span(parts).first(named))
    names.push_back(name_of(recording.buffers[part.buffer]));
  if (named < parts.size()) names.push_back(counted(parts.size() - named, "other"));
  return listed(names);
}

std::string_view whereabouts(const Buffer& buffer) {
  if (buffer.kind == Buffer::managed) return "in managed memory";
  return is_on_host(buffer) ? "on the host" : "on the device";
}

std::string call_of(const Event& event) {
  return event.call.empty() ? "The call" : brief(event.call);
}

std::string in_stream(const Event& event) {
  return event.stream == 0 ? "" : fmt::format(" in stream {}", event.stream);
}

/// "4,096 bytes", and how much of the buffer that is unless it is all.
std::string amount_of(const Buffer& buffer, const Part& part) {
  const std::uint64_t useful =
      buffer.pitch > 0 ? buffer.bytes / buffer.pitch * buffer.row_bytes : buffer.bytes;
  if (buffer.kind == Buffer::pageable || part.bytes >= useful) return counted(part.bytes, "byte");
  return fmt::format("{} of the {} of {}", grouped(part.bytes), counted(useful, "byte"),
                     name_of(buffer));
}

Narration of_allocation(const Event& event, const Buffer& buffer) {
  const std::string bytes = counted(buffer.bytes, "byte"), name = name_of(buffer);
  if (buffer.kind == Buffer::variable) {
    return {fmt::format("{} is on the device", name),
            fmt::format("This variable takes {} of device memory for the whole run.", bytes)};
  }
  if (event.call == "cudaHostRegister") {
    return {fmt::format("Pin {} on the host", name),
            fmt::format("cudaHostRegister pins {}, so the GPU can reach them directly.", bytes)};
  }
  std::string_view use = "The host holds only their address, and cannot read or write them.";
  if (buffer.kind == Buffer::array) use = "Kernels reach them through a texture or a surface.";
  if (buffer.kind == Buffer::pinned) use = "They are pinned, so the GPU can reach them directly.";
  if (buffer.kind == Buffer::managed) use = "The host and kernels use them through one pointer.";
  return {fmt::format("Allocate {} {}", name, whereabouts(buffer)),
          fmt::format("{} reserves {}. {}", call_of(event), bytes, use)};
}

Narration of_copy(const Recording& recording, const Event& event) {
  if (event.reads.empty() || event.writes.empty())
    return {"Copy", call_of(event) + " moves nothing."};
  const Buffer &from = recording.buffers[event.reads.front().buffer],
               &to = recording.buffers[event.writes.front().buffer];
  std::string timing;
  if (event.call.find("Async") != std::string::npos) {
    timing = " It takes its turn after the stream's earlier work.";
  } else if (event.call.starts_with("cudaMemcpy") && is_on_host(to)) {
    timing = " The host waits until they have arrived.";
  } else if (from.kind != Buffer::managed && to.kind != Buffer::managed) {
    timing = " The two buffers stay separate: a change to one does not reach the other.";
  }
  const bool together = whereabouts(from) == whereabouts(to);
  const bool of_source = to.kind == Buffer::pageable;
  return {fmt::format("Copy {}{}{} to {} {}", name_of(from), together ? "" : " ",
                      together ? "" : whereabouts(from), name_of(to), whereabouts(to)),
          fmt::format("{} copies {}{}.{}", call_of(event),
                      of_source ? amount_of(from, event.reads.front())
                                : amount_of(to, event.writes.front()),
                      in_stream(event), timing)};
}

Narration of_launch(const Recording& recording, const Event& event) {
  const recorded::KernelLaunch& launched = *event.launched;
  const Launch& launch = launched.launch;
  const std::string call = print_call(brief(launched.kernel), launch);
  if (!event.error.empty() && launched.instructions == 0 && event.writes.empty())
    return {call + " fails", fmt::format("Its error is {}.", brief(event.error))};
  std::vector<std::string> deeds;
  const bool in_place =
      std::ranges::equal(event.reads, event.writes, {}, &Part::buffer, &Part::buffer);
  if (!event.reads.empty() && !in_place)
    deeds.push_back("reads " + names_of(recording, event.reads));
  if (!event.writes.empty())
    deeds.push_back((in_place ? "reads and writes " : "writes ") +
                    names_of(recording, event.writes));
  return {"Launch " + call,
          fmt::format("The kernel runs as {} of {}{}.{} {}", counted(launch.blocks(), "block"),
                      counted(launch.threads_per_block(), "thread"), in_stream(event),
                      deeds.empty() ? ""
                                    : fmt::format(" It {}{}.", deeds.front(),
                                                  deeds.size() > 1 ? ", and " + deeds.back() : ""),
                      event.error.empty() ? "The host does not wait for it."
                                          : fmt::format("It ends with {}.", brief(event.error)))};
}

Narration of_event(const Recording& recording, const Event& event) {
  if (event.launched) return of_launch(recording, event);
  if (!event.error.empty())
    return {call_of(event) + " fails", fmt::format("It returns {}.", brief(event.error))};
  const Buffer* target =
      event.writes.empty() ? nullptr : &recording.buffers[event.writes.front().buffer];
  if (event.kind == Event::allocate && target != nullptr) return of_allocation(event, *target);
  if (event.kind == Event::free && target != nullptr) {
    return {"Free " + name_of(*target),
            fmt::format("{} gives back its {}.", call_of(event), counted(target->bytes, "byte"))};
  }
  if (event.kind == Event::memset && target != nullptr) {
    return {fmt::format("Fill {} {}", name_of(*target), whereabouts(*target)),
            fmt::format("{} sets {} to one value{}.", call_of(event),
                        amount_of(*target, event.writes.front()), in_stream(event))};
  }
  if (event.kind == Event::copy) return of_copy(recording, event);
  if (event.kind == Event::wait) {
    return {"The host waits for the device",
            fmt::format("{} returns once the work that it waits for{} has finished.",
                        call_of(event), in_stream(event))};
  }
  if (event.kind == Event::host_function) {
    return {"A host function runs" + in_stream(event),
            "It takes its turn after the stream's earlier work, and later work waits for it."};
  }
  if (event.kind != Event::host_access) return {call_of(event), ""};
  const std::vector<Part>& parts = target != nullptr ? event.writes : event.reads;
  return {"The host uses " + (parts.empty() ? "memory" : names_of(recording, parts)),
          "This is ordinary host code, and not a call to CUDA."};
}

std::string work_of(const recorded::Counts& counts) {
  std::vector<std::string> items;
  for (const auto& [count, one, many] : {std::tuple{counts.launches, "launch", "launches"},
                                         {counts.copies, "copy", "copies"},
                                         {counts.memsets, "memset", "memsets"}}) {
    if (count > 0) items.push_back(fmt::format("{} {}", grouped(count), count == 1 ? one : many));
  }
  return items.empty() ? "no launch or copy" : listed(items);
}

Narration of_ending(const Story& story) {
  const Recording& recording = story.recording;
  const std::string name = name_of(recording), tally = tally_of(recording);
  const std::string summary = fmt::format(
      "It made {}, with {}.{}{}", work_of(recording.counts),
      tally.empty() ? "no error or warning" : tally,
      recording.races_checked ? "" : " Races were not checked.",
      story.follows_gap(story.last) ? fmt::format(" Most steps after the first {} are left out.",
                                                  grouped(recorded::most_events))
                                    : "");
  switch (recording.ending) {
    case recorded::Ending::killed:
      return {fmt::format("{} is ended by signal {}", name, recording.exit_status - 128), summary};
    case recorded::Ending::interrupted:
      return {name + " was stopped before its end", summary};
    case recorded::Ending::refused:
      return {name + " needs something that dim3viz lacks", printable(recording.refusal)};
    default:
      return {fmt::format("{} exits with status {}", name, recording.exit_status), summary};
  }
}

}  // namespace

Narration narrate(const Story& story, unsigned step) {
  if (const Event* event = story.event(step)) return of_event(story.recording, *event);
  if (step > 0) return of_ending(story);
  if (!story.recording.has_run) {
    return {name_of(story.recording) + " has not been run",
            "Run it in the window, or open a recording that dim3viz run --record has made."};
  }
  return {name_of(story.recording) + " starts",
          "The host is the CPU, which runs main. The device is the GPU, which runs kernels. Each "
          "has memory of its own."};
}

std::pair<std::string, std::string> label_of(const Story& story, unsigned step) {
  const Event* event = story.event(step);
  if (event == nullptr) return {step == 0 ? "start" : "end", ""};
  if (event->launched) return {"launch", brief(event->launched->kernel)};
  // In the order of `Event::Kind`.
  constexpr std::array kinds{"allocate", "free",     "copy", "memset", "launch",
                             "wait",     "function", "host", "call"};
  const char* kind = kinds.at(event->kind);
  if (!event->error.empty())
    return {event->call.starts_with("cuda") ? brief(event->call.substr(4)) : kind, "fails"};
  const std::vector<Part>& parts = event->writes.empty() ? event->reads : event->writes;
  if (parts.empty()) return {kind, ""};
  return {kind, (event->kind == Event::copy ? "to " : "") +
                    name_of(story.recording.buffers[parts.front().buffer])};
}

std::string tally_of(const Recording& recording) {
  std::vector<std::string> items;
  for (const Severity severity : {Severity::error, Severity::warning}) {
    const auto count = std::ranges::count(recording.remarks, severity,
                                          [](const Remark& one) { return one.finding.severity; });
    if (count > 0) items.push_back(counted(static_cast<Count>(count), dim3viz::name_of(severity)));
  }
  return listed(items);
}

std::string size_text(std::uint64_t bytes) {
  if (bytes < 10'000 && (bytes == 0 || bytes % 1024 != 0)) return grouped(bytes) + " B";
  auto amount = static_cast<double>(bytes) / 1024;
  constexpr std::array units{"KiB", "MiB", "GiB", "TiB"};
  std::size_t unit = 0;
  for (; amount >= 999.5 && unit + 1 < units.size(); ++unit) amount /= 1024;
  return fmt::format("{:.3g} {}", amount, units.at(unit));
}

std::string name_of(const Buffer& buffer) {
  return buffer.name.empty() ? "a buffer" : brief(buffer.name);
}

std::string name_of(const Recording& recording) {
  if (recording.files.empty()) return "The program";
  return brief(std::filesystem::path(recording.files.front()).filename().string());
}

std::string printable(std::string_view line) {
  constexpr std::size_t most_bytes = 1000, tab = 4;
  if (line.starts_with("\xef\xbb\xbf")) line.remove_prefix(3);
  if (line.ends_with('\r')) line.remove_suffix(1);
  line.remove_prefix(line.rfind('\r') + 1);
  std::string text;
  for (std::size_t i = 0; i < line.size() && text.size() < most_bytes; ++i) {
    if (line.substr(i).starts_with("\x1b[")) {
      i = std::min(line.size(), line.find_first_not_of("0123456789;?", i + 2));
    } else if (line[i] == '\t') {
      text.append(tab - text.size() % tab, ' ');
    } else {
      text += static_cast<unsigned char>(line[i]) < ' ' || line[i] == '\x7f' ? ' ' : line[i];
    }
  }
  return text;
}

}  // namespace dim3viz::story
