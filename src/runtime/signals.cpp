// Explains a crash of the host code. The handler does more than POSIX allows one to, which is safe
// enough for a signal that the thread's own instruction has raised.

#include <fmt/format.h>
#include <ucontext.h>
#include <unistd.h>

#include <csignal>
#include <cstring>

#include "runtime/context.h"
#include "runtime/ending.h"
#include "runtime/host_heap.h"
#include "runtime/names.h"
#include "runtime/sites.h"

namespace dim3viz::runtime {
namespace {

std::uint64_t top_of_stack = 0;
volatile std::sig_atomic_t fatal_signal = 0;

/// A processor does not tell which address it refused if no memory could ever lie there. The
/// registers hold it, though they may hold other device pointers too.
const Allocation* device_memory_in(Context& context, const ucontext_t& state,
                                   std::string_view line) {
  const Allocation* best = nullptr;
  std::size_t best_length = 0;
  for (const auto value : state.uc_mcontext.gregs) {
    const auto address = static_cast<std::uint64_t>(value);
    const Allocation* allocation =
        is_device_address(address) ? context.allocations.find(address) : nullptr;
    if (allocation == nullptr || address - allocation->address > sim::largest_region) continue;
    const std::string& name = allocation->buffer.name;
    const std::size_t length = line.find(name) != std::string_view::npos ? name.size() : 0;
    if (best != nullptr && length <= best_length) continue;
    best = allocation;
    best_length = length;
  }
  return best;
}

Finding explain_allocation(const Allocation& allocation, std::uint64_t address) {
  const std::string& name = allocation.buffer.name;
  Finding finding{
      .severity = Severity::error, .code = Code::out_of_bounds, .related = history_of(allocation)};
  if (!allocation.host_can_use()) {
    finding.code = Code::device_pointer;
    finding.cause = fmt::format("the host uses {}, which points to device memory.", name);
    finding.fix =
        "Only kernels can follow that pointer. Copy the data with cudaMemcpy, or allocate "
        "it with cudaMallocManaged.";
  } else if (allocation.freed) {
    finding.cause = fmt::format("the host uses {}, which has been freed.", name);
    finding.fix = "Free it after its last use.";
  } else {
    finding.cause = fmt::format("the host uses byte {} of {}, which has {}.",
                                static_cast<std::int64_t>(address - allocation.address), name,
                                counted(allocation.buffer.bytes, "byte"));
    finding.fix =
        "Keep the index below the size, and check that the allocation's size is in bytes.";
  }
  return finding;
}

Finding explain_crash(int signal, const siginfo_t& info, const Site& call) {
  constexpr std::uint64_t null_reach = 1U << 20U, stack_reach = std::uint64_t{1} << 34U;
  const auto crash = [](std::string cause, std::string fix) {
    return Finding{Severity::error, Code::crash, std::move(cause), std::move(fix)};
  };
  const std::uint64_t address = address_of(info.si_addr);
  if (OwnAllocations::in_force()) {
    return crash(
        fmt::format("the program crashes inside {}.", call.call.empty() ? "the launch" : call.call),
        "Check the pointers that it is given, and whether earlier host code has written out of "
        "bounds.");
  }
  if (signal == SIGABRT) {
    return crash("the host code aborts.",
                 "Its last message tells why: an assertion has failed, nothing has caught an "
                 "exception, or the heap is damaged.");
  }
  if (signal == SIGFPE)
    return crash("the host divides an integer by zero.", "Check the divisor first.");
  if (signal == SIGILL) {
    return crash("the host reaches an illegal instruction.",
                 "Check that every function that has a result ends with a return.");
  }
  if (info.si_code != SI_KERNEL && address < null_reach) {
    return crash("the host follows a null pointer.",
                 "Check that the pointer is set, and that the call which allocates it succeeds.");
  }
  if (top_of_stack - address < stack_reach) {
    return crash(
        "the host runs out of stack.",
        "Allocate large arrays with malloc or std::vector, and check that recursion ends.");
  }
  return crash("the host uses memory that it does not have.",
               "Check this line's pointers and indices.");
}

void on_crash(int signal, siginfo_t* info, void* state) {
  const int old_errno = errno;
  const bool is_access = signal == SIGSEGV || signal == SIGBUS;
  const bool is_protected = signal == SIGSEGV && info->si_code == SEGV_ACCERR;
  const auto expect_death = [&] {
    // Explaining needs the heap, which a damaged program may have left locked.
    constexpr unsigned most_seconds = 10;
    fatal_signal = signal;
    std::signal(SIGALRM, [](int) { die_of(fatal_signal); });
    alarm(most_seconds);
  };
  if (fatal_signal != 0) die_of(fatal_signal);
  if (!is_protected) expect_death();
  const recorded::Place place = current_site("").place;
  if (place.line == 0 && !is_protected) die_of(signal);

  Context& context = Context::get();
  const std::scoped_lock lock(context.mutex);
  const std::uint64_t address = address_of(info->si_addr);
  if (is_protected && context.hazards.host_touched(address, place)) {
    errno = old_errno;
    return;
  }
  expect_death();
  const Allocation* allocation = nullptr;
  if (is_access) {
    allocation =
        info->si_code == SI_KERNEL
            ? device_memory_in(context, *static_cast<ucontext_t*>(state), source_line(place))
            : context.allocations.find(address);
  }
  Finding finding = allocation != nullptr ? explain_allocation(*allocation, address)
                                          : explain_crash(signal, *info, context.site);
  finding.cause = fmt::format("At {}, {}", short_name(place), finding.cause);
  finding.file = place.file;
  finding.line = place.line;
  context.log.report(std::move(finding));
  recorded::Event event = event_at(recorded::Event::host_access, {.place = place});
  if (allocation != nullptr) event.reads.push_back({allocation->number});
  context.log.add(event);
  context.log.flush();
  die_of(signal);
}

[[gnu::constructor]] void handle_crashes() {
  // The main thread's handler needs a stack of its own, for when that has run out.
  static std::array<std::byte, 4U << 20U> spare;
  const stack_t stack{.ss_sp = spare.data(), .ss_size = spare.size()};
  sigaltstack(&stack, nullptr);
  top_of_stack = address_of(__builtin_frame_address(0));
  struct sigaction action{};
  action.sa_sigaction = on_crash;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  for (const int signal : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT})
    sigaction(signal, &action, nullptr);
}

}  // namespace
}  // namespace dim3viz::runtime
