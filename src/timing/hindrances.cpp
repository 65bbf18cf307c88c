#include "timing/hindrances.h"

#include <algorithm>
#include <optional>

namespace dim3viz::charted {
namespace {

class HindranceFinder {
 public:
  HindranceFinder(const Activity& activity, const Succession& succession,
                  const std::vector<Cause>& causes)
      : activity_(activity),
        spans_(activity.spans),
        succession_(succession),
        causes_(causes),
        last_wait_(spans_.size(), none) {
    for (std::uint32_t i = 0; i < spans_.size(); ++i) {
      const std::uint32_t before = spans_[i].kind == Span::call ? succession.before(i) : none;
      if (before != none) last_wait_[i] = causes[before].span != none ? before : last_wait_[before];
    }
  }

  std::optional<Hindrance> of(std::uint32_t later) const {
    const Cause cause = past_events(causes_[later]);
    if (cause.why == Why::host) return by_the_host(later, cause);
    if (cause.span == none || !is_work(spans_[cause.span]) || !are_apart(cause.span, later))
      return std::nullopt;
    return Hindrance{cause.span, later, none, cause.why, cause.likely};
  }

 private:
  /// An event stands for the work that it waited for.
  Cause past_events(Cause cause) const {
    constexpr int most = 64;
    for (int i = 0; i < most && cause.span != none && spans_[cause.span].kind == Span::event; ++i) {
      const Cause& next = causes_[cause.span];
      const bool says_more = cause.why == Why::stream_order || next.why == Why::host;
      cause = {next.span, says_more ? next.why : cause.why, cause.likely || next.likely};
    }
    return cause;
  }

  /// To within the microsecond that a measurement may be rounded to.
  bool are_apart(std::uint32_t earlier, std::uint32_t later) const {
    return earlier < later &&
           spans_[earlier].end <= spans_[later].start + (activity_.measured() ? 1 : 0);
  }

  std::optional<Hindrance> by_the_host(std::uint32_t later, const Cause& cause) const {
    const Span& work = spans_[later];
    const auto last = succession_.last_ended(work.start, [&](std::uint32_t i) {
      return i < later &&
             activity_.tracks[spans_[i].track].device == activity_.tracks[work.track].device;
    });
    if (last == none) return std::nullopt;
    const std::uint32_t call = submitter(activity_, work);
    if (call == none) return Hindrance{last, later, none, Why::host, true};
    if (const std::uint32_t wait = last_wait_[call]; wait != none) {
      const Cause awaited = past_events(causes_[wait]);
      if (awaited.why != Why::host && awaited.span != none && is_work(spans_[awaited.span]) &&
          are_apart(awaited.span, later) &&
          (awaited.span == last || spans_[wait].end >= spans_[last].end))
        return Hindrance{awaited.span, later, wait, awaited.why, awaited.likely};
    }
    if (spans_[last].parent == work.parent) return std::nullopt;
    if (spans_[last].track == work.track && spans_[call].start < spans_[last].end)
      return Hindrance{last, later, none, Why::stream_order};
    return Hindrance{
        last, later, call, Why::host,
        cause.likely || (activity_.measured() && spans_[call].start < spans_[last].end)};
  }

  const Activity& activity_;
  const std::vector<Span>& spans_;
  const Succession& succession_;
  const std::vector<Cause>& causes_;
  std::vector<std::uint32_t> last_wait_;  ///< For a call, the last before it that waited.
};

/// The time that overlap could save, weighted by how likely the reason is to be an oversight.
double score_of(const Hindrance& hindrance, const std::vector<Span>& spans) {
  const Span &earlier = spans[hindrance.earlier], &later = spans[hindrance.later];
  if (hindrance.why == Why::host) return 0.05 * (later.start - earlier.end);
  // By `Why`.
  constexpr double weights[] = {1.5, 3, 8, 8, 8, 0.25, 1, 1.5, 0.5};
  const bool needs_more = earlier.track == later.track && hindrance.why != Why::stream_order;
  // A copy and a kernel do not compete for anything.
  const bool unlike = earlier.kind != later.kind;
  // Kernels in one stream mostly need each other's results.
  if (!unlike && hindrance.why == Why::stream_order)
    return 0.02 * std::min(earlier.duration(), later.duration());
  // So do a kernel and the copies that bring its input and fetch its output.
  const bool feeds =
      unlike && (earlier.kind == Span::copy
                     ? earlier.direction == timed::Direction::to_device
                     : later.kind == Span::copy && later.direction == timed::Direction::to_host);
  if (feeds && hindrance.why == Why::default_stream)
    return 0.5 * std::min(earlier.duration(), later.duration());
  return std::min(earlier.duration(), later.duration()) *
         weights[static_cast<std::size_t>(hindrance.why)] * (needs_more ? 0.5 : 1) *
         (unlike ? 1.5 : 1);
}

}  // namespace

Hindrances::Hindrances(const Activity& activity, const Succession& succession,
                       const std::vector<Cause>& causes) {
  const HindranceFinder finder(activity, succession, causes);
  for (std::uint32_t i = 0; i < activity.spans.size(); ++i) {
    const auto found = is_work(activity.spans[i]) ? finder.of(i) : std::nullopt;
    if (!found) continue;
    all_.push_back(*found);
    starts_.push_back(activity.spans[i].start);
    scores_.push_back(static_cast<float>(score_of(*found, activity.spans)));
  }
  const std::size_t count = all_.size();
  best_.resize(2 * count);
  for (std::uint32_t i = 0; i < count; ++i) best_[count + i] = i;
  for (std::size_t i = count; i-- > 1;) best_[i] = better(best_[2 * i], best_[2 * i + 1]);
}

/// Of two that are equal, the earlier.
std::uint32_t Hindrances::better(std::uint32_t a, std::uint32_t b) const {
  if (a == none || b == none || scores_[a] == scores_[b]) return std::min(a, b);
  return scores_[a] > scores_[b] ? a : b;
}

const Hindrance* Hindrances::of(std::uint32_t later) const {
  const auto found = std::ranges::lower_bound(all_, later, {}, &Hindrance::later);
  return found != all_.end() && found->later == later ? &*found : nullptr;
}

const Hindrance* Hindrances::most_telling(double from, double to) const {
  const auto leaf = [&](auto place) {
    return all_.size() + static_cast<std::size_t>(place - starts_.begin());
  };
  std::uint32_t best = none;
  for (std::size_t low = leaf(std::ranges::lower_bound(starts_, from)),
                   high = leaf(std::ranges::upper_bound(starts_, to));
       low < high; low /= 2, high /= 2) {
    if (low % 2 == 1) best = better(best, best_[low++]);
    if (high % 2 == 1) best = better(best, best_[--high]);
  }
  return best == none ? nullptr : &all_[best];
}

}  // namespace dim3viz::charted
