#include "runtime/call.h"

#include <fmt/format.h>

#include "runtime/backlog.h"
#include "runtime/code.h"
#include "runtime/context.h"
#include "runtime/ending.h"
#include "runtime/errors.h"
#include "runtime/host_heap.h"
#include "runtime/host_threads.h"
#include "runtime/sites.h"

namespace dim3viz::runtime {
namespace {

thread_local cudaError_t last_error = cudaSuccess;

void record_failure(Context& context, Failure failure) {
  const Site& site = context.site;
  context.log.report(
      {Severity::error, failure.code,
       fmt::format("At {}, {} fails with {}: {}", short_name(site.place),
                   site.call.empty() ? "the launch" : site.call, error_name(failure.error),
                   failure.cause),
       std::move(failure.fix), site.place.file, site.place.line, std::move(failure.related)},
      site.call);
  recorded::Event event = failure.event.value_or(event_at(recorded::Event::other_call, site));
  event.error = error_name(failure.error);
  context.time.identify_call(context.log.add(event));
}

cudaError_t carry_out(Context& context, const std::function<void(Context&)>& body,
                      AfterFault after_fault) {
  try {
    if (in_host_function()) {
      throw Failure{cudaErrorNotPermitted, "a host function may not make CUDA calls.",
                    "Let it tell another thread to make the call."};
    }
    load_registered_code(context);
    if (context.fault_is_known && after_fault == AfterFault::fails) return context.fault;
    body(context);
    return cudaSuccess;
  } catch (const Failure& failure) {
    if (!failure.expected) record_failure(context, failure);
    return failure.error;
  }
}

}  // namespace

cudaError_t answer_at(Site site, const std::function<void(Context&)>& body,
                      AfterFault after_fault) {
  const OwnAllocations ours;
  const HostClock::Pause pause;
  Context& context = Context::get();
  const std::scoped_lock lock(context.mutex);
  context.site = std::move(site);
  try {
    context.time.begin_call();
    const cudaError_t result = carry_out(context, body, after_fault);
    context.time.end_call();
    if (result != cudaSuccess && result != cudaErrorNotReady) last_error = result;
    return result;
  } catch (const Lacking& lacking) {
    refuse_program(context, fmt::format("{}: The program uses {}. dim3viz cannot run that; "
                                        "docs/runtime.md lists what it can.",
                                        short_name(context.site.place), lacking.what));
  } catch (const sim::Unsupported& unsupported) {
    refuse_program(context, unsupported.what());
  } catch (const std::bad_alloc&) {
    refuse_program(context, short_name(context.site.place) +
                                ": This computer has too little memory to simulate that. Use "
                                "smaller data, or --fast.");
  } catch (const std::exception& error) {
    refuse_program(context, fmt::format("{}: {}", short_name(context.site.place), error.what()));
  }
}

cudaError_t answer(const char* name, const std::function<void(Context&)>& body,
                   AfterFault after_fault) {
  const OwnAllocations ours;
  const HostClock::Pause pause;
  return answer_at(current_site(name), body, after_fault);
}

}  // namespace dim3viz::runtime

namespace runtime = dim3viz::runtime;

cudaError_t cudaPeekAtLastError() { return runtime::last_error; }

cudaError_t cudaGetLastError() { return std::exchange(runtime::last_error, cudaSuccess); }
