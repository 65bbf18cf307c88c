// The device runtime: the part of CUDA's API that kernels may call.

#include <fmt/format.h>

#include "sim/decoder.h"
#include "sim/launching.h"

namespace dim3viz::sim {
namespace {

using Word = std::uint64_t;

/// For a function whose result goes to `*argument(0)`.
Status put(const Caller& caller, Word value, unsigned size = sizeof(Word)) {
  std::byte* place = caller.place(caller.argument(0), size);
  if (place == nullptr) {
    caller.fail("gives the device runtime an address outside its memory.",
                "Give it the address of a variable.");
    return Status::invalid_value;
  }
  std::memcpy(place, &value, size);
  if (const Word address = caller.argument(0); address::Local::holds(address))
    caller.warp.undefined.mark_local(bit(caller.lane), address::Local::place_of(address), size, 0);
  return Status::success;
}

Status create(const Caller& caller) {
  return put(caller, fresh_handle(caller.warp.block.children));
}

Status destroy(const Caller& /*caller*/) { return Status::success; }

Status record_event(const Caller& caller) {
  auto& timelines = caller.warp.block.children.timelines;
  const Word stream = stream_of(caller, caller.argument(1));
  Milestones awaits = timelines[stream].awaits;
  if (const auto last = timelines[stream].last) awaits[stream] = *last;
  timelines[caller.argument(0)].awaits = std::move(awaits);
  return Status::success;
}

Status await_event(const Caller& caller) {
  auto& timelines = caller.warp.block.children.timelines;
  Milestones& awaits = timelines[stream_of(caller, caller.argument(0))].awaits;
  for (const auto& [stream, last] : timelines[caller.argument(1)].awaits)
    awaits[stream] = std::max(awaits[stream], last);
  return Status::success;
}

Status device_malloc(const Caller& caller) {
  const Word address = caller.warp.block.memory.allocate(caller.argument(1));
  return address == 0 ? Status::out_of_memory : put(caller, address);
}

Status device_free(const Caller& caller) {
  if (caller.argument(0) == 0 || caller.release(caller.argument(0))) return Status::success;
  caller.fail("frees memory that no kernel's cudaMalloc gave, or that is already free.",
              "Free each allocation once.");
  return Status::invalid_value;
}

Status get_device(const Caller& caller) { return put(caller, 0, sizeof(int)); }

Word peek_at_error(const Caller& caller) { return caller.warp.errors[caller.lane]; }

Word take_error(const Caller& caller) { return std::exchange(caller.warp.errors[caller.lane], 0); }

template <bool as_name>
Word describe_error(const Caller& caller) {
  constexpr struct {
    Status status;
    std::string_view name, text;
  } known[] = {{Status::success, "cudaSuccess", "no error"},
               {Status::invalid_value, "cudaErrorInvalidValue", "invalid argument"},
               {Status::out_of_memory, "cudaErrorMemoryAllocation", "out of memory"},
               {Status::invalid_configuration, "cudaErrorInvalidConfiguration",
                "invalid configuration argument"},
               {Status::too_many_pending, "cudaErrorLaunchPendingCountExceeded",
                "too many pending launches"}};
  std::string_view text = "unrecognized error code";
  unsigned key = nowhere;
  for (const auto& each : known) {
    if (static_cast<Word>(each.status) != caller.argument(0)) continue;
    text = as_name ? each.name : each.text;
    key = 2 * static_cast<unsigned>(each.status) + unsigned{as_name};
  }
  Block& block = caller.warp.block;
  Word& address = block.children.messages[key];
  if (address == 0) {
    const unsigned region = block.memory.add(system_region(text.size() + 1));
    std::ranges::copy(std::as_bytes(std::span(text)), block.memory.bytes(region).begin());
    address = address::of_region(region);
  }
  return address;
}

template <auto function>
void for_each_lane(Warp& warp, const Step& step, Mask lanes) {
  for (const unsigned lane : Lanes{lanes}) {
    const Caller caller(warp, step, lane);
    const auto result = function(caller);
    if constexpr (std::is_same_v<decltype(result), const Status>) {
      if (result != Status::success) warp.errors[lane] = static_cast<std::uint8_t>(result);
    }
    caller.give(static_cast<Word>(result));
  }
}

}  // namespace

bool decode_runtime_call(Decoder& d, std::string_view function, const Signature& call) {
  constexpr struct {
    std::string_view name;
    std::size_t arguments;
    Handler run;
  } functions[] = {{"GetParameterBufferV2", 4, for_each_lane<prepare_launch>},
                   {"LaunchDeviceV2", 2, for_each_lane<launch_child>},
                   {"StreamCreateWithFlags", 2, for_each_lane<create>},
                   {"StreamDestroy", 1, for_each_lane<destroy>},
                   {"StreamWaitEvent", 3, for_each_lane<await_event>},
                   {"EventCreateWithFlags", 2, for_each_lane<create>},
                   {"EventRecord", 2, for_each_lane<record_event>},
                   {"EventDestroy", 1, for_each_lane<destroy>},
                   {"Malloc", 2, for_each_lane<device_malloc>},
                   {"Free", 1, for_each_lane<device_free>},
                   {"GetDevice", 1, for_each_lane<get_device>},
                   {"PeekAtLastError", 0, for_each_lane<peek_at_error>},
                   {"GetLastError", 0, for_each_lane<take_error>},
                   {"GetErrorString", 1, for_each_lane<describe_error<false>>},
                   {"GetErrorName", 1, for_each_lane<describe_error<true>>}};
  if (!function.starts_with(runtime_prefix)) return false;
  function.remove_prefix(runtime_prefix.size());
  // The suffix of --default-stream per-thread.
  if (function.ends_with("_ptsz")) function.remove_suffix(5);
  for (const auto& each : functions) {
    if (each.name != function || each.arguments != call.arguments.size()) continue;
    d.step.run = each.run;
    d.context.program.uses_runtime = d.context.program.allocates = true;
    return true;
  }
  throw NotUnderstood{fmt::format("cuda{} on the device", function)};
}

}  // namespace dim3viz::sim
