#pragma once

// The panels of a run's arrays and of its block's threads, at an instant.

#include "views/kernel/panels.h"
#include "views/kernel/playback.h"
#include "views/kernel/thread_colours.h"

namespace dim3viz {

inline constexpr Colour never_colour = hex(0xffc9c2), twice_colour = hex(0x9e0b10);

/// The arrays at an instant. A figure's links keep it, to tell what is under the mouse.
struct Snapshot {
  std::shared_ptr<const KernelRun> run;
  Instant instant;
  std::vector<ArrayState> arrays;
};

/// Its title, extent, values and what a click does; not its colours.
Panel plain_panel(const std::shared_ptr<const Snapshot>& snapshot, const ArrayState& state,
                  const Camera& camera);

/// Colours the arrays as the scene's tone has it.
class Tinter {
 public:
  /// Beside a `partner`, a colour means the same in both figures.
  Tinter(const Subject& subject, std::shared_ptr<const Snapshot> snapshot, const Style& style,
         const Subject* partner = nullptr);

  void tint(Panel& panel, const ArrayState& state) const;
  Panel thread_panel() const;
  void add_keys(Legend& legend) const;
  void add_note(Legend& legend) const;  ///< On whose colour an element has.

 private:
  /// Whether elements that were written never or twice are at fault, or at least worth a look.
  bool is_judged(const ArrayState& state) const;
  /// The least and the largest value of the arrays of this name, in both figures.
  glm::dvec2 range_of(const ArrayState& state) const;
  Colour colour_of(const ArrayState& state, const ElementState& element, glm::dvec2 range) const;
  std::string alarm_of(const ArrayState& state) const;

  const Scene* scene_;
  std::shared_ptr<const Snapshot> snapshot_;
  const KernelRun* run_;
  const KernelRun* other_;  ///< Beside it, if there is one.
  const Style* style_;
  std::vector<ThreadColours> colours_;  ///< By pass.
  std::uint64_t most_accesses_ = 1;
};

}  // namespace dim3viz
