#include "views/kernel/playback.h"

#include <fmt/format.h>
#include "base/numbers.h"
#include "subject/requests.h"
#include "views/kernel/kernel_captions.h"

namespace dim3viz {
namespace {

/// As the launch that touched it last has it, or else the first that has it.
std::vector<ArrayRef> buffers_at(const KernelRun& run, unsigned now) {
  std::vector<ArrayRef> refs;
  for (unsigned pass = 0; pass < run.records.size(); ++pass) {
    const auto& buffers = run.passes[pass].trace.state.buffers;
    for (unsigned i = 0; i < buffers.size(); ++i) {
      const bool touched = run.records[pass].summaries[i].touched();

      if (!touched && buffers[i].input.kind == ptx::Input::variable) continue;
      const auto known =
          std::ranges::find(refs, run.name({pass, i}), [&](ArrayRef ref) { return run.name(ref); });
      if (known == refs.end()) {
        refs.push_back({pass, i});
      } else if (pass <= now && touched) {
        *known = {pass, i};
      }
    }
  }
  return refs;
}

void replay(const KernelRun& run, const Instant& instant, std::vector<ArrayState>& states) {
  const PassRecord& record = run.records[instant.pass];
  const KernelPass& pass = run.passes[instant.pass];
  std::vector<ArrayState*> live(record.summaries.size());
  for (ArrayState& state : states) {
    if (state.ref.pass == instant.pass && state.uses == nullptr) live[state.ref.array] = &state;
  }
  if (std::ranges::count(live, nullptr) == std::ssize(live)) return;
  for (const Moment& moment : std::span(record.moments).first(instant.done)) {
    const bool now = &moment == instant.moment(run);
    for (const unsigned event : moment.accesses) {
      for_each_touch(pass.trace.timeline, event, record.arrays, [&](const ElementTouch& touch) {
        if (live[touch.array] == nullptr) return;
        ElementState& element = live[touch.array]->changes[touch.index];
        const Use use =
            use_by(*touch.access, pass.options.selected->block, touch.lane, touch.bytes);
        element.use.append(use);
        if (touch.value) element.value = touch.value;
        if (!now) return;
        if (touch.access->kind == sim::Access::load) {
          element.reader_now = use.first_reader;
        } else if (!std::exchange(element.written_now, true)) {
          live[touch.array]->written_now.push_back(touch.index);
        }
      });
    }
  }
}

}  // namespace

Track playback_track(const KernelRun& run) {
  Track track;
  for (const PassRecord& record : run.records) {
    for (const Moment& moment : record.moments) {
      ++track.last;
      if (moment.barrier) track.marks.push_back(track.last);
    }
    track.marks.push_back(++track.last);
  }
  return track;
}

Instant instant_at(const KernelRun& run, unsigned step) {
  std::size_t rest = step;
  for (unsigned pass = 0;; ++pass) {
    const std::size_t moments = run.records[pass].moments.size();
    if (rest <= moments + 1 || pass + 1 == run.records.size())
      return {pass, std::min(rest, moments), rest > moments};
    rest -= moments + 1;
  }
}

std::string instant_words(const KernelRun& run, const Instant& instant, unsigned position,
                          const Track& track) {
  const KernelPass& pass = run.passes[instant.pass];
  const Launch& launch = pass.options.launch;
  const std::string block = block_name(pass.options.selected->block, launch);
  std::string what = "before the launch";
  if (instant.whole) {
    what = pass.trace.timeline.cut_short
               ? fmt::format("the end; the last steps of {} were not recorded", block)
               : "the launch has ended";
  } else if (const Moment* moment = instant.moment(run)) {
    what = fmt::format("{} of {} {} {}", counted(moment->threads(), "thread"), block,
                       moment->barrier ? "at the barrier on" : "on",
                       line_name(*pass.program, moment->line));
    if (launch.blocks() > 1) what += "; other blocks are left out";
  }
  return fmt::format("Step {} of {}: {}", grouped(position), grouped(track.last), what);
}

ElementState ArrayState::at(const KernelRun& run, std::uint64_t index) const {
  ElementState state = uses != nullptr ? ElementState{.use = uses->at(index)} : changes.at(index);
  if (!state.value) state.value = run.array(ref).value_in(bytes, 0, index);
  return state;
}

std::vector<ArrayState> arrays_at(const KernelRun& run, const Instant& instant) {
  std::vector<ArrayState> states;
  for (const ArrayRef ref : buffers_at(run, instant.pass)) {
    const bool ended = ref.pass < instant.pass || (ref.pass == instant.pass && instant.whole);
    const PassRecord& record = run.records[ref.pass];
    // A later launch may have changed it through a pointer that was stored in memory.
    const DeviceState& state = !ended          ? record.before
                               : instant.whole ? run.passes[instant.pass].trace.state
                                               : run.records[instant.pass].before;
    states.push_back({ref, state.device.memory.bytes(run.array(ref).region),
                      ended ? &record.usage[ref.array].elements : nullptr});
  }
  const auto& arrays = run.records[instant.pass].arrays.all();
  for (unsigned i = 0; i < arrays.size(); ++i) {
    if (arrays[i].shared) states.push_back({{instant.pass, i}});
  }
  replay(run, instant, states);
  return states;
}

}  // namespace dim3viz
