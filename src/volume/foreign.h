#pragma once

#include <string_view>

namespace dim3viz {

/// Throws if the file is something that people mistake for a volume, such as a mesh, and says what.
/// `extension` is in lower case.
void refuse_foreign(std::string_view start, std::string_view extension);

}  // namespace dim3viz
