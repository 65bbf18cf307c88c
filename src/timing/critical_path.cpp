#include "timing/critical_path.h"

#include <algorithm>
#include <ranges>

namespace dim3viz::charted {
namespace {

/// Follows the causes back from the span that ends last.
class PathWalk {
 public:
  PathWalk(const Activity& activity, const Succession& succession, const std::vector<Cause>& causes)
      : activity_(activity),
        spans_(activity.spans),
        succession_(succession),
        causes_(causes),
        submits_(activity.tracks.size()) {
    path_.has.resize(spans_.size());
  }

  CriticalPath finish() && {
    std::uint32_t at = none;
    double first = std::numeric_limits<double>::max(), last = -first;  // Of the GPU's work.
    for (std::uint32_t i = 0; i < spans_.size(); ++i) {
      const Span& span = spans_[i];
      if (span.kind != Span::range && (at == none || span.end >= spans_[at].end)) at = i;
      if (!is_work(span)) continue;
      first = std::min(first, span.start);
      last = std::max(last, span.end);
      if (span.parent != none) submits_[spans_[span.parent].track] = true;
    }
    if (first > last) return std::move(path_);
    now_ = spans_[at].end;
    // The limit is for times that contradict each other.
    for (std::size_t steps = 2 * spans_.size(); at != none && steps > 0; --steps)
      at = spans_[at].on_host() ? leave_call(at) : leave_work(at);
    for (const auto& [sort, start, end] : pieces_ | std::views::reverse) {
      path_.lane.add(static_cast<std::uint32_t>(sort), start, end);
      path_.times.at(static_cast<std::size_t>(sort)) +=
          std::clamp(end, first, last) - std::clamp(start, first, last);
    }
    return std::move(path_);
  }

 private:
  struct Piece {
    Sort sort;
    double start, end;
  };

  void go_back(Sort sort, double start, double end) {
    end = std::min(end, now_);
    now_ = std::min(start, end);
    if (end <= start) return;
    if (sort == Sort::host && !pieces_.empty() && pieces_.back().sort == sort &&
        pieces_.back().start == end) {
      pieces_.back().start = start;
    } else {
      pieces_.push_back({sort, start, end});
    }
  }

  std::uint32_t leave_work(std::uint32_t index) {
    if (path_.has[index]) return none;
    path_.has[index] = true;
    go_back(sort_of(spans_[index]), spans_[index].start, spans_[index].end);
    const Cause& cause = causes_[index];
    // The way from a call to the GPU counts as the host's.
    if (cause.span != none && cause.why == Why::host)
      go_back(Sort::host, spans_[cause.span].end, now_);
    return cause.span;
  }

  std::uint32_t leave_call(std::uint32_t index) {
    const std::uint32_t awaited = causes_[index].span;
    const bool waited = awaited != none && !path_.has[awaited] && spans_[awaited].start < now_;
    const std::uint32_t next = waited ? awaited : call_before(index);
    go_back(Sort::host, next != none ? spans_[next].end : 0, spans_[index].end);
    return next;
  }

  /// CUDA does not see threads wait for each other. One that has long been silent while another
  /// drove the GPU, as in PyTorch's backward pass, is taken to have waited for it.
  std::uint32_t call_before(std::uint32_t index) const {
    constexpr double long_silence = 50;
    constexpr std::uint32_t most_looks = 4096;
    const std::uint32_t own = succession_.before(index);
    if (own != none && !activity_.measured()) return own;
    for (std::uint32_t i = index; i-- > 0;) {
      if (i == own || index - i >= most_looks) break;
      const Span& other = spans_[i];
      if (other.kind != Span::call || !submits_[other.track] || other.end > spans_[index].start)
        continue;
      return own == none || other.end > spans_[own].end + long_silence ? i : own;
    }
    return own;
  }

  const Activity& activity_;
  const std::vector<Span>& spans_;
  const Succession& succession_;
  const std::vector<Cause>& causes_;
  std::vector<bool> submits_;  ///< For each track.
  double now_ = 0;
  std::vector<Piece> pieces_;  ///< From the last to the first.
  CriticalPath path_;
};

}  // namespace

Sort sort_of(const Span& span) {
  if (span.on_host() || span.kind == Span::host_function) return Sort::host;
  if (span.kind == Span::kernel) return Sort::kernel;
  if (span.kind != Span::copy) return Sort::other;
  if (span.direction == timed::Direction::to_device) return Sort::to_device;
  return span.direction == timed::Direction::to_host ? Sort::to_host : Sort::other;
}

CriticalPath find_critical_path(const Activity& activity, const Succession& succession,
                                const std::vector<Cause>& causes) {
  return PathWalk(activity, succession, causes).finish();
}

}  // namespace dim3viz::charted
