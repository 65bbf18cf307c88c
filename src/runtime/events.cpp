#include "runtime/events.h"

#include <fmt/format.h>

#include <chrono>

#include "runtime/capture.h"
#include "runtime/context.h"
#include "runtime/handles.h"
#include "runtime/host_threads.h"

namespace dim3viz::runtime {
namespace {

struct StreamEvent {
  unsigned flags = 0;

  // Of the last time that it was recorded.
  Position position;
  std::optional<std::chrono::steady_clock::duration> host_time;
  unsigned thread = 0;
  std::uint64_t work_before = 0;
  Site site;
  Frontier frontier;  ///< If that was in a capture.
};

struct StreamEvents {
  std::map<cudaEvent_t, StreamEvent> all;
};

StreamEvent& event_of(Context& context, cudaEvent_t handle) {
  return held_by(context.part<StreamEvents>().all, handle, cudaErrorInvalidResourceHandle, "event",
                 "cudaEventCreate");
}

/// Throws a Failure if it stands for a place in a graph, rather than for work.
const StreamEvent& uncaptured_event(Context& context, cudaEvent_t handle) {
  const StreamEvent& event = event_of(context, handle);
  if (event.frontier.capture) refuse_captured_event(*event.frontier.capture);
  check_capture_mode(context);
  return event;
}

cudaError_t create_event(const char* call, cudaEvent_t* made, unsigned flags) {
  return answer(call, [&](Context& context) {
    cudaEvent_t& handle = target_of(made, "event");
    check_flags(flags, cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess,
                "cudaEventDefault, cudaEventBlockingSync or cudaEventDisableTiming");
    if ((flags & cudaEventInterprocess) != 0 && (flags & cudaEventDisableTiming) == 0) {
      throw Failure{cudaErrorInvalidValue, "an event that processes share cannot keep time.",
                    "Add cudaEventDisableTiming."};
    }
    handle = fresh_handle<cudaEvent_t>();
    context.part<StreamEvents>().all[handle].flags = flags;
  });
}

Failure external_outside_capture() {
  return {cudaErrorIllegalState, "its flag is only for a stream that is capturing.",
          "Give it 0 for its flags."};
}

cudaError_t record_in_stream(const char* call, cudaEvent_t handle, cudaStream_t in,
                             unsigned flags) {
  return answer(call, [&](Context& context) {
    StreamEvent& event = event_of(context, handle);
    check_flags(flags, cudaEventRecordExternal, "0 or cudaEventRecordExternal");
    const Frontier& frontier = stream_of(context, in).frontier;
    if (!frontier.capture && flags != 0) throw external_outside_capture();
    if (!frontier.capture || flags != 0)
      return enqueue(context, in, {task::RecordEvent{handle}, context.site});
    check_capture_is_valid(*frontier.capture);
    event.frontier = frontier;
  });
}

void check_timed(const StreamEvent& event) {
  if ((event.flags & cudaEventDisableTiming) != 0) {
    throw Failure{cudaErrorInvalidResourceHandle,
                  "one of its events was created with cudaEventDisableTiming.",
                  "Create both events with cudaEventCreate."};
  }
  if (!event.host_time) {
    throw Failure{cudaErrorInvalidResourceHandle, "one of its events has never been recorded.",
                  "Call cudaEventRecord for both events first."};
  }
}

void report_here(Context& context, Finding finding) {
  const recorded::Place& place = context.site.place;
  finding.cause = fmt::format("At {}, {}", short_name(place), finding.cause);
  finding.file = place.file;
  finding.line = place.line;
  context.log.report_late(std::move(finding), std::nullopt);
}

void explain_times(Context& context) {
  if (std::exchange(context.time.is_explained, true)) return;
  report_here(
      context,
      {.severity = Severity::note,
       .code = Code::clock,
       .cause = fmt::format("cudaEventElapsedTime gives times that are modelled for the {}, "
                            "not measured. Host code counts only between two events that "
                            "have no work for the GPU between them.",
                            context.gpu.name),
       .fix = "Use them to compare one version with another, and measure on a real GPU "
              "before you quote them."});
}

Awaited work_of_event(cudaEvent_t handle, const StreamEvent& event) {
  return {event.position.after,
          {.kind = timed::Command::wait_for_event, .event = address_of(handle)}};
}

}  // namespace

void check_event(Context& context, cudaEvent_t event) { event_of(context, event); }

void record_event(Context& context, cudaEvent_t handle, Position& position) {
  auto& all = context.part<StreamEvents>().all;
  const auto found = all.find(handle);
  if (found == all.end()) return;
  context.time.record(position, handle);
  found->second = {found->second.flags,           position,    HostClock::now(), thread_number(),
                   context.time.work_submitted(), context.site};
}

void await_event(Context& context, cudaEvent_t handle, Position& position) {
  const auto& all = context.part<StreamEvents>().all;
  const auto found = all.find(handle);
  if (found == all.end()) return;
  position.after.add(found->second.position.after);
  context.time.await(position, handle);
}

extern "C" {

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return create_event(__func__, event, cudaEventDefault);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return create_event(__func__, event, flags);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return answer(__func__, [&](Context& context) {
    check_event(context, event);
    context.part<StreamEvents>().all.erase(event);
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return record_in_stream(__func__, event, stream, 0);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return record_in_stream(__func__, event, stream, flags);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t handle, cudaEvent_t awaited, unsigned flags) {
  return answer(__func__, [&](Context& context) {
    const StreamEvent& event = event_of(context, awaited);
    check_flags(flags, cudaEventWaitExternal, "0 or cudaEventWaitExternal");
    Stream& stream = stream_of(context, handle);
    const auto& capture = stream.frontier.capture;
    if (!capture && flags != 0) throw external_outside_capture();
    if (flags == 0 && event.frontier.capture) return join_capture(stream, event.frontier);
    if (!capture || flags != 0)
      return enqueue(context, handle, {task::AwaitEvent{awaited}, context.site});
    if (event.host_time) refuse_uncaptured_event(*capture);
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return answer(__func__, [&](Context& context) {
    const StreamEvent& awaited = uncaptured_event(context, event);
    const unsigned stream = awaited.position.stream;
    wait_for(context, work_of_event(event, awaited));
    record_wait(context, stream);
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return answer(__func__, [&](Context& context) {
    poll(context, work_of_event(event, uncaptured_event(context, event)));
  });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return answer(__func__, [&](Context& context) {
    float& elapsed = target_of(milliseconds, "ms");
    const StreamEvent &first = uncaptured_event(context, start),
                      &last = uncaptured_event(context, end);
    check_timed(first);
    check_timed(last);
    for (const StreamEvent* event : {&last, &first}) {
      if (context.part<Order>().host_waited_for(event->position.after)) continue;
      report_here(context,
                  {.severity = Severity::error,
                   .code = Code::stream_race,
                   .cause = "cudaEventElapsedTime asks about an event that the host has not waited "
                            "for. On a GPU it fails with cudaErrorNotReady while the work before "
                            "the event is under way.",
                   .fix = "Call cudaEventSynchronize for that event first.",
                   .related = {related(event->site.place, "where the event was recorded")}});
      poll(context, work_of_event(event == &last ? end : start, *event));
    }
    std::chrono::duration<double, std::micro> between(context.time.time_of(end) -
                                                      context.time.time_of(start));
    // Programs also use events to time code that runs on the host alone.
    const auto on_host = *last.host_time - *first.host_time;
    if (first.work_before == last.work_before && first.thread == last.thread &&
        abs(on_host) > abs(between))
      between = on_host;
    elapsed = std::chrono::duration<float, std::milli>(between).count();
    explain_times(context);
  });
}

}  // extern "C"
}  // namespace dim3viz::runtime
