#include "recording/encoding.h"

#include <cstring>

namespace dim3viz::recorded {

std::uint64_t Reader::get_number(std::uint64_t most) {
  std::uint64_t number = 0;
  for (unsigned shift = 0; shift < 64; shift += 7) {
    if (rest_.empty()) throw Damaged("its contents end too early");
    const auto byte = static_cast<std::uint8_t>(rest_.front());
    rest_.remove_prefix(1);
    number |= std::uint64_t{byte & 0x7FU} << shift;
    if (number > most) break;
    if (byte < 0x80) return number;
  }
  throw Damaged("a number is out of range");
}

std::size_t Reader::get_count(std::size_t item_size) {
  const std::size_t count = get_number(room_ / item_size);
  if (count > rest_.size()) throw Damaged("its contents end too early");
  room_ -= count * item_size;
  return count;
}

void Reader::get(double& number) {
  if (rest_.size() < sizeof number) throw Damaged("its contents end too early");
  std::memcpy(&number, rest_.data(), sizeof number);
  rest_.remove_prefix(sizeof number);
}

void Reader::get(Code& code) {
  std::string_view name;
  get(name);
  for (std::uint8_t i = 0; !name_of(Code{i}).empty(); ++i) {
    code = Code{i};
    if (name_of(code) == name) return;
  }
  throw Damaged("a finding has an unknown code");
}

void Reader::get(std::string_view& text) {
  const std::size_t size = get_count(1);
  text = rest_.substr(0, size);
  rest_.remove_prefix(size);
}

void Reader::get(std::string& text) {
  std::string_view view;
  get(view);
  text = view;
}

void Reader::get(std::vector<std::byte>& raw) {
  std::string_view view;
  get(view);
  const auto* first = reinterpret_cast<const std::byte*>(view.data());
  raw.assign(first, first + view.size());
}

void Reader::get(std::vector<bool>& flags) {
  flags.resize(get_count(1));
  for (auto&& flag : flags) flag = get_number(1) == 1;
}

}  // namespace dim3viz::recorded
