#include "runtime/ending.h"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>

#include "runtime/context.h"
#include "runtime/probes.h"
#include "runtime/results.h"

namespace dim3viz::runtime {
namespace {

/// One note for each line that allocated them.
void report_leaks(Context& context) {
  std::map<recorded::Place, std::vector<const Allocation*>> by_place;
  for (const Allocation* allocation : context.allocations.in_use()) {
    if (allocation->may_leak && !allocation->is_variable && !allocation->registered)
      by_place[allocation->made.place].push_back(allocation);
  }
  for (const auto& [place, leaks] : by_place) {
    Count bytes = 0;
    for (const Allocation* leak : leaks) bytes += leak->buffer.bytes;
    const recorded::Buffer& first = leaks.front()->buffer;
    const std::string subject = leaks.size() == 1 ? first.name + " is"
                                                  : fmt::format("{} and {} are", first.name,
                                                                counted(leaks.size() - 1, "other"));
    context.log.report_late({Severity::note, Code::leak,
                             fmt::format("At {}, {} allocated ({}) and never freed.",
                                         short_name(place), subject, counted(bytes, "byte")),
                             fmt::format("Call {} after the last use.",
                                         first.kind == recorded::Buffer::pinned ? "cudaFreeHost"
                                         : leaks.front()->made.call == "cudaMallocMipmappedArray"
                                             ? "cudaFreeMipmappedArray"
                                         : first.kind == recorded::Buffer::array ? "cudaFreeArray"
                                                                                 : "cudaFree"),
                             place.file, place.line},
                            leaks.front()->event);
  }
}

void report_unprinted(Context& context) {
  if (context.unprinted.empty()) return;
  const recorded::Place& place = context.printer;
  context.log.report_late(
      {Severity::warning, Code::lost_result,
       fmt::format("What the launch at {} prints never appears, since the program ends without "
                   "waiting for it.",
                   short_name(place)),
       "Call cudaDeviceSynchronize() before the end.", place.file, place.line},
      std::nullopt);
}

pid_t first_process = 0;

[[gnu::constructor]] void note_process() { first_process = getpid(); }

/// This comes after all of the program's own destructors.
[[gnu::destructor]] void finish_program() {
  if (!Context::exists() || getpid() != first_process) return;
  Context& context = Context::get();
  // Another thread may be in the middle of a launch, which the end cuts short.
  const std::unique_lock lock(context.mutex, std::try_to_lock);
  if (!lock) return;
  for (const Allocation* allocation : context.allocations.in_use())
    context.part<Results>().close(context, *allocation);
  context.part<Probes>().close(context);
  report_unprinted(context);
  // After a kernel's fault, nothing can be freed.
  if (context.fault == cudaSuccess) report_leaks(context);
  context.log.flush();
}

}  // namespace

void refuse_program(Context& context, const std::string& reason) {
  context.log.flush();
  context.log.journal.refuse(reason);
  std::fflush(stdout);
  std::_Exit(2);
}

void die_of(int signal) {
  sigset_t only;
  sigemptyset(&only);
  sigaddset(&only, signal);
  std::signal(signal, SIG_DFL);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  std::raise(signal);
  std::_Exit(128 + signal);
}

}  // namespace dim3viz::runtime
