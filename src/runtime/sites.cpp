#include "runtime/sites.h"

#include <link.h>

#include <cpptrace/basic.hpp>
#include <mutex>
#include <unordered_map>

#include "ptx/parser.h"

namespace dim3viz::runtime {
namespace {

/// What one return address stands for, with the functions that were inlined there.
struct FrameSource {
  recorded::Place place;
  bool in_algorithm = false;  ///< Of Thrust, CUB or libcu++.
};

/// Libraries' debugging information is large, and is never the user's.
bool is_in_program(std::uintptr_t address) {
  // The first object is the program itself.
  return dl_iterate_phdr(
             [](dl_phdr_info* object, std::size_t, void* wanted) {
               const auto at = *static_cast<std::uintptr_t*>(wanted) - object->dlpi_addr;
               const auto holds = [&](const auto& part) {
                 return at - part.p_vaddr < part.p_memsz;
               };
               return std::ranges::any_of(std::span(object->dlpi_phdr, object->dlpi_phnum), holds)
                          ? 1
                          : -1;
             },
             &address) > 0;
}

FrameSource resolve_frame(std::uintptr_t address) {
  FrameSource source;
  if (!is_in_program(address)) return source;
  for (const cpptrace::stacktrace_frame& frame : cpptrace::raw_trace{{address}}.resolve()) {
    const std::filesystem::path file = std::filesystem::path(frame.filename).lexically_normal();
    const auto has = [&](std::string_view part) {
      return file.native().find(part) != std::string::npos;
    };
    if (has("/include/cccl/") || has("/include/thrust/") || has("/include/cub/")) {
      source.in_algorithm = true;
    } else if (frame.line.value_or(0) != 0 && !ptx::is_library_file(file.native()) &&
               !has(".cudafe1.") && !has("link.stub")) {
      source.place = {file, frame.line.value()};
      break;
    }
  }
  return source;
}

}  // namespace

Site current_site(std::string call) {
  constexpr std::size_t most_frames = 64;
  // These are never destroyed, since a program's own destructors still make calls.
  static auto& mutex = *new std::recursive_mutex;
  static auto& known = *new std::unordered_map<std::uintptr_t, FrameSource>;

  const cpptrace::raw_trace stack = cpptrace::raw_trace::current(1, most_frames);
  const std::scoped_lock lock(mutex);
  Site site{std::move(call)};
  for (const std::uintptr_t address : stack) {
    auto found = known.find(address);
    if (found == known.end()) found = known.emplace(address, resolve_frame(address)).first;
    site.direct &= !found->second.in_algorithm;
    site.place = found->second.place;
    if (site.place.line != 0) break;
  }
  return site;
}

}  // namespace dim3viz::runtime
