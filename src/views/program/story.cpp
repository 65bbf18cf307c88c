#include "views/program/story.h"

#include <algorithm>
#include <mutex>
#include "subject/program.h"

namespace dim3viz::story {

Story::Story(const Recording& source)
    : recording(source),
      last(static_cast<unsigned>(source.events.size()) + 1),
      touches_(source.buffers.size()),
      partners_(source.buffers.size()),
      track_{.last = source.has_run ? last : 0} {
  for (unsigned step = 1; step < last; ++step) {
    const Event& happened = source.events[step - 1];
    for (const Part& part : happened.reads)
      touches_.at(part.buffer).push_back({step, &part, false});
    for (const Part& part : happened.writes)
      touches_.at(part.buffer).push_back({step, &part, true});
    steps_at_[happened.place].push_back(step);
    if (happened.launched) track_.marks.push_back(step);
    if (happened.kind == Event::copy) pair_up(happened);
  }
  std::pair rest{Severity::note, track_.marks.empty() ? last : track_.marks.front()};
  if (source.ending != recorded::Ending::exited) rest = {Severity::warning, last};
  for (const Remark& remark : source.remarks) {
    if (remark.finding.severity != Severity::note)
      rest = std::min(rest, {remark.finding.severity, step_of(remark, source)});
  }
  track_.rest = rest.second;
}

void Story::pair_up(const Event& copy) {
  if (copy.reads.empty() || copy.writes.empty()) return;
  const std::vector<Buffer>& buffers = recording.buffers;
  unsigned host = copy.reads.front().buffer, device = copy.writes.front().buffer;
  if (!is_on_host(buffers[host])) std::swap(host, device);
  if (!is_on_host(buffers[host]) || is_open_to_host(buffers[device]) || partners_[host] ||
      partners_[device])
    return;
  partners_[host] = device;
  partners_[device] = host;
}

std::optional<unsigned> Story::next_at(const recorded::Place& place, unsigned step) const {
  const auto found = steps_at_.find(place);
  if (found == steps_at_.end()) return std::nullopt;
  const std::vector<unsigned>& steps = found->second;
  const auto after = std::ranges::upper_bound(steps, step);
  return after == steps.end() ? steps.front() : *after;
}

const Event* Story::event(unsigned step) const {
  return step > 0 && step < last ? &recording.events[step - 1] : nullptr;
}

std::span<const Touch> Story::touches(unsigned buffer, unsigned step) const {
  const std::vector<Touch>& all = touches_[buffer];
  return {all.begin(), std::ranges::upper_bound(all, step, {}, &Touch::step)};
}

std::vector<const Remark*> Story::remarks(unsigned step) const {
  std::vector<const Remark*> found;
  for (const Remark& remark : recording.remarks) {
    if (step_of(remark, recording) == step) found.push_back(&remark);
  }
  std::ranges::stable_sort(found, {}, [](const Remark* one) { return one->finding.severity; });
  return found;
}

std::optional<unsigned> Story::latest_launch(unsigned step) const {
  const auto after = std::ranges::upper_bound(track_.marks, step);
  return after == track_.marks.begin() ? std::nullopt : std::optional(*std::prev(after));
}

FieldValues Story::opening(unsigned step) const {
  return latest_launch(step) == step ? open_launch(recording, step - 1) : FieldValues();
}

bool Story::follows_gap(unsigned step) const { return step > recorded::most_events; }

unsigned step_of(const Remark& remark, const Recording& recording) {
  const auto count = static_cast<unsigned>(recording.events.size());
  return std::min(remark.event.value_or(count), count) + 1;
}

std::shared_ptr<const Story> story_of(const std::shared_ptr<const Recording>& recording) {
  static std::mutex mutex;
  static std::weak_ptr<const Recording> kept_for;
  static std::shared_ptr<const Story> kept;
  const std::scoped_lock lock(mutex);
  if (kept_for.lock() != recording) {
    kept = std::make_shared<const Story>(*recording);
    kept_for = recording;
  }
  return kept;
}

FieldValues going_to(unsigned step) { return {{"event", std::to_string(step)}}; }

}  // namespace dim3viz::story
