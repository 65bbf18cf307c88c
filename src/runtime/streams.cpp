#include "runtime/streams.h"

#include "runtime/capture.h"
#include "runtime/context.h"
#include "runtime/pool_table.h"
#include "runtime/tasks.h"

namespace dim3viz::runtime {

Stream& stream_of(Context& context, cudaStream_t handle) {
  return context.part<StreamTable>().find(handle, context.settings.per_thread_streams);
}

void continue_stream(Context& context, cudaStream_t handle,
                     const std::function<void(Position&)>& step) {
  const Stream& stream = stream_of(context, handle);
  check_apart_from_captures(context, stream);
  handle = stream.handle;
  Position position = context.part<StreamTable>().position_of(stream);
  step(position);
  auto& table = context.part<StreamTable>();
  if (Stream* still = table.find_again(handle))
    table.advance(*still, position.after, context.part<Order>());
}

void enqueue(Context& context, cudaStream_t handle, Node node) {
  if (Stream& stream = stream_of(context, handle); stream.frontier.capture)
    return capture_node(context, stream, std::move(node));
  continue_stream(context, handle, [&](Position& position) { run_node(context, node, position); });
}

void submit(Context& context, cudaStream_t stream, Work work) {
  enqueue(context, stream, {std::move(work), context.site});
}

Awaited work_of_stream(Context& context, cudaStream_t handle) {
  const Stream& stream = stream_of(context, handle);
  refuse_if_capturing(stream);
  check_apart_from_captures(context, stream);
  // Only new work ties a blocking stream to the legacy one, so an idle one has nothing to wait for.
  return {stream.is_legacy() ? context.part<StreamTable>().position_of(stream).after : stream.given,
          {.kind = timed::Command::wait_for_stream, .stream = {stream.number, stream.kind()}}};
}

void wait_for(Context& context, const Awaited& awaited) {
  const Clock& work = awaited.work;
  await_backlog(context, work);
  context.time.give(awaited.command);
  context.part<Order>().note_waited(work);
  context.part<PoolTable>().release_spare();
  context.host_waited(work);
}

void poll(Context& context, const Awaited& awaited) {
  if (is_backlogged(awaited.work)) throw Failure{.error = cudaErrorNotReady, .expected = true};
  wait_for(context, awaited);
}

void wait_for_stream(Context& context, cudaStream_t stream) {
  wait_for(context, work_of_stream(context, stream));
}

void wait_for_device(Context& context) {
  wait_for(context, {context.part<Order>().everything(), {timed::Command::wait_for_device}});
}

void record_wait(Context& context, unsigned stream) {
  context.time.identify_call(
      context.log.add(event_at(recorded::Event::wait, context.site, stream)));
}

}  // namespace dim3viz::runtime
