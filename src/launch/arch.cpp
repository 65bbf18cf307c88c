#include "launch/arch.h"

#include <fmt/format.h>

#include <array>
#include <stdexcept>

#include "base/pattern.h"
#include "base/text.h"

namespace dim3viz {
namespace {

constexpr unsigned k = 1024;

// Threads per SM; registers per thread, per block and per SM; shared memory per SM.
constexpr auto table = std::to_array<Arch>({
    {10, "Tesla", 768, 124, 8 * k, 8 * k, 16 * k},
    {11, "Tesla", 768, 124, 8 * k, 8 * k, 16 * k},
    {12, "Tesla", 1024, 124, 16 * k, 16 * k, 16 * k},
    {13, "Tesla", 1024, 124, 16 * k, 16 * k, 16 * k},
    {20, "Fermi", 1536, 63, 32 * k, 32 * k, 48 * k},
    {21, "Fermi", 1536, 63, 32 * k, 32 * k, 48 * k},
    {30, "Kepler", 2048, 63, 64 * k, 64 * k, 48 * k},
    {32, "Kepler", 2048, 255, 32 * k, 64 * k, 48 * k},
    {35, "Kepler", 2048, 255, 64 * k, 64 * k, 48 * k},
    {37, "Kepler", 2048, 255, 64 * k, 128 * k, 112 * k},
    {50, "Maxwell", 2048, 255, 64 * k, 64 * k, 64 * k},
    {52, "Maxwell", 2048, 255, 64 * k, 64 * k, 96 * k},
    {53, "Maxwell", 2048, 255, 32 * k, 64 * k, 64 * k},
    {60, "Pascal", 2048, 255, 64 * k, 64 * k, 64 * k},
    {61, "Pascal", 2048, 255, 64 * k, 64 * k, 96 * k},
    {62, "Pascal", 2048, 255, 32 * k, 64 * k, 64 * k},
    {70, "Volta", 2048, 255, 64 * k, 64 * k, 96 * k},
    {72, "Volta", 2048, 255, 64 * k, 64 * k, 96 * k},
    {75, "Turing", 1024, 255, 64 * k, 64 * k, 64 * k},
    {80, "Ampere", 2048, 255, 64 * k, 64 * k, 164 * k},
    {86, "Ampere", 1536, 255, 64 * k, 64 * k, 100 * k},
    {87, "Ampere", 1536, 255, 64 * k, 64 * k, 164 * k},
    {88, "Ampere", 1536, 255, 64 * k, 64 * k, 100 * k},
    {89, "Ada", 1536, 255, 64 * k, 64 * k, 100 * k},
    {90, "Hopper", 2048, 255, 64 * k, 64 * k, 228 * k},
    {100, "Blackwell", 2048, 255, 64 * k, 64 * k, 228 * k},
    {103, "Blackwell", 2048, 255, 64 * k, 64 * k, 228 * k},
    {110, "Blackwell", 1536, 255, 64 * k, 64 * k, 228 * k},
    {120, "Blackwell", 1536, 255, 64 * k, 64 * k, 100 * k},
    {121, "Blackwell", 1536, 255, 64 * k, 64 * k, 100 * k},
});

}  // namespace

std::span<const Arch> architectures() { return table; }

const Arch& arch_for(int capability) {
  const Arch* found = &table.front();
  for (const Arch& arch : table) {
    if (arch.capability <= capability) found = &arch;
  }
  return *found;
}

const Arch& parse_arch(std::string_view text) {
  static const Pattern pattern(R"((?:(?:sm|compute|cc)[ _-]?)?(\d{1,2})\.?(\d)[af]?)");
  const std::string name = folded(text);
  if (const auto match = name.size() < 20 ? pattern.match(name) : std::nullopt) {
    const int capability = std::stoi((*match)[1] + (*match)[2]);
    if (const Arch& arch = arch_for(capability); arch.capability == capability) return arch;
  }
  std::string known;
  for (const Arch& arch : table) known += (known.empty() ? "" : ", ") + arch.name();
  throw std::invalid_argument(
      fmt::format("\"{}\" is not a known architecture. Use one of {}.", text, known));
}

}  // namespace dim3viz
