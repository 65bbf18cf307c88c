#pragma once

#include <string>
#include <string_view>

namespace dim3viz::timed {

/// A kernel's C++ name without its result, parameters and namespaces. Long template arguments give
/// way to the one that says most: `vectorized_elementwise_kernel<FillFunctor>`. The result has at
/// most 64 characters. It is meant for kernels alone, since `aten::mm` would lose its first part.
std::string short_name(std::string_view name);

}  // namespace dim3viz::timed
