// Resources of the program's that graphs keep alive.

#include "runtime/context.h"
#include "runtime/graph.h"
#include "runtime/handles.h"

namespace dim3viz::runtime {
namespace {

struct UserObjects {
  struct Held {
    std::weak_ptr<void> object;
    References own;  ///< The program's.
  };

  std::map<cudaUserObject_t, Held> all;
};

UserObjects::Held& user_object(Context& context, cudaUserObject_t handle, unsigned count) {
  auto& all = context.part<UserObjects>().all;
  if (const auto found = all.find(handle); found != all.end() && found->second.object.expired())
    all.erase(found);
  if (count == 0 || count > INT_MAX)
    throw Failure{cudaErrorInvalidValue, "its count is out of range.", "Give it at least 1."};
  return held_by(all, handle, cudaErrorInvalidValue, "object", "cudaUserObjectCreate");
}

void give_up(References& references, unsigned count) {
  if (count > references.count) {
    throw Failure{cudaErrorInvalidValue, "it gives up more references than there are.",
                  "Release each reference once."};
  }
  references.count -= count;
  if (references.count == 0) references.object.reset();
}

}  // namespace

extern "C" {

cudaError_t cudaUserObjectCreate(cudaUserObject_t* made, void* data, cudaHostFn_t destroy,
                                 unsigned count, unsigned flags) {
  return answer(__func__, [&](Context& context) {
    cudaUserObject_t& handle = target_of(made, "object_out");
    if (destroy == nullptr || count == 0 || flags != cudaUserObjectNoDestructorSync) {
      throw Failure{cudaErrorInvalidValue, "its destructor, its count or its flag is missing.",
                    "Give it a function, at least 1, and cudaUserObjectNoDestructorSync."};
    }
    // The destructor runs where host functions do, in a lane that nothing waits for.
    const std::shared_ptr<void> object(data, [destroy](void* resource) {
      start_host_function({.lane = UINT_MAX}, [=](cudaError_t) { destroy(resource); });
    });
    handle = fresh_handle<cudaUserObject_t>();
    context.part<UserObjects>().all[handle] = {object, {object, count}};
  });
}

cudaError_t cudaUserObjectRetain(cudaUserObject_t object, unsigned count) {
  return answer(__func__, [&](Context& context) {
    UserObjects::Held& held = user_object(context, object, count);
    held.own = {held.object.lock(), held.own.count + count};
  });
}

cudaError_t cudaUserObjectRelease(cudaUserObject_t object, unsigned count) {
  return answer(__func__,
                [&](Context& context) { give_up(user_object(context, object, count).own, count); });
}

cudaError_t cudaGraphRetainUserObject(cudaGraph_t handle, cudaUserObject_t object, unsigned count,
                                      unsigned flags) {
  return answer(__func__, [&](Context& context) {
    Graph& graph = context.part<Graphs>().graph(handle);
    UserObjects::Held& held = user_object(context, object, count);
    check_flags(flags, cudaGraphUserObjectMove, "0 or cudaGraphUserObjectMove");
    const std::shared_ptr<void> reference = held.object.lock();
    if (flags != 0) give_up(held.own, count);
    References& kept = graph.objects[object];
    kept = {reference, kept.count + count};
  });
}

cudaError_t cudaGraphReleaseUserObject(cudaGraph_t handle, cudaUserObject_t object,
                                       unsigned count) {
  return answer(__func__, [&](Context& context) {
    user_object(context, object, count);
    give_up(context.part<Graphs>().graph(handle).objects[object], count);
  });
}

}  // extern "C"
}  // namespace dim3viz::runtime
