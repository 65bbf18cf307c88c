#include "sim/warp.h"

namespace dim3viz::sim {

Warp::Warp(Block& block, unsigned index)
    : block(block), index(index), constants(block.program.constants.data()) {
  const unsigned first = index * warp_size;
  present =
      all_lanes >> (warp_size - std::min(warp_size, block.launch.threads_per_block() - first));
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const Dim3 thread = unravel(first + lane, block.launch.block);
    for (int axis = 0; axis < 3; ++axis) thread_index[axis][lane] = thread[axis];
  }
  change_frame(kernel_frame());
  const Routine& kernel = block.program.routines[block.routine];
  for (const Step& step : kernel.invariants) step.run(*this, step, all_lanes);
  places.resize(kernel.invariant_addresses);
  for (const unsigned branch : kernel.invariant_branches)
    taking.push_back(guarded_lanes(*this, block.program.steps[branch], all_lanes));
}

Frame Warp::kernel_frame() const {
  // A kernel's copy or fill belongs to the line that asked for it.
  const bool is_copy =
      block.grid != 0 && block.program.kernels.at(block.routine).name.starts_with("cudaMem");
  return {.routine = block.routine,
          .local_end = block.program.routines[block.routine].local_size,
          .line = is_copy ? block.children.started.back().site.line : 0};
}

void Warp::reset() {
  const Routine& kernel = block.program.routines[block.routine];
  if (!local[0].empty()) {
    // What an unset variable holds must not depend on which block ran here before.
    for (auto& bytes : local) bytes.assign(kernel.local_size, {});
  }
  polling = {};
  aborted = 0;
  errors = {};
  copies.reset();
  enter(kernel_frame());
  paths.reset(present, kernel.start, frame);
  undefined.reset();
  if (!kernel.unset_registers.empty() || !kernel.unset_locals.empty())
    undefined.enter(*this, present);
}

[[gnu::noinline]] void Warp::change_frame(const Frame& next) {
  frame = next;
  const std::size_t needed = frame.register_start + block.program.routines[frame.routine].registers;
  if (rows.size() < needed) rows.resize(needed);
  if (local[0].size() < frame.local_end) {
    for (auto& bytes : local) bytes.resize(frame.local_end);
  }
  registers = &rows[frame.register_start];
}

Site Warp::site(unsigned lane) const {
  return {{block.index, unravel(index * warp_size + lane, block.launch.block)}, line, block.grid};
}

}  // namespace dim3viz::sim
