#pragma once

// What is drawn over the arrays' cells.

#include "views/kernel/array_board.h"

namespace dim3viz {

/// The followed block's parts of a product, its current tiles, and arrows to their copies.
void add_product_marks(Page& page, const ArrayBoard& board, const std::vector<PanelPlace>& places,
                       const Instant& instant, Legend& legend);

/// Lines between the elements of different blocks, if the scene asks for them.
void add_block_boundaries(Page& page, const Subject& subject, const ArrayBoard& board,
                          const std::vector<PanelPlace>& places, Legend& legend);

/// Makes the panels tell which elements differ from the comparison's, at the timeline's end.
void tint_differences(ArrayBoard& board, const Subject& subject, const Instant& instant,
                      const Style& style);

/// Keeps those elements in sight where cells are small.
void add_differences(Page& page, const Subject& subject, const ArrayBoard& board,
                     const std::vector<PanelPlace>& places, const Instant& instant, Legend& legend);

/// Numbers shared memory by its banks, and colours its worst request, if the scene asks for that.
void tint_banks(ArrayBoard& board, const Subject& subject, const Style& style);

/// Returns whether any array shows its banks.
bool add_bank_keys(const ArrayBoard& board, const Subject& subject, Legend& legend);

}  // namespace dim3viz
