// `cudaGraphSetConditional`. Its handle is the address of a word that the graph's launch reads.

#include "sim/caller.h"
#include "sim/decoder.h"

namespace dim3viz::sim {
namespace {

void set_graph_condition(Warp& warp, const Step& step, Mask lanes) {
  for (const unsigned lane : Lanes{lanes}) {
    const Caller caller(warp, step, lane);
    const auto value = caller.argument<std::uint32_t>(1);
    if (std::byte* word = caller.place(caller.argument(0), sizeof value)) {
      std::memcpy(word, &value, sizeof value);
    } else {
      caller.fail("gives cudaGraphSetConditional something that is not a handle.",
                  "Give it one from cudaGraphConditionalHandleCreate.");
    }
  }
}

}  // namespace

bool decode_graph_call(Decoder& d, std::string_view function, const Signature& call) {
  if (function != "cudaGraphSetConditional" || call.arguments.size() != 2) return false;
  d.step.run = set_graph_condition;
  // No observer sees the store, so its blocks must run in order, and its launches must all run.
  return d.context.program.allocates = true;
}

}  // namespace dim3viz::sim
