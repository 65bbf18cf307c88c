#pragma once

// What `mma` and `wgmma` share: between a warp's registers and the tiles that a tensor core takes.

#include "sim/decoder.h"
#include "sim/tensor_core.h"
#include "sim/warp.h"

namespace dim3viz::sim {

/// One warp's rows of A, or eight columns of B or of C, whose type `matrix` must have.
void gather_tile(const Warp& warp, const Product& product, Mma::Operand of,
                 std::span<const Slot> slots, Matrix& matrix);

void scatter_tile(Warp& warp, const Product& product, const Matrix& sum,
                  std::span<const Slot> slots, Mask lanes);

/// Takes the shape and then the types of D, A and B. D's becomes the step's.
Product take_product(Decoder& decoder);

/// Appends the registers of an operand, which must have `count`.
void bind_registers(Decoder& decoder, std::size_t index, unsigned count, Type type,
                    std::vector<Slot>& slots, bool are_results);

/// Makes the product the step's.
void keep_product(Decoder& decoder, const Product& product, Operands operands);

}  // namespace dim3viz::sim
