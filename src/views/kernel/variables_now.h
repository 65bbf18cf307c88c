#pragma once

// The followed block's variables at a step of the timeline.

#include "trace/variable_text.h"
#include "views/kernel/playback.h"

namespace dim3viz {

/// Marks a value that has just been set.
inline constexpr Colour fresh_colour = hex(0xffb347);

void add_target(Page& page, const Box& box, Link::Target target);

/// What has been set since the step before is fresh.
WarpVariables variables_at(const VariableLog& log, const PassRecord& record, const Instant& instant,
                           unsigned warp);

/// The values that one part of a variable takes over the whole timeline.
struct ValueRange {
  std::optional<PartValue> low, high;  ///< Of those that are finite.
  bool has_fractions = false;

  /// Takes in a change of this part.
  void widen(const VariableLog& log, const VariableLog::Change& change, sim::Mask lanes);

  /// The characters that any of them needs, if a fraction gets this many.
  std::size_t length(const ValueWriter& writer, const ptx::Part& part, std::size_t fraction) const;

  /// For comparing values: a number as it is, and a pointer by its address.
  static double level(const ptx::Part& part, const PartValue& value);
};

/// The text of a variable, with fewer digits or else cut short if it needs more room than `most`.
std::string fitting_text(const ValueWriter& writer, const HeldVariable& held, Font font,
                         float most);

/// Those of the selected thread. Without one, it still knows which names are variables.
class ThreadVariables {
 public:
  ThreadVariables(const Subject& subject, const Instant& instant);

  /// For a name on a line of the source: its value, and a click that shows it across the block.
  std::optional<Link::Target> target_of(std::string_view name, ptx::SourceLine line) const;
  Link::Target target_of(const HeldVariable& variable) const;

  const KernelPass& pass;
  ValueWriter writer;
  const VariableLog* log = nullptr;
  std::optional<unsigned> thread;  ///< Its number in the block.
  bool recorded = false;
  std::vector<HeldVariable> held;

 private:
  Link::Target clickable(const std::string& name, const std::string& hint) const;
  std::optional<Link::Target> built_in(std::string_view name) const;

  const Subject& subject_;
  bool has_ended_;
};

}  // namespace dim3viz
