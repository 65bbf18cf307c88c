// The cluster's barrier, and the addresses of other blocks' shared memory.

#include "sim/addressing.h"
#include "sim/decoder.h"

namespace dim3viz::sim {
namespace {

/// With `variant` 1 it is relaxed, and so orders memory only through a fence.
void arrive_at_cluster_barrier(Warp& warp, const Step& step, Mask lanes) {
  warp.block.arrive_in_cluster(warp, lanes, step.variant == 0 || warp.block.program.has_wide_fence);
}

/// The upper half of a generic address stays as it is.
void map_to_rank(Warp& warp, const Step& step, Mask lanes) {
  const Row& addresses = warp.in(step.in[0]);
  fill(warp.out(step.out[0]), lanes, [&](unsigned lane) {
    return std::uint64_t{addresses.high[lane]} << 32U |
           in_block_of(warp, addresses.low[lane], warp.in(step.in[1]).low[lane]);
  });
}

void find_rank(Warp& warp, const Step& step, Mask lanes) {
  fill(warp.out(step.out[0]), lanes, [&](unsigned lane) {
    const unsigned peer =
        window_at(warp, lane, generic_address(Space::shared, warp.in(step.in[0])[lane])).peer;
    return peer == nowhere ? warp.block.cluster.rank : peer;
  });
}

}  // namespace

bool decode_cluster(Decoder& d) {
  Step& step = d.step;
  if (d.name() == "barrier" && d.take("cluster")) {
    d.take("aligned");
    step.number = of_cluster;
    step.variant = d.take_any({"relaxed", "release", "acquire"}) == 0U ? 1 : 0;
    if (d.take_one({"arrive", "wait"}) == 0) {
      step.run = arrive_at_cluster_barrier;
    } else {
      step.flow = Flow::partial_barrier;
    }
  } else if (d.name() == "mapa" || d.name() == "getctarank") {
    d.take_space();
    step.type = d.take_type();
    step.run = d.name() == "mapa" ? map_to_rank : find_rank;
    d.bind(d.name() == "mapa" ? 2 : 1);
  } else {
    return false;
  }
  d.context.program.uses_clusters = true;
  return true;
}

}  // namespace dim3viz::sim
