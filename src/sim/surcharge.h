#pragma once

namespace dim3viz::sim {

/// What a product of matrices adds to `Block::instructions`. It takes the interpreter as long as so
/// many others, and an endless loop of it must end as soon.
inline constexpr unsigned matrix_product_surcharge = 100;

}  // namespace dim3viz::sim
