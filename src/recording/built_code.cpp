#include "recording/built_code.h"

#include <nlohmann/json.hpp>

#include "base/files.h"

namespace dim3viz {

void write_built_code(const std::filesystem::path& file, const BuiltCode& code) {
  nlohmann::json modules = nlohmann::json::array();
  for (const auto& [module, resources] : code.modules) {
    nlohmann::json kernels = nlohmann::json::object();
    for (const auto& [symbol, each] : resources)
      kernels[symbol] = {each.registers, each.static_shared, each.local_bytes};
    modules.push_back({{"ptx", module.ptx}, {"described", module.described}, {"kernels", kernels}});
  }
  const auto bytes = nlohmann::json::to_cbor({{"modules", modules}, {"misfit", code.misfit}});
  write_whole_file(file, std::as_bytes(std::span(bytes)));
}

BuiltCode read_built_code(const std::filesystem::path& file) {
  const auto all = nlohmann::json::from_cbor(read_whole_file(file, std::uintmax_t{1} << 32U));
  BuiltCode code{.misfit = all.at("misfit")};
  for (const auto& module : all.at("modules")) {
    BuiltModule& built = code.modules.emplace_back();
    module.at("ptx").get_to(built.module.ptx);
    module.at("described").get_to(built.module.described);
    for (const auto& [symbol, each] : module.at("kernels").items())
      built.resources[symbol] = {each.at(0), each.at(1), each.at(2)};
  }
  return code;
}

}  // namespace dim3viz
