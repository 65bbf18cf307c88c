#include "sim/program.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace dim3viz::sim {

std::string Program::file_of(unsigned line) const {
  const auto file = files.find(lines[line].file);
  return file == files.end() ? "" : file->second;
}

std::string Program::place(unsigned line) const {
  if (line == 0) return "library code";
  return fmt::format("{}:{}", std::filesystem::path(file_of(line)).filename().string(),
                     lines[line].number);
}

void refuse(const Program& program, unsigned line, std::string_view what) {
  throw Unsupported(fmt::format(
      "{}: The kernel uses {}. dim3viz cannot run that; docs/kernels.md lists what it can.",
      program.place(line), what));
}

Memory Program::make_memory(unsigned dynamic_shared) const {
  Memory memory;
  for (Region region : regions) {
    if (region.role == Region::dynamic_shared) {
      region.size = dynamic_shared;
      region.shared_offset = dynamic_shared_offset;
    }
    memory.add(std::move(region));
  }
  for (unsigned i = 0; i < initial.size(); ++i)
    std::ranges::copy(initial[i], memory.bytes(i).begin());
  return memory;
}

}  // namespace dim3viz::sim
