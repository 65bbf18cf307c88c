#include "sim/tiles.h"

namespace dim3viz::sim {
namespace {

/// The product as a `Matrix` has it, where a word of integers is one element.
Mma tile_of(const Product& product, Type sum) {
  Mma tile{std::min(product.m, 16U), 8, product.k, product.left, product.right, 8U * sum.size};
  if (!product.on_integers()) return tile;
  tile.k = product.k * bits_in(product.left) / 32;
  tile.left = Factor::tf32;
  return tile;
}

/// Calls `use(slot, shift, lane, index)` for each element.
template <class Use>
void for_each_element(const Mma& tile, Mma::Operand of, const Use& use) {
  const unsigned parts = tile.per_register(of), columns = tile.columns(of);
  const auto index_of = [&](unsigned lane, unsigned element) {
    const Mma::Cell cell = tile.cell(of, lane, element);
    return cell.row * columns + cell.column;
  };
  const unsigned next_lane = index_of(1, 0), next_group = index_of(4, 0);
  for (unsigned element = 0; element < tile.elements(of); ++element) {
    const unsigned first = index_of(0, element), slot = element / parts,
                   shift = element % parts * (32 / parts);
    for (unsigned lane = 0; lane < warp_size; ++lane)
      use(slot, shift, lane, first + lane / 4 * next_group + lane % 4 * next_lane);
  }
}

}  // namespace

void gather_tile(const Warp& warp, const Product& product, Mma::Operand of,
                 std::span<const Slot> slots, Matrix& matrix) {
  const bool wide = matrix.type.size == 8;
  for_each_element(tile_of(product, matrix.type), of,
                   [&](unsigned slot, unsigned shift, unsigned lane, unsigned index) {
                     const Row& row = warp.in(slots[slot]);
                     matrix.low[index] = row.low[lane] >> shift;
                     if (wide) matrix.high[index] = row.high[lane];
                   });
}

void scatter_tile(Warp& warp, const Product& product, const Matrix& sum,
                  std::span<const Slot> slots, Mask lanes) {
  const bool wide = sum.type.size == 8;
  for_each_element(tile_of(product, sum.type), Mma::c,
                   [&](unsigned slot, unsigned shift, unsigned lane, unsigned index) {
                     if (!has(lanes, lane)) return;
                     Row& row = warp.out(slots[slot]);
                     row.low[lane] =
                         shift == 0 ? sum.low[index] : row.low[lane] | sum.low[index] << shift;
                     if (wide) row.high[lane] = sum.high[index];
                   });
}

Product take_product(Decoder& d) {
  d.step.saturate = d.take("satfinite");
  const bool by_and = d.take_any({"and", "xor"}) == 0U;
  d.take("popc");
  std::optional<Mma> shape = d.take_named(mma_shaped);
  Decoder::require(shape.has_value());
  d.step.type = d.take_type();
  const auto factor = [&] {
    const std::optional<Factor> found = d.take_named(factor_named);
    Decoder::require(found.has_value());
    return *found;
  };
  shape->left = factor();
  shape->right = factor();
  shape->sum_bits = 8U * d.step.type.size;
  const Type sum = d.step.type;
  Decoder::require(shape->exists() && !sum.pair &&
                   sum.kind == (shape->on_integers() ? Type::signed_int : Type::floating));
  return {*shape, d.line(), {}, {}, by_and};
}

void bind_registers(Decoder& d, std::size_t index, unsigned count, Type type,
                    std::vector<Slot>& slots, bool are_results) {
  Decoder::require(d.parts(index).size() == count);
  slots.reserve(slots.size() + count);
  for (const ptx::Operand& part : d.parts(index))
    slots.push_back(are_results ? d.destination(part) : d.source(part, type));
}

void keep_product(Decoder& d, const Product& product, Operands operands) {
  auto& products = d.context.program.products;
  d.step.number = products.size();
  products.push_back(product);
  if (!product.on_integers())
    d.step.operations =
        static_cast<std::uint16_t>(2 * product.m * product.n * product.k / product.threads());
  take_together(d, std::move(operands));
}

}  // namespace dim3viz::sim
