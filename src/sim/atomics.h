#pragma once

#include "sim/decoder.h"

namespace dim3viz::sim {

/// What an atomic step leaves in memory that held `old`. Only a swap has `other`.
std::uint64_t combine(const Step& step, std::uint64_t old, std::uint64_t value, std::uint64_t other,
                      bool is_global);

/// Takes the rest of an `atom` or a `red`, after its type, space and order.
void decode_atomic(Decoder& decoder);

/// Whether all the atomics of a line are exchanges whose results are not used, and so read nothing.
bool only_overwrites(const Program& program, unsigned line);

}  // namespace dim3viz::sim
