#pragma once

// The data flow into one element, for when the whole is too dense to read.

#include "views/kernel/notes.h"

namespace dim3viz {

/// The selected thread's last write to the buffer, or else one near its middle. With no name, the
/// buffer is the output.
std::optional<ChosenElement> default_element(const Subject& subject, const std::string& buffer);

struct ElementFlow {
  ChosenElement element;
  /// Values of one depth share a row, even if an element had one after the other. So an index can
  /// come twice in `indices`.
  FlowChart chart;
};

/// Empty if the scene's figure is to show the whole flow.
std::optional<ElementFlow> element_flow(const Subject& subject);

/// Through the rows that the figure draws.
Track flow_track(const Subject& subject);

}  // namespace dim3viz
