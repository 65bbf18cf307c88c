#include "sim/fragments.h"

namespace dim3viz::sim {
namespace {

/// Deals out each four runs, so that their first elements come together, then their second ones.
unsigned shuffled(unsigned index, unsigned run) {
  return index / (4 * run) * (4 * run) + index % run * 4 + index / run % 4;
}

/// The matrix is cut into tiles that are eight runs across and four runs long. Each lane has one
/// run of each tile.
Fragment::Layout find_layout(const Fragment& fragment) {
  const bool down = fragment.runs_down();
  const unsigned run = fragment.run(), across = down ? fragment.columns() : fragment.rows();
  const unsigned tiles_along = (down ? fragment.rows() : fragment.columns()) / (4 * run);
  const unsigned abreast = across == 8 || (fragment.use == Fragment::b && across == 16) ? 1 : 2;
  Fragment::Layout layout{};
  for (unsigned element = 0; element < fragment.elements() && tiles_along > 0; ++element) {
    const unsigned tile = element / run;
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      const auto side = static_cast<std::uint8_t>(
          lane / 4 + 8 * (tile % abreast + tile / abreast / tiles_along * abreast));
      const auto along = static_cast<std::uint8_t>(
          (lane % 4 + tile / abreast % tiles_along * 4) * run + element % run);
      const auto [row, column] = layout.places[element][lane] =
          down ? Fragment::Place{along, side} : Fragment::Place{side, along};
      layout.indices[element][lane] = static_cast<std::uint16_t>(
          shuffled(row, fragment.use == Fragment::b ? run : 1) * fragment.columns() +
          shuffled(column, fragment.use == Fragment::a ? run : 2));
    }
  }
  return layout;
}

}  // namespace

const Fragment::Layout& Fragment::layout() const {
  constexpr unsigned uses = 3, sizes = 4;
  static const std::vector<Layout> known = [] {
    std::vector<Layout> all(matrix_shapes.size() * uses * sizes);
    for (unsigned i = 0; i < all.size(); ++i) {
      const Type sized{.size = static_cast<std::uint8_t>(1U << i % sizes)};
      all[i] = find_layout({i / sizes / uses, static_cast<Use>(i / sizes % uses), sized});
    }
    return all;
  }();
  return known[(shape * uses + use) * sizes + std::countr_zero(type.size)];
}

}  // namespace dim3viz::sim
