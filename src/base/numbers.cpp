#include "base/numbers.h"

#include <fmt/format.h>

namespace dim3viz {

std::string grouped(Count count) {
  std::string text = fmt::format("{}", count);
  for (auto at = std::ssize(text) - 3; at > 0; at -= 3) text.insert(text.begin() + at, ',');
  return text;
}

std::string counted(Count count, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

}  // namespace dim3viz
