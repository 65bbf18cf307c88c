#pragma once

// While a stream is capturing, what it is given becomes a graph instead of being done.

#include <thread>

#include "runtime/stream_table.h"

namespace dim3viz::runtime {

struct Capture {
  std::uint64_t id = 0;
  cudaGraph_t graph = nullptr;
  bool made_graph = true;  ///< Rather than adding to one that the program had.
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  std::thread::id thread;
  Site begun;
  std::vector<cudaStream_t> streams;  ///< The first is the one in which it began.
  std::set<cudaGraphNode_t> loose;    ///< Its nodes that no other depends on.
  std::optional<Site> spoilt;         ///< By this call.
  bool ended = false;
};

void capture_node(Context& context, Stream& stream, Node node);

/// For a stream that waits for an event of a capture.
void join_capture(Stream& stream, const Frontier& event);

/// For a launch that has failed, in a stream that may be capturing.
void spoil_capture(Context& context, cudaStream_t handle);

/// For a stream that is being destroyed.
void abandon_capture(Context& context, const Stream& stream);

// These throw Failure for a call that a capture forbids, and spoil that capture.

void check_capture_is_valid(const Capture& capture);
void refuse_if_capturing(const Stream& stream);
[[noreturn]] void refuse_captured_event(Capture& capture);
[[noreturn]] void refuse_uncaptured_event(Capture& capture);

/// The legacy stream would have to wait for any blocking stream that is capturing.
void check_apart_from_captures(Context& context, const Stream& stream);

/// For a call that waits for every stream.
void check_nothing_captures(Context& context);

/// For a call such as `cudaMalloc`, which a capture's mode may allow.
void check_capture_mode(Context& context);

}  // namespace dim3viz::runtime
