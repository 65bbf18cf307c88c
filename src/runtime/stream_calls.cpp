// The API of streams.

#include "runtime/capture.h"
#include "runtime/context.h"
#include "runtime/handles.h"
#include "runtime/streams.h"
#include "runtime/tasks.h"

namespace dim3viz::runtime {
namespace {

cudaError_t create_stream(const char* call, cudaStream_t* made, unsigned flags, int priority) {
  return answer(call, [&](Context& context) {
    cudaStream_t& handle = target_of(made, "pStream");
    check_flags(flags, cudaStreamNonBlocking, "cudaStreamDefault or cudaStreamNonBlocking");
    handle = context.part<StreamTable>().create(flags, priority).handle;
  });
}

/// For a call that waits for a stream, or asks whether it is idle.
Awaited asked_about(Context& context, cudaStream_t stream) {
  Awaited work = work_of_stream(context, stream);
  check_capture_mode(context);
  return work;
}

void check_stream_attribute(cudaStreamAttrID id) {
  constexpr std::array known{cudaLaunchAttributeAccessPolicyWindow,
                             cudaLaunchAttributeSynchronizationPolicy, cudaLaunchAttributePriority,
                             cudaLaunchAttributeMemSyncDomainMap, cudaLaunchAttributeMemSyncDomain};
  if (std::ranges::find(known, id) != known.end()) return;
  throw Failure{cudaErrorInvalidValue, "streams have no such attribute.",
                "Give it one whose name starts with cudaStreamAttribute."};
}

}  // namespace

extern "C" {

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return create_stream(__func__, stream, cudaStreamDefault, 0);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return create_stream(__func__, stream, flags, 0);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return create_stream(__func__, stream, flags, priority);
}

cudaError_t cudaStreamDestroy(cudaStream_t handle) {
  return answer(__func__, [&](Context& context) {
    const Stream& stream = stream_of(context, handle);
    if (stream.handle != handle || stream.is_legacy()) {
      throw Failure{cudaErrorInvalidResourceHandle, "a default stream cannot be destroyed.",
                    "Destroy only the streams that the program has created."};
    }
    abandon_capture(context, stream);
    context.part<StreamTable>().destroy(handle);
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return answer(__func__, [&](Context& context) {
    const unsigned number = stream_of(context, stream).number;
    wait_for(context, asked_about(context, stream));
    record_wait(context, number);
  });
}

cudaError_t cudaDeviceSynchronize() {
  return answer(__func__, [&](Context& context) {
    check_nothing_captures(context);
    wait_for_device(context);
    record_wait(context, 0);
  });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return answer(__func__, [&](Context& context) { poll(context, asked_about(context, stream)); });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return answer(__func__, [&](Context& context) {
    target_of(flags, "flags") = stream_of(context, stream).flags;
  });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return answer(__func__, [&](Context& context) {
    target_of(priority, "priority") = stream_of(context, stream).priority;
  });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return answer(__func__, [&](Context& context) {
    target_of(id, "streamId") = address_of(stream_of(context, stream).handle);
  });
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
  return answer(__func__, [&](Context& context) {
    stream_of(context, stream);
    target_of(device, "device") = 0;
  });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t handle, cudaStreamAttrID id,
                                   cudaStreamAttrValue* value) {
  return answer(__func__, [&](Context& context) {
    Stream& stream = stream_of(context, handle);
    check_stream_attribute(id);
    target_of(value, "value_out") = stream.attributes[id];
    if (id == cudaLaunchAttributePriority) value->priority = stream.priority;
  });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t handle, cudaStreamAttrID id,
                                   const cudaStreamAttrValue* value) {
  return answer(__func__, [&](Context& context) {
    Stream& stream = stream_of(context, handle);
    check_stream_attribute(id);
    stream.attributes[id] = target_of(value, "value");
    if (id == cudaLaunchAttributePriority)
      stream.priority = std::clamp(value->priority, greatest_priority, least_priority);
  });
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t to, cudaStream_t from) {
  return answer(__func__, [&](Context& context) {
    const Stream& source = stream_of(context, from);
    Stream& target = stream_of(context, to);
    target.attributes = source.attributes;
    target.priority = source.priority;
  });
}

// The host may use managed memory whenever no work does, so attaching it changes nothing.
cudaError_t cudaStreamAttachMemAsync(cudaStream_t handle, void* pointer, std::size_t length,
                                     unsigned flags) {
  return answer(__func__, [&](Context& context) {
    const Stream& stream = stream_of(context, handle);
    const Allocation* found = context.allocations.find(address_of(pointer));
    if (found == nullptr || found->freed || found->buffer.kind != recorded::Buffer::managed ||
        found->address != address_of(pointer) || (length != 0 && length != found->buffer.bytes)) {
      throw Failure{cudaErrorInvalidValue, "it was not given a whole piece of managed memory.",
                    "Give it a pointer from cudaMallocManaged, and a length of 0."};
    }
    if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost &&
        (flags != cudaMemAttachSingle || stream.is_legacy())) {
      throw Failure{cudaErrorInvalidValue, "its flags do not suit its stream.",
                    "Give it cudaMemAttachGlobal or cudaMemAttachHost, or cudaMemAttachSingle with "
                    "a stream that the program has created."};
    }
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return answer(__func__, [&](Context& context) {
    check_host_function(function != nullptr);
    enqueue(context, stream, {task::CallHost{{function, data}}, context.site});
  });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned flags) {
  return answer(__func__, [&](Context& context) {
    check_host_function(callback != nullptr);
    check_flags(flags, 0, "0");
    refuse_if_capturing(stream_of(context, stream));
    continue_stream(context, stream, [&](Position& position) {
      call_host(context, context.site, position,
                [=](cudaError_t status) { callback(stream, status, data); });
    });
  });
}

}  // extern "C"
}  // namespace dim3viz::runtime
