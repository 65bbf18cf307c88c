#pragma once

// Which arrays a figure shows, in what order and in what shapes.

#include "views/kernel/array_panels.h"

namespace dim3viz {

struct ArrayBoard : PanelSet {
  std::vector<const ArrayState*> states;   ///< Of the first panels.
  const MatrixProduct* product = nullptr;  ///< If the panels are laid out for this launch's own.
  std::string warning;
};

/// The figure beside this one, if it draws another run in the same way.
const Subject* kernel_partner(const Page& page, const Subject& subject);

/// Plain panels. Those of a product in `pass` are laid out as one, and so are the same arrays in
/// the kernel beside it.
ArrayBoard board_of(const Page& page, const Subject& subject,
                    const std::shared_ptr<const Snapshot>& snapshot, unsigned pass);

/// Lets callouts point at its elements. One that names no array means the scene's buffer.
void offer_elements(Page& page, const Subject& subject, const ArrayState& state,
                    const PanelPlace& place);

}  // namespace dim3viz
