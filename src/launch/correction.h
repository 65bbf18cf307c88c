#pragma once

#include <optional>

#include "launch/arch.h"
#include "launch/coverage.h"

namespace dim3viz {

/// Whether the GPU would accept the launch.
bool is_legal(const Launch& launch, const Arch& arch);

/// Whether the block is too large, and the launch would be a plausible one the other way round.
bool looks_swapped(const Launch& launch, const Arch& arch);

/// A legal launch close to the one asked for. It covers `data` or, with none, has at least as many
/// threads on each axis, as far as the grid's limits allow. A sound launch is unchanged.
Launch corrected(Launch launch, const Arch& arch, const std::optional<Data>& data);

}  // namespace dim3viz
