#include "subject/log_words.h"

#include <fmt/format.h>

#include "base/pattern.h"
#include "launch/notation.h"
#include "ptx/names.h"

namespace dim3viz {

std::string kernel_in(const LogEntry& entry) {
  static const Pattern noise(
      R"(^void |<unnamed>::|\(anonymous namespace\)::|\((?:unsigned |long |int|short|char)*(?:long)?\))");
  static const Pattern is_true(R"(\(bool\)1)"), is_false(R"(\(bool\)0)");
  std::string name = ptx::without_parameters(ptx::demangled(entry.function)).substr(0, 1000);
  if (name.find_first_of("<( ") == std::string::npos) return name;
  name = is_false.replace_in(is_true.replace_in(name, "true"), "false");
  return noise.replace_in(name, "");
}

std::string describe(const LogEntry& entry) {
  const std::string kernel = fmt::format("{:.80}", kernel_in(entry));
  if (!entry.grid || !entry.block) {
    std::string text = entry.what.empty() ? "An error" : entry.what;
    if (text.ends_with('.')) text.pop_back();
    if (!kernel.empty()) text += ", in " + kernel;
    if (!entry.place.empty()) text += fmt::format(" at {:.80}", entry.place);
    if (!entry.thread) return text;
    return fmt::format("{}, by thread {}{} of block {}", text, tuple(entry.thread->thread),
                       entry.rival ? " and thread " + tuple(*entry.rival) : "",
                       tuple(entry.thread->block));
  }
  std::string text = fmt::format("{}grid {}, block {}", kernel.empty() ? "" : kernel + ": ",
                                 shape(*entry.grid), shape(*entry.block));
  if (entry.regs) text += ", " + counted(*entry.regs, "register");
  if (entry.static_shared || entry.dynamic_shared) {
    text += fmt::format(
        ", {}{} of shared memory", entry.rounded ? "about " : "",
        counted(Count{entry.static_shared.value_or(0)} + entry.dynamic_shared.value_or(0), "byte"));
  }
  if (entry.capability) text += fmt::format(", sm_{}", *entry.capability);
  return text;
}

std::string empty_log_reason(ToolLog::Tool tool) {
  if (tool == ToolLog::Tool::sanitizer) {
    return "This log of Compute Sanitizer has no error in a kernel, so it names no thread. Copy a "
           "report that has \"by thread (x,y,z) in block (a,b,c)\".";
  }
  if (tool == ToolLog::Tool::profiler) {
    return "This log of Nsight Compute gives no grid and block. Run ncu with --section "
           "LaunchStats, or print a saved report with ncu --import.";
  }
  return "That text names no thread or launch. Give a device assert's message, or what Compute "
         "Sanitizer or Nsight Compute printed.";
}

}  // namespace dim3viz
