#include "app/window/finding_place.h"

#include "subject/comparison.h"
#include "subject/requests.h"
#include "subject/verdict.h"

namespace dim3viz {
namespace {

struct PassFault {
  unsigned pass = 0;
  const sim::Fault* fault = nullptr;
};

/// A child grid's threads are in no figure, so its faults are left out.
PassFault fault_behind(const Finding& finding, const KernelRun& run) {
  for (unsigned pass = 0; pass < run.records.size(); ++pass) {
    for (const KernelFinding& each : findings_of(run.passes[pass], run.question.code->compiled)) {
      if (each.fault != nullptr && each.fault->site.grid == 0 &&
          each.finding.cause == finding.cause)
        return {pass, each.fault};
    }
  }
  return {};
}

FindingPlace place_of_fault(const sim::Fault& fault, unsigned pass, const KernelRun& run) {
  FindingPlace place{fault.site.thread};
  const auto array =
      fault.region ? run.records[pass].arrays.of_region(*fault.region) : std::nullopt;
  const auto index = static_cast<std::uint64_t>(fault.index);
  if (array && fault.index >= 0 && index < run.array({pass, *array}).count()) {
    place.buffer = run.name({pass, *array});
    place.element = unravel(index, run.array({pass, *array}).size);
  }
  return place;
}

FindingPlace place_in_launch(Code code, const Subject& subject) {
  const Launch& launch = subject.launch;
  if (subject.drawn != Subject::Drawn::as_asked) return {};
  if (code == Code::partial_warp) return {Thread{Dim3(0), launch.block - 1U}};
  if (code == Code::needs_guard || code == Code::index_overflow)
    return {Thread{launch.grid - 1U, launch.block - 1U}};
  // Of a plain mapping, the far corner is the first to be missed.
  if (code == Code::uncovered && subject.data && subject.data->mapping != Mapping::typed &&
      traits_of(subject.scene).callouts == Traits::Callouts::on_element)
    return {.element = subject.data->size - std::uint64_t{1}};
  return {};
}

/// Looks for a fault among the moments of the block that committed it.
class FaultSearch {
 public:
  FaultSearch(const sim::Fault& fault, const KernelPass& pass, const PassRecord& record)
      : fault_(fault), pass_(pass), record_(record) {}

  /// Its line may run many times. This takes the first time that fits best.
  std::optional<std::size_t> find() const {
    const auto& moments = record_.moments;
    std::optional<std::size_t> best;
    int best_fit = 0;
    bool other_came = false;  // Since the last barrier.
    for (std::size_t i = 0; i < moments.size(); ++i) {
      const Moment& moment = moments[i];
      other_came = !moment.barrier &&
                   (other_came || (fault_.other && touches(moment, *fault_.other, true) > 0));
      if (moment.line != fault_.site.line) continue;
      const int now = fit(moment, other_came);
      if (best && now <= best_fit) continue;
      best = i;
      best_fit = now;
    }
    return best;
  }

 private:
  int fit(const Moment& moment, bool other_came) const {
    constexpr int running = 1000, touching = 2000;
    if (touches(moment, fault_.site, true) > 0) return touching + (other_came ? 1 : 0);
    // An access that is refused is not on the timeline, so the thread then has fewer than usual.
    return runs(moment) ? running - touches(moment, fault_.site, false) : 0;
  }

  /// Of the fault's array, or of its very element.
  int touches(const Moment& moment, const sim::Site& site, bool element) const {
    if (moment.line != site.line || site.thread.block != fault_.site.thread.block) return 0;
    const unsigned id = id_in_block(pass_.options.launch, site.thread);
    int count = 0;
    for (const unsigned event : moment.accesses) {
      if (std::get<sim::Access>(pass_.trace.timeline.events[event]).warp != id / warp_size)
        continue;
      for_each_touch(pass_.trace.timeline, event, record_.arrays, [&](const ElementTouch& touch) {
        if (touch.thread() == id && record_.arrays[touch.array].region == fault_.region &&
            (!element || std::cmp_equal(touch.index, fault_.index)))
          ++count;
      });
    }
    return count;
  }

  bool runs(const Moment& moment) const {
    const unsigned id = id_in_block(pass_.options.launch, fault_.site.thread);
    if (sim::has(moment.lanes[id / warp_size], id % warp_size)) return true;
    const std::span events(pass_.trace.timeline.events);
    for (const unsigned event : moment.accesses) {
      if (std::get<sim::Access>(events[event]).warp != id / warp_size) continue;
      for (const BlockTimeline::Event& later : events.subspan(event)) {
        const auto* stretch = std::get_if<sim::Stretch>(&later);
        if (stretch == nullptr) continue;
        if (stretch->warp == id / warp_size && sim::has(stretch->lanes, id % warp_size))
          return true;
        break;
      }
    }
    return false;
  }

  const sim::Fault& fault_;
  const KernelPass& pass_;
  const PassRecord& record_;
};

}  // namespace

FindingPlace place_of(const Finding& finding, const Subject& subject) {
  if (!subject.run) return place_in_launch(finding.code, subject);
  const KernelRun& run = *subject.run;
  if (finding.code == Code::differs && subject.comparison) {
    for (const Comparison::Output& output : subject.comparison->outputs) {
      if (output.count > 0)
        return {.element = unravel(output.first, run.array(run.find_array(output.name)).size),
                .buffer = output.name};
    }
  }
  const auto [pass, fault] = fault_behind(finding, run);
  return fault != nullptr ? place_of_fault(*fault, pass, run)
                          : place_in_launch(finding.code, subject);
}

std::optional<unsigned> step_of(const Finding& finding, const KernelRun& run) {
  const auto [pass, fault] = fault_behind(finding, run);
  if (fault == nullptr || run.passes[pass].options.selected->block != fault->site.thread.block)
    return std::nullopt;
  const auto moment = FaultSearch(*fault, run.passes[pass], run.records[pass]).find();
  if (!moment) return std::nullopt;
  // Each launch has its moments, and a step for its end.
  std::size_t step = *moment + 1;
  for (const PassRecord& earlier : std::span(run.records).first(pass))
    step += earlier.moments.size() + 1;
  return static_cast<unsigned>(step);
}

}  // namespace dim3viz
