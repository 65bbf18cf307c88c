#include "runtime/capture.h"

#include "runtime/context.h"
#include "runtime/handles.h"

namespace dim3viz::runtime {
namespace {

thread_local cudaStreamCaptureMode own_capture_mode = cudaStreamCaptureModeGlobal;

struct Captures {
  std::vector<std::shared_ptr<Capture>> active;
  std::uint64_t begun = 0;
  std::vector<cudaGraphEdgeData> plain_edges;  ///< For `cudaStreamGetCaptureInfo` to point to.
};

Failure capture_failure(const Capture& capture, cudaError_t error, std::string cause,
                        std::string fix) {
  return {.error = error,
          .cause = std::move(cause),
          .fix = std::move(fix),
          .related = {related(capture.begun.place, "where the capture began")}};
}

[[noreturn]] void spoil(Capture& capture, cudaError_t error, std::string cause, std::string fix) {
  if (!capture.spoilt) capture.spoilt = Context::get().site;
  throw capture_failure(capture, error, std::move(cause), std::move(fix));
}

[[noreturn]] void refuse_in_capture(Capture& capture) {
  spoil(capture, cudaErrorStreamCaptureUnsupported,
        "it cannot be called while a stream is capturing.",
        "Call it before cudaStreamBeginCapture or after cudaStreamEndCapture.");
}

void check_mode_is_known(cudaStreamCaptureMode mode) {
  if (static_cast<unsigned>(mode) <= cudaStreamCaptureModeRelaxed) return;
  throw Failure{cudaErrorInvalidValue, "there is no such mode.",
                "Give it cudaStreamCaptureModeGlobal."};
}

Stream& capturing_stream(Context& context, cudaStream_t handle) {
  Stream& stream = stream_of(context, handle);
  if (stream.frontier.capture) return stream;
  throw Failure{cudaErrorIllegalState, "its stream is not capturing.",
                "Call cudaStreamBeginCapture first."};
}

void add_each_once(std::vector<cudaGraphNode_t>& nodes, std::span<const cudaGraphNode_t> more) {
  for (cudaGraphNode_t node : more) {
    if (std::ranges::find(nodes, node) == nodes.end()) nodes.push_back(node);
  }
}

/// With a null graph, it makes one.
void begin_capture(Context& context, cudaStream_t handle, cudaStreamCaptureMode mode,
                   cudaGraph_t graph, std::span<const cudaGraphNode_t> after) {
  Stream& stream = stream_of(context, handle);
  check_mode_is_known(mode);
  if (stream.is_legacy()) {
    throw Failure{cudaErrorStreamCaptureUnsupported, "the default stream cannot capture.",
                  "Create a stream with cudaStreamCreate, and give it the work."};
  }
  if (stream.frontier.capture) {
    throw capture_failure(*stream.frontier.capture, cudaErrorIllegalState,
                          "its stream is capturing already.", "Call cudaStreamEndCapture first.");
  }
  const bool makes_graph = graph == nullptr;
  if (makes_graph) graph = context.part<Graphs>().add({fresh_handle<cudaGraph_t>()}).handle;
  auto& captures = context.part<Captures>();
  captures.active.push_back(std::make_shared<Capture>(Capture{++captures.begun,
                                                              graph,
                                                              makes_graph,
                                                              mode,
                                                              std::this_thread::get_id(),
                                                              context.site,
                                                              {stream.handle}}));
  stream.frontier = {captures.active.back()};
  add_each_once(stream.frontier.nodes, after);
}

void close_capture(Context& context, const std::shared_ptr<Capture>& capture, bool keeps_graph) {
  capture->ended = true;
  std::erase(context.part<Captures>().active, capture);
  for (cudaStream_t handle : capture->streams) {
    if (Stream* stream = context.part<StreamTable>().find_again(handle)) stream->frontier = {};
  }
  auto& graphs = context.part<Graphs>();
  if (!keeps_graph && capture->made_graph && graphs.has(capture->graph))
    graphs.remove(capture->graph);
}

/// Whether all that was captured comes before the end of the stream in which it began.
bool is_joined(const Graph& graph, const Frontier& origin) {
  std::set<cudaGraphNode_t> reached;
  for (std::vector<cudaGraphNode_t> next = origin.nodes; !next.empty();) {
    const auto found = graph.nodes.find(next.back());
    next.pop_back();
    if (found != graph.nodes.end() && reached.insert(found->first).second)
      next.insert(next.end(), found->second.after.begin(), found->second.after.end());
  }
  return std::ranges::includes(reached, origin.capture->loose);
}

/// The capture that the legacy stream would have to wait for, if this is that stream.
Capture* blocking_capture(Context& context, const Stream& stream) {
  if (!stream.is_legacy()) return nullptr;
  for (const auto& capture : context.part<Captures>().active) {
    for (cudaStream_t handle : capture->streams) {
      const Stream* member = context.part<StreamTable>().find_again(handle);
      if (member != nullptr && member->is_blocking()) return capture.get();
    }
  }
  return nullptr;
}

constexpr const char* implicit_cause =
    "it uses the default stream, which would have to wait for a stream that is capturing.";
constexpr const char* implicit_fix =
    "Give the work to the capturing stream, or do it outside the capture.";

cudaStreamCaptureStatus status_of_capture(Context& context, const Stream& stream) {
  if (const Capture* capture = blocking_capture(context, stream))
    throw capture_failure(*capture, cudaErrorStreamCaptureImplicit, implicit_cause, implicit_fix);
  const auto& capture = stream.frontier.capture;
  if (!capture) return cudaStreamCaptureStatusNone;
  return capture->spoilt ? cudaStreamCaptureStatusInvalidated : cudaStreamCaptureStatusActive;
}

}  // namespace

void capture_node(Context& context, Stream& stream, Node node) {
  auto& [capture, last] = stream.frontier;
  check_capture_is_valid(*capture);
  auto& graphs = context.part<Graphs>();
  node.after = last;
  auto* const added = graphs.add_node(graphs.graph(capture->graph), std::move(node));
  for (cudaGraphNode_t earlier : last) capture->loose.erase(earlier);
  if (stream.handle != capture->streams.front()) capture->loose.insert(added);
  last = {added};
}

void join_capture(Stream& stream, const Frontier& event) {
  Capture& capture = *event.capture;
  if (capture.ended) refuse_captured_event(capture);
  check_capture_is_valid(capture);
  if (stream.is_legacy())
    spoil(capture, cudaErrorStreamCaptureImplicit, implicit_cause, implicit_fix);
  if (!stream.frontier.capture) {
    stream.frontier.capture = event.capture;
    capture.streams.push_back(stream.handle);
  } else if (stream.frontier.capture != event.capture) {
    capture.spoilt = Context::get().site;
    spoil(*stream.frontier.capture, cudaErrorStreamCaptureMerge,
          "its stream and its event belong to different captures.",
          "Begin one capture, and let the other streams join it by waiting for its events.");
  }
  add_each_once(stream.frontier.nodes, event.nodes);
}

void spoil_capture(Context& context, cudaStream_t handle) {
  const auto& capture = stream_of(context, handle).frontier.capture;
  if (capture && !capture->spoilt) capture->spoilt = context.site;
}

void abandon_capture(Context& context, const Stream& stream) {
  const std::shared_ptr<Capture> capture = stream.frontier.capture;
  if (capture && capture->streams.front() == stream.handle) close_capture(context, capture, false);
}

void check_capture_is_valid(const Capture& capture) {
  if (!capture.spoilt) return;
  Failure failure =
      capture_failure(capture, cudaErrorStreamCaptureInvalidated,
                      "an earlier call has spoilt the capture.", "Correct that call.");
  failure.related.push_back(related(capture.spoilt->place, "the call that spoilt it"));
  throw Failure(std::move(failure));
}

void refuse_if_capturing(const Stream& stream) {
  if (stream.frontier.capture) refuse_in_capture(*stream.frontier.capture);
}

void refuse_captured_event(Capture& capture) {
  spoil(capture, capture.ended ? cudaErrorInvalidValue : cudaErrorCapturedEvent,
        "its event was last recorded in a capture, where it only marks a place in the graph.",
        "Record the event outside the capture, or with cudaEventRecordExternal.");
}

void refuse_uncaptured_event(Capture& capture) {
  spoil(capture, cudaErrorStreamCaptureIsolation,
        "its stream is capturing, but its event was recorded outside the capture.",
        "Wait for the event before the capture begins, or give the flag cudaEventWaitExternal.");
}

void check_apart_from_captures(Context& context, const Stream& stream) {
  if (Capture* capture = blocking_capture(context, stream))
    spoil(*capture, cudaErrorStreamCaptureImplicit, implicit_cause, implicit_fix);
}

void check_nothing_captures(Context& context) {
  const auto& active = context.part<Captures>().active;
  if (!active.empty()) refuse_in_capture(*active.front());
}

void check_capture_mode(Context& context) {
  if (own_capture_mode == cudaStreamCaptureModeRelaxed) return;
  for (const auto& capture : context.part<Captures>().active) {
    if (capture->thread == std::this_thread::get_id()
            ? capture->mode != cudaStreamCaptureModeRelaxed
            : capture->mode == cudaStreamCaptureModeGlobal && own_capture_mode == capture->mode)
      refuse_in_capture(*capture);
  }
}

extern "C" {

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return answer(__func__,
                [&](Context& context) { begin_capture(context, stream, mode, nullptr, {}); });
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t* after,
                                          const cudaGraphEdgeData* /*edges*/, std::size_t count,
                                          cudaStreamCaptureMode mode) {
  return answer(__func__, [&](Context& context) {
    check_nodes(context.part<Graphs>().graph(graph), nodes_at(after, count));
    begin_capture(context, stream, mode, graph, nodes_at(after, count));
  });
}

cudaError_t cudaStreamEndCapture(cudaStream_t handle, cudaGraph_t* graph) {
  return answer(__func__, [&](Context& context) {
    if (graph != nullptr) *graph = nullptr;
    const Stream& stream = capturing_stream(context, handle);
    const std::shared_ptr<Capture> capture = stream.frontier.capture;
    if (capture->streams.front() != stream.handle) {
      spoil(*capture, cudaErrorStreamCaptureUnmatched, "the capture began in another stream.",
            "End it in the stream in which it began.");
    }
    const bool is_own = capture->mode == cudaStreamCaptureModeRelaxed ||
                        capture->thread == std::this_thread::get_id();
    const bool joined = is_joined(context.part<Graphs>().graph(capture->graph), stream.frontier);
    close_capture(context, capture, is_own && joined && !capture->spoilt);
    if (!is_own) {
      throw capture_failure(*capture, cudaErrorStreamCaptureWrongThread,
                            "another host thread began the capture.",
                            "End it in that thread, or use cudaStreamCaptureModeRelaxed.");
    }
    check_capture_is_valid(*capture);
    if (!joined) {
      throw capture_failure(*capture, cudaErrorStreamCaptureUnjoined,
                            "another stream has captured work that this one has not waited for.",
                            "Record an event at the end of that stream, and have this one wait for "
                            "it with cudaStreamWaitEvent.");
    }
    if (graph != nullptr) *graph = capture->graph;
  });
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus* status) {
  return answer(__func__, [&](Context& context) {
    target_of(status, "pCaptureStatus") = status_of_capture(context, stream_of(context, stream));
  });
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t handle, cudaStreamCaptureStatus* status,
                                     unsigned long long* id, cudaGraph_t* graph,
                                     const cudaGraphNode_t** after, const cudaGraphEdgeData** edges,
                                     std::size_t* count) {
  return answer(__func__, [&](Context& context) {
    const Stream& stream = stream_of(context, handle);
    target_of(status, "captureStatus_out") = status_of_capture(context, stream);
    if (*status != cudaStreamCaptureStatusActive) return;
    const auto& [capture, last] = stream.frontier;
    if (id != nullptr) *id = capture->id;
    if (graph != nullptr) *graph = capture->graph;
    if (after != nullptr) *after = last.data();
    if (count != nullptr) *count = last.size();
    if (edges == nullptr) return;
    auto& plain = context.part<Captures>().plain_edges;
    plain.resize(std::max(plain.size(), last.size()));
    *edges = plain.data();
  });
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t handle, cudaGraphNode_t* after,
                                                const cudaGraphEdgeData* /*edges*/,
                                                std::size_t count, unsigned flags) {
  return answer(__func__, [&](Context& context) {
    check_flags(flags, cudaStreamSetCaptureDependencies,
                "cudaStreamAddCaptureDependencies or cudaStreamSetCaptureDependencies");
    auto& [capture, last] = capturing_stream(context, handle).frontier;
    check_capture_is_valid(*capture);
    check_nodes(context.part<Graphs>().graph(capture->graph), nodes_at(after, count));
    // `after` may point into `last`.
    std::vector<cudaGraphNode_t> next;
    if (flags == cudaStreamAddCaptureDependencies) next = last;
    add_each_once(next, nodes_at(after, count));
    last = std::move(next);
  });
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* mode) {
  return answer(__func__, [&](Context& /*context*/) {
    check_mode_is_known(target_of(mode, "mode"));
    std::swap(*mode, own_capture_mode);
  });
}

}  // extern "C"
}  // namespace dim3viz::runtime
