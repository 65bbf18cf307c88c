#include "volume/header_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include "base/numbers.h"
#include "base/text.h"

namespace dim3viz {
namespace {

std::string key_of(std::string_view name) {
  std::string key = folded(name);
  std::erase_if(key, is_space);
  return key;
}

}  // namespace

void damaged(std::string_view format, std::string_view what) {
  throw std::runtime_error(
      fmt::format("its {} header is damaged: {}. Correct it or export it again.", format, what));
}

void Fields::add(std::string_view name, std::string_view value) {
  value = trimmed(value);
  Value& held = values_.try_emplace(key_of(name), Value{std::string(value)}).first->second;
  if (held.text != value) held.contradicted = true;
}

bool Fields::has(std::string_view name) const { return values_.contains(key_of(name)); }

const std::string& Fields::text(std::string_view name) const {
  const auto found = values_.find(key_of(name));
  if (found == values_.end())
    damaged(format_, fmt::format("it has no \"{}\", so it may be truncated", name));
  if (found->second.contradicted)
    damaged(format_, fmt::format("it has two different values of \"{}\"", name));
  return found->second.text;
}

std::vector<double> Fields::reals(std::string_view name, std::size_t count) const {
  const auto list = words(text(name));
  std::vector<double> values;
  for (const std::string& word : list) {
    if (const auto value = to_number<double>(word)) values.push_back(*value);
  }
  if (list.size() != count || values.size() != count) refuse(name, counted(count, "number"));
  return values;
}

std::vector<std::int64_t> Fields::integers(std::string_view name, std::size_t count,
                                           std::int64_t least) const {
  std::vector<std::int64_t> values;
  for (const double value : reals(name, count)) {
    if (!(value >= static_cast<double>(least) && value < 0x1p53 && value == std::round(value)))
      refuse(name, fmt::format("{} from {} up", counted(count, "whole number"), least));
    values.push_back(static_cast<std::int64_t>(value));
  }
  return values;
}

void Fields::refuse(std::string_view name, std::string_view wanted) const {
  damaged(format_,
          fmt::format("\"{}\" is {}, but should be {}", name, excerpt(text(name)), wanted));
}

}  // namespace dim3viz
