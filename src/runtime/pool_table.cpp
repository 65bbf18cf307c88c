#include "runtime/pool_table.h"

#include "runtime/context.h"

namespace dim3viz::runtime {
namespace {

Failure no_such_pool_attribute() {
  return {cudaErrorInvalidValue, "that attribute does not exist, or cannot be set to that value.",
          "A high-water mark can only be set to 0, and a current amount not at all."};
}

std::uint64_t& amount_at(void* value) {
  return target_of(static_cast<std::uint64_t*>(value), "value");
}

bool is_policy(cudaMemPoolAttr attribute) {
  return attribute >= cudaMemPoolReuseFollowEventDependencies &&
         attribute <= cudaMemPoolReuseAllowInternalDependencies;
}

void check_location(const cudaMemLocation& location) {
  if (location.type == cudaMemLocationTypeDevice) return check_device_number(location.id);
  if (location.type != cudaMemLocationTypeInvalid) throw Lacking{"a pool of host memory"};
  throw Failure{cudaErrorInvalidValue, "its location has no type.",
                "Set location.type to cudaMemLocationTypeDevice."};
}

}  // namespace

void check_pool_properties(const cudaMemPoolProps& properties) {
  check_location(properties.location);
  if (properties.allocType == cudaMemAllocationTypeManaged)
    throw Lacking{"a pool of managed memory"};
  if (properties.handleTypes != cudaMemHandleTypeNone) throw Lacking{"a pool that processes share"};
  if (properties.allocType == cudaMemAllocationTypePinned) return;
  throw Failure{cudaErrorInvalidValue, "its allocType is not set.",
                "Set it to cudaMemAllocationTypePinned."};
}

void PoolUsage::give_back(std::uint64_t bytes, const Clock& after) {
  used -= bytes;
  frees.emplace_back(bytes, after);
}

void PoolUsage::take(std::uint64_t bytes, const Clock& after, const Order& order) {
  for (auto& [size, before] : frees) order.prune(before);
  std::erase_if(frees, [&](const auto& free) { return includes(after, free.second); });
  used += bytes;
  std::uint64_t needed = used;
  for (const auto& [size, before] : frees) needed += size;
  reserved = std::max(reserved, round_up(needed, piece));
  most_used = std::max(most_used, used);
  most_reserved = std::max(most_reserved, reserved);
}

void PoolUsage::trim(std::uint64_t kept) {
  if (kept < reserved) reserved = round_up(std::max(kept, used), piece);
}

Pool& PoolTable::find(cudaMemPool_t handle) {
  const auto found = pools.find(handle);
  if (found != pools.end() && !found->second.destroyed) return found->second;
  throw unknown_handle(cudaErrorInvalidValue, "pool", "cudaMemPoolCreate");
}

void PoolTable::release_spare() {
  for (auto& [handle, pool] : pools) pool.usage.trim(pool.release_threshold);
  std::erase_if(pools, [](const auto& entry) {
    return entry.second.destroyed && entry.second.usage.used == 0;
  });
}

extern "C" {

cudaError_t cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  return answer(__func__, [&](Context& context) {
    check_device_number(device);
    target_of(pool, "memPool") = context.part<PoolTable>().standard;
  });
}

cudaError_t cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  return answer(__func__, [&](Context& context) {
    check_device_number(device);
    target_of(pool, "memPool") = context.part<PoolTable>().current;
  });
}

cudaError_t cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  return answer(__func__, [&](Context& context) {
    check_device_number(device);
    context.part<PoolTable>().find(pool);
    context.part<PoolTable>().current = pool;
  });
}

cudaError_t cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  return answer(__func__, [&](Context& context) {
    cudaMemPool_t& handle = target_of(pool, "memPool");
    check_pool_properties(target_of(properties, "poolProps"));
    handle = fresh_handle<cudaMemPool_t>();
    context.part<PoolTable>().pools[handle] = {
        .most = properties->maxSize == 0
                    ? UINT64_MAX
                    : round_up(std::uint64_t{properties->maxSize}, PoolUsage::piece)};
  });
}

cudaError_t cudaMemPoolDestroy(cudaMemPool_t pool) {
  return answer(__func__, [&](Context& context) {
    auto& table = context.part<PoolTable>();
    if (pool == table.standard) {
      throw Failure{cudaErrorInvalidValue, "the default pool cannot be destroyed.",
                    "Destroy only the pools that the program has created."};
    }
    table.find(pool).destroyed = true;
    if (table.current == pool) table.current = table.standard;
  });
}

cudaError_t cudaMemPoolTrimTo(cudaMemPool_t pool, std::size_t kept) {
  return answer(__func__,
                [&](Context& context) { context.part<PoolTable>().find(pool).usage.trim(kept); });
}

cudaError_t cudaMemPoolGetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
  return answer(__func__, [&](Context& context) {
    Pool& pool = context.part<PoolTable>().find(handle);
    if (is_policy(attribute)) {
      target_of(static_cast<int*>(value), "value") =
          pool.policies.try_emplace(attribute, 1).first->second;
      return;
    }
    const std::map<cudaMemPoolAttr, std::uint64_t> amounts{
        {cudaMemPoolAttrReleaseThreshold, pool.release_threshold},
        {cudaMemPoolAttrReservedMemCurrent, pool.usage.reserved},
        {cudaMemPoolAttrReservedMemHigh, pool.usage.most_reserved},
        {cudaMemPoolAttrUsedMemCurrent, pool.usage.used},
        {cudaMemPoolAttrUsedMemHigh, pool.usage.most_used}};
    if (!amounts.contains(attribute)) throw no_such_pool_attribute();
    amount_at(value) = amounts.at(attribute);
  });
}

cudaError_t cudaMemPoolSetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
  return answer(__func__, [&](Context& context) {
    Pool& pool = context.part<PoolTable>().find(handle);
    if (is_policy(attribute)) {
      pool.policies[attribute] = target_of(static_cast<int*>(value), "value");
    } else if (attribute == cudaMemPoolAttrReleaseThreshold) {
      pool.release_threshold = amount_at(value);
    } else if (attribute == cudaMemPoolAttrReservedMemHigh && amount_at(value) == 0) {
      pool.usage.most_reserved = pool.usage.reserved;
    } else if (attribute == cudaMemPoolAttrUsedMemHigh && amount_at(value) == 0) {
      pool.usage.most_used = pool.usage.used;
    } else {
      throw no_such_pool_attribute();
    }
  });
}

cudaError_t cudaMemPoolSetAccess(cudaMemPool_t pool, const cudaMemAccessDesc* list,
                                 std::size_t count) {
  return answer(__func__, [&](Context& context) {
    context.part<PoolTable>().find(pool);
    for (const cudaMemAccessDesc& access : std::span(&target_of(list, "descList"), count)) {
      check_location(access.location);
      if (access.flags == cudaMemAccessFlagsProtReadWrite) continue;
      throw Failure{cudaErrorInvalidDevice, "a GPU can always use its own pools.",
                    "Give it cudaMemAccessFlagsProtReadWrite."};
    }
  });
}

cudaError_t cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t pool,
                                 cudaMemLocation* location) {
  return answer(__func__, [&](Context& context) {
    context.part<PoolTable>().find(pool);
    check_location(target_of(location, "location"));
    target_of(flags, "flags") = cudaMemAccessFlagsProtReadWrite;
  });
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void* value) {
  return answer(__func__, [&](Context& context) {
    check_device_number(device);
    const PoolUsage& usage = context.part<PoolTable>().of_graphs;
    // Memory stays with a graph after its nodes have freed it.
    if (attribute == cudaGraphMemAttrUsedMemCurrent ||
        attribute == cudaGraphMemAttrReservedMemCurrent) {
      amount_at(value) = usage.reserved;
    } else if (attribute == cudaGraphMemAttrUsedMemHigh ||
               attribute == cudaGraphMemAttrReservedMemHigh) {
      amount_at(value) = usage.most_reserved;
    } else {
      throw no_such_pool_attribute();
    }
  });
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void* value) {
  return answer(__func__, [&](Context& context) {
    check_device_number(device);
    if ((attribute != cudaGraphMemAttrUsedMemHigh &&
         attribute != cudaGraphMemAttrReservedMemHigh) ||
        amount_at(value) != 0)
      throw no_such_pool_attribute();
    PoolUsage& usage = context.part<PoolTable>().of_graphs;
    usage.most_reserved = usage.reserved;
  });
}

cudaError_t cudaDeviceGraphMemTrim(int device) {
  return answer(__func__, [&](Context& context) {
    check_device_number(device);
    context.part<PoolTable>().of_graphs.trim(0);
  });
}

}  // extern "C"
}  // namespace dim3viz::runtime
