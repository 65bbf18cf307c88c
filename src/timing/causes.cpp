#include "timing/causes.h"

#include <algorithm>
#include <optional>

#include "launch/gpu_model.h"
#include "launch/occupancy.h"
#include "timing/call_costs.h"

namespace dim3viz::charted {
namespace {

// In microseconds.
constexpr double clock_error = 1;     ///< Of a measurement, which may be rounded.
constexpr double usual_delay = 8;     ///< The most that work takes to start once it is free to.
constexpr double longest_tail = 500;  ///< The most that a call goes on for after a hidden wait.

/// What a call of this name may wait for the GPU as. An asynchronous copy waits only if its memory
/// is pageable.
std::optional<Why> way_of_waiting(std::string_view name) {
  const auto has = [&](std::string_view part) { return name.find(part) != name.npos; };
  if (has("Synchronize")) return Why::synchronisation;
  if (has("Memcpy")) return has("Async") ? Why::pageable : Why::hidden;
  if (has("Free") && !has("Async")) return Why::hidden;
  return std::nullopt;
}

/// Whether each shape has enough blocks to leave no room for another kernel.
std::vector<bool> filling_shapes(const Activity& activity) {
  std::vector<bool> fills(activity.shapes.size());
  if (!activity.measured() || activity.gpu.empty()) return fills;
  const GpuModel gpu = parse_gpu(activity.gpu, arch_for(90));
  for (std::size_t i = 0; i < fills.size(); ++i) {
    Launch launch = activity.shapes[i].launch;
    launch.opt_in = true;
    const auto held = launch.threads_per_block() > 0 ? occupancy(launch, gpu.arch) : std::nullopt;
    fills[i] = held && launch.blocks() >= Count{std::max(held->blocks_per_sm, 1U)} * gpu.sms;
  }
  return fills;
}

class CauseFinder {
 public:
  CauseFinder(const Activity& activity, const Succession& succession)
      : activity_(activity),
        spans_(activity.spans),
        succession_(succession),
        causes_(spans_.size()),
        fills_(filling_shapes(activity)) {}

  std::vector<Cause> find() && {
    for (const timed::Wait& wait : activity_.waits) {
      Cause& cause = causes_[wait.later];
      if (cause.span == none || spans_[wait.earlier].end > spans_[cause.span].end)
        cause = {wait.earlier, why_of(activity_, wait)};
    }
    for (const timed::GraphLaunch& graph : activity_.graphs)
      graphs_.emplace_back(graph.call, graph.edges_known);
    std::ranges::sort(graphs_);
    for (std::uint32_t i = 0; i < spans_.size(); ++i) {
      if (!spans_[i].on_host()) causes_[i] = cause_of_work(i);
    }
    if (activity_.measured()) infer_waiting_calls();
    return std::move(causes_);
  }

 private:
  /// If both are nodes of one launch of a graph, whether its edges are known.
  std::optional<bool> shared_graph(const Span& a, const Span& b) const {
    const auto found = std::ranges::lower_bound(graphs_, std::pair(a.parent, false));
    if (a.parent != b.parent || found == graphs_.end() || found->first != a.parent)
      return std::nullopt;
    return found->second;
  }

  /// What ended before this time did not hold the work up. A call may go on after its work has
  /// started, and that of a copy may wait for it.
  double submitted_at(const Span& call, const Span& work) const {
    if (!activity_.measured()) {
      constexpr timed::Delays delays;
      constexpr double rounding = 0.05;
      return std::min(call.end + delays.to_start, work.start) - delays.in_stream - rounding;
    }
    if (call.end <= work.start) return call.end;
    const double start = std::min(call.start, work.start);
    return work.kind == Span::copy ? start : std::max(start, work.start - usual_delay);
  }

  Cause cause_of_work(std::uint32_t index) const {
    const Span& work = spans_[index];
    Cause cause{submitter(activity_, work)};
    double ready = cause.span != none ? submitted_at(spans_[cause.span], work)
                                      : work.start - usual_delay - clock_error;
    const auto offer = [&](const Cause& other) {
      if (spans_[other.span].end < ready) return;
      cause = other;
      ready = spans_[other.span].end;
    };
    if (const std::uint32_t before = succession_.before(index); before != none) {
      const auto graph = shared_graph(spans_[before], work);
      if (!graph) {
        offer({before, Why::stream_order});
      } else if (!*graph && spans_[before].end <= work.start + clock_error) {
        offer({before, Why::graph_edge, true});
      }
    }
    if (causes_[index].span != none) offer(causes_[index]);
    if (!activity_.measured() || work.start - ready <= usual_delay) return cause;
    if (const Cause other = rival_of(index, ready); other.span != none) return other;
    if (cause.span != none) return cause;
    return {succession_.last_ended(work.start, [&](std::uint32_t i) { return i < index; }),
            Why::host, true};
  }

  /// Other work of the same GPU that ended just before this started.
  Cause rival_of(std::uint32_t index, double ready) const {
    const Span& work = spans_[index];
    const timed::Track& track = activity_.tracks[work.track];
    const auto rival = succession_.last_ended(work.start + clock_error, [&](std::uint32_t i) {
      return i < index && activity_.tracks[spans_[i].track].device == track.device;
    });
    if (rival == none || spans_[rival].end < std::max(ready, work.start - usual_delay)) return {};
    const Span& other = spans_[rival];
    // PyTorch makes its streams with cudaStreamNonBlocking.
    const bool takes_turns = activity_.origin != Activity::Origin::pytorch &&
                             (track.kind == timed::Track::default_stream ||
                              activity_.tracks[other.track].kind == timed::Track::default_stream);
    Why why = Why::event;
    if (shared_graph(other, work)) {
      why = Why::graph_edge;
    } else if (other.track == work.track) {
      why = Why::stream_order;
    } else if (work.kind == Span::copy && other.kind == Span::copy &&
               work.direction == other.direction) {
      why = Why::copy_engine;
    } else if (takes_turns) {
      why = Why::default_stream;
    } else if (work.kind == Span::kernel && other.shape != none && fills_[other.shape]) {
      why = Why::full_gpu;
    }
    return {rival, why, true};
  }

  void infer_waiting_calls() {
    std::vector<std::optional<Why>> ways;
    ways.reserve(activity_.names.size());
    for (const std::string& name : activity_.names) ways.push_back(way_of_waiting(name));
    for (std::uint32_t i = 0; i < spans_.size(); ++i) {
      const Span& copy = spans_[i];
      const std::uint32_t call = copy.kind == Span::copy ? submitter(activity_, copy) : none;
      if (call == none || causes_[call].span != none) continue;
      // The end of a pageable copy to the GPU may still be under way when its call returns.
      const auto way = ways[spans_[call].name];
      if (way && (way == Why::hidden || copy.pageable) &&
          spans_[call].end >= copy.start + copy.duration() / 2)
        causes_[call] = {i, *way, true};
    }
    for (std::uint32_t i = 0; i < spans_.size(); ++i) {
      const Span& call = spans_[i];
      const auto way = call.kind == Span::call ? ways[call.name] : std::nullopt;
      if (!way || way == Why::pageable || causes_[i].span != none) continue;
      const auto last = succession_.last_ended(call.end + clock_error, [&](std::uint32_t work) {
        const std::uint32_t its_call = submitter(activity_, spans_[work]);
        return its_call == none || spans_[its_call].start < call.start;
      });
      if (last == none || spans_[last].end <= call.start) continue;
      // A call that is meant to wait can have been doing nothing else.
      if (way == Why::synchronisation || call.end - spans_[last].end <= longest_tail)
        causes_[i] = {last, *way, true};
    }
  }

  const Activity& activity_;
  const std::vector<Span>& spans_;
  const Succession& succession_;
  std::vector<Cause> causes_;
  std::vector<bool> fills_;
  std::vector<std::pair<std::uint32_t, bool>> graphs_;
};

}  // namespace

Why why_of(const Activity& activity, const timed::Wait& wait) {
  // A graph is joined to the work before and after it only by their stream.
  if (wait.reason == timed::Wait::graph_edge &&
      activity.spans[wait.earlier].parent != activity.spans[wait.later].parent)
    return Why::stream_order;
  static_assert(static_cast<Why>(timed::Wait::full_gpu) == Why::full_gpu);
  return static_cast<Why>(wait.reason);
}

std::uint32_t submitter(const Activity& activity, const Span& work) {
  return work.parent != none && activity.spans[work.parent].kind == Span::call ? work.parent : none;
}

Succession::Succession(const Activity& activity) : before_(activity.spans.size(), none) {
  std::vector<std::uint32_t> last(activity.tracks.size(), none);
  for (std::uint32_t i = 0; i < activity.spans.size(); ++i) {
    const Span& span = activity.spans[i];
    if (span.kind == Span::range) continue;
    std::uint32_t& latest = last[span.track];
    const bool inside = span.kind == Span::call && latest != none &&
                        span.start < activity.spans[latest].end &&
                        span.end <= activity.spans[latest].end;
    before_[i] = inside ? before_[latest] : latest;
    if (!inside) latest = i;
    if (is_work(span)) by_end_.emplace_back(span.end, i);
  }
  std::ranges::stable_sort(by_end_);
}

std::size_t Succession::ended_by(double time) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(by_end_, std::pair(time, none)) -
                                  by_end_.begin());
}

std::vector<Cause> find_causes(const Activity& activity, const Succession& succession) {
  return CauseFinder(activity, succession).find();
}

}  // namespace dim3viz::charted
