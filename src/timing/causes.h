#pragma once

// What each span was last held up by. A model states that. A measurement seldom does, so there it
// is inferred from the order of streams, the names of calls, and what ended just before.

#include "timing/lane.h"

namespace dim3viz::charted {

/// The reasons of `timed::Wait`, and two that go without saying there.
enum class Why : std::uint8_t {
  event,
  synchronisation,
  hidden,
  pageable,
  default_stream,
  graph_edge,
  copy_engine,
  full_gpu,
  stream_order,
  host  ///< The work had not been submitted yet.
};

Why why_of(const Activity& activity, const timed::Wait& wait);

struct Cause {
  /// For `Why::host`, the call that submitted the work or, if that is not known, earlier work.
  std::uint32_t span = none;
  Why why = Why::host;
  bool likely = false;  ///< It is inferred.
};

/// Kernels, copies, memsets and host functions.
inline bool is_work(const Span& span) { return !span.on_host() && span.kind != Span::event; }

/// The call that submitted this work, or `none`.
std::uint32_t submitter(const Activity& activity, const Span& work);

/// How the spans follow one another.
class Succession {
 public:
  explicit Succession(const Activity& activity);

  /// The last call of the same thread that ended before this one, or the last span of the same
  /// stream, or `none`.
  std::uint32_t before(std::uint32_t span) const { return before_[span]; }

  /// The work that ended last by this time, among the few latest that `suits` takes, or `none`.
  template <class Predicate>
  std::uint32_t last_ended(double time, const Predicate& suits) const {
    constexpr std::size_t few = 32;
    const std::size_t end = ended_by(time);
    for (std::size_t i = end; i > 0 && end - i < few; --i) {
      if (suits(by_end_[i - 1].second)) return by_end_[i - 1].second;
    }
    return none;
  }

 private:
  std::size_t ended_by(double time) const;

  std::vector<std::uint32_t> before_;
  std::vector<std::pair<double, std::uint32_t>> by_end_;
};

/// One for each span. A call has a cause only if it waited for the GPU.
std::vector<Cause> find_causes(const Activity& activity, const Succession& succession);

}  // namespace dim3viz::charted
