// `mma`, and the instructions that move matrices to and from its registers.

#include "launch/swizzle.h"
#include "sim/addressing.h"
#include "sim/surcharge.h"
#include "sim/tiles.h"

namespace dim3viz::sim {
namespace {

/// `from` is the addend's type.
void run_mma(Warp& warp, const Step& step, Mask lanes) {
  check_lanes(warp, lanes);
  const Product& product = warp.block.program.products[step.number];
  const Operands& operands = warp.block.program.operands[step.target];
  const std::span<const Slot> slots = operands.in;
  Matrix a, b, sum;
  a.type = tile_type(product.left);
  b.type = tile_type(product.right);
  sum.type = step.from;
  gather_tile(warp, product, Mma::a, slots, a);
  gather_tile(warp, product, Mma::b, slots.subspan(product.registers(Mma::a)), b);
  gather_tile(warp, product, Mma::c,
              slots.subspan(product.registers(Mma::a) + product.registers(Mma::b)), sum);
  multiply_tile(product, a, b, sum, step.type, step.saturate);
  sum.type = step.type;
  scatter_tile(warp, product, sum, operands.out, lanes);
  warp.block.instructions += matrix_product_surcharge;
}

/// 8 × 8 elements of 16 bits. Lane `i` holds elements `2 i` and `2 i + 1`, so it is a row of words
/// too.
using Square = std::array<std::array<std::uint16_t, 8>, 8>;

Square transposed_if(bool wanted, const Square& square) {
  if (!wanted) return square;
  Square result;
  for (unsigned i = 0; i < 64; ++i) result[i / 8][i % 8] = square[i % 8][i / 8];
  return result;
}

/// Each eight lanes give the addresses of one matrix's rows. `variant` 1 transposes.
template <Access::Kind kind>
void move_squares(Warp& warp, const Step& step, Mask lanes) {
  check_lanes(warp, lanes);
  const Operands& operands = warp.block.program.operands[step.target];
  const std::vector<Slot>& slots = kind == Access::load ? operands.out : operands.in;
  Row addresses;
  fill(addresses, lanes, [&](unsigned lane) { return warp.in(step.base)[lane] + step.number; });
  const Access::Route route = step.variant == 1 ? Access::turned_matrix : Access::matrix;
  Request request(warp, {kind, route, step.space, chunk_bytes}, addresses,
                  lanes & all_lanes >> (warp_size - 8 * slots.size()));
  Mask changed = 0;
  for (unsigned i = 0; i < slots.size(); ++i) {
    Square square{};
    if (kind == Access::store)
      square = transposed_if(step.variant == 1, std::bit_cast<Square>(warp.in(slots[i]).low));
    for (const unsigned lane : Lanes{request.lanes() & 0xffU << 8 * i}) {
      if (kind == Access::load) std::memcpy(square[lane % 8].data(), request[lane], chunk_bytes);
      if (kind == Access::store && overwrite(request[lane], square[lane % 8].data(), chunk_bytes))
        changed |= bit(lane);
    }
    if (kind == Access::load)
      assign(warp.out(slots[i]).low, std::bit_cast<Words>(transposed_if(step.variant == 1, square)),
             lanes);
  }
  request.finish(changed);
}

void transpose_square(Warp& warp, const Step& step, Mask lanes) {
  check_lanes(warp, lanes);
  const Operands& operands = warp.block.program.operands[step.target];
  const Square square = transposed_if(true, std::bit_cast<Square>(warp.in(operands.in[0]).low));
  assign(warp.out(operands.out[0]).low, std::bit_cast<Words>(square), lanes);
}

}  // namespace

/// WMMA's products of numbers narrower than a byte are the same as those of `mma`.
bool decode_mma(Decoder& d) {
  if (d.name() != "mma" && d.name() != "wmma") return false;
  Step& step = d.step;
  Decoder::require(d.take("row") && d.take("col"));
  d.take("rn");
  const Product product = take_product(d);
  step.from = d.take_type();
  step.run = run_mma;
  Decoder::require(!product.by_warpgroup() &&
                   (step.from == step.type || (product.left == Factor::f16 &&
                                               (step.from == ptx::f16 || step.from == ptx::f32))));
  Mma addend = product;
  addend.sum_bits = 8U * step.from.size;
  Operands operands;
  bind_registers(d, 0, product.registers(Mma::c), step.type, operands.out, true);
  bind_registers(d, 1, product.registers(Mma::a), tile_type(product.left), operands.in, false);
  bind_registers(d, 2, product.registers(Mma::b), tile_type(product.right), operands.in, false);
  bind_registers(d, 3, addend.registers(Mma::c), step.from, operands.in, false);
  keep_product(d, product, std::move(operands));
  return true;
}

bool decode_matrix_move(Decoder& d) {
  const bool loads = d.name() == "ldmatrix", stores = d.name() == "stmatrix";
  if (!loads && !stores && d.name() != "movmatrix") return false;
  Step& step = d.step;
  Decoder::require(d.take("m8n8") && d.take("b16"));
  step.variant = d.take("trans") ? 1 : 0;
  const unsigned count = loads || stores ? 1U << d.take_one({"x1", "x2", "x4"}) : 1;
  Operands operands;
  if (!stores) bind_registers(d, 0, count, ptx::u32, operands.out, true);
  if (!loads) bind_registers(d, 1, count, ptx::u32, operands.in, false);
  if (loads || stores) d.bind_address(loads ? 1 : 0);
  step.space = d.take_space();
  step.run = loads    ? move_squares<Access::load>
             : stores ? move_squares<Access::store>
                      : transpose_square;
  take_together(d, std::move(operands));
  return true;
}

}  // namespace dim3viz::sim
