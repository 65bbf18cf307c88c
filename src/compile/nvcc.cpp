#include "compile/nvcc.h"

#include <fmt/format.h>

#include <stdexcept>

#include "base/files.h"
#include "base/system.h"

namespace dim3viz {

std::vector<std::string> find_nvcc() {
  constexpr const char* fix =
      "Install the CUDA toolkit (it needs no GPU) and set DIM3VIZ_NVCC to its nvcc. A .ptx file or "
      "a "
      "recording opens without it.";
  const std::string chosen = environment("DIM3VIZ_NVCC");
  if (!chosen.empty() && chosen != DIM3VIZ_NVCC) {
    if (can_run(chosen)) return {chosen};
    throw std::runtime_error(
        fmt::format("There is no nvcc at {}, which DIM3VIZ_NVCC names. {}", chosen, fix));
  }
  if (can_run(DIM3VIZ_NVCC)) {
    if (can_run(DIM3VIZ_HOST_COMPILER)) return {DIM3VIZ_NVCC, "-ccbin", DIM3VIZ_HOST_COMPILER};
    return {DIM3VIZ_NVCC};
  }
  if (const auto found = find_program("nvcc")) return {*found};
  if (const char* usual = "/usr/local/cuda/bin/nvcc"; can_run(usual)) return {usual};
  throw std::runtime_error(
      fmt::format("A .cu file needs nvcc, and there is none on PATH. {}", fix));
}

Nvcc::Nvcc(std::string subject, Progress& progress, std::chrono::seconds limit)
    : subject_(std::move(subject)), progress_(progress), limit_(limit) {}

std::filesystem::path Nvcc::write(const char* name, std::string_view text) const {
  write_whole_file(folder() / name, std::as_bytes(std::span(text)));
  return folder() / name;
}

ChildResult Nvcc::run(const std::vector<std::string>& arguments) const {
  std::vector<std::string> command = command_;
  command.insert(command.end(), arguments.begin(), arguments.end());
  const auto left =
      limit_ - std::chrono::round<std::chrono::seconds>(std::chrono::steady_clock::now() - start_);
  ChildResult result{.timed_out = true};
  if (left.count() > 0) result = run_child(command, folder_, left, progress_);
  if (result.timed_out) {
    throw std::runtime_error(
        fmt::format("Compiling {} was stopped after {} s. Move the kernel to a smaller file.",
                    subject_, limit_.count()));
  }
  return result;
}

}  // namespace dim3viz
