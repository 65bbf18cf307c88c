#include "runtime/stream_table.h"

#include "runtime/handles.h"

namespace dim3viz::runtime {

Stream& StreamTable::create(unsigned flags, int priority) {
  auto* const handle = fresh_handle<cudaStream_t>();
  return all_[handle] = {handle, ++created_, flags,
                         std::clamp(priority, greatest_priority, least_priority)};
}

Stream& StreamTable::own_stream(bool is_default) {
  thread_local cudaStream_t own = nullptr;
  if (Stream* stream = find_again(own)) return *stream;
  own = fresh_handle<cudaStream_t>();
  // Only the first is called the default stream, so that a finding can tell the others from it.
  return all_[own] = {own, is_default && !std::exchange(has_default_, true) ? 0 : ++created_};
}

Stream& StreamTable::find(cudaStream_t handle, bool per_thread) {
  if (handle == nullptr) handle = per_thread ? cudaStreamPerThread : cudaStreamLegacy;
  if (handle == cudaStreamPerThread) return own_stream(per_thread);
  return held_by(all_, handle, cudaErrorInvalidResourceHandle, "stream", "cudaStreamCreate");
}

Stream* StreamTable::find_again(cudaStream_t handle) {
  const auto found = all_.find(handle);
  return found == all_.end() ? nullptr : &found->second;
}

Position StreamTable::position_of(const Stream& stream) const {
  Position position{stream.given, stream.number, false, stream.kind()};
  if (stream.is_legacy()) {
    position.after.add(blocking_work_);
  } else if (stream.is_blocking()) {
    position.after.add(all_.at(cudaStreamLegacy).given);
  }
  return position;
}

void StreamTable::advance(Stream& stream, const Clock& work, const Order& order) {
  stream.given.add(work);
  order.prune(stream.given);
  if (!stream.is_blocking()) return;
  blocking_work_.add(stream.given);
  order.prune(blocking_work_);
  order.prune(all_.at(cudaStreamLegacy).given);
}

}  // namespace dim3viz::runtime
