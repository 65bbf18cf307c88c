#pragma once

// What a whole program did, as a plain value. It does not tell who made it.

#include <map>

#include "launch/finding.h"
#include "launch/launch.h"
#include "ptx/kernel.h"
#include "recording/activity.h"
#include "recording/snapshot.h"

namespace dim3viz {
namespace recorded {

/// A line of the user's host code. Its number is 0 if none is known.
struct Place {
  std::string file;
  unsigned line = 0;

  auto operator<=>(const Place&) const = default;
};

/// Memory that the program has allocated, or has given to a call.
struct Buffer {
  enum Kind : std::uint8_t {
    pageable,  ///< The host's ordinary memory, which is known only as far as copies touch it.
    pinned,    ///< Registered memory too.
    managed,
    device,
    array,    ///< A `cudaArray`.
    variable  ///< `__device__` or `__constant__`
  };

  Kind kind = device;
  std::string name;  ///< As the host code writes it.
  std::uint64_t bytes = 0;
  std::uint64_t pitch = 0, row_bytes = 0;  ///< Both are 0 unless its rows are padded.
  ptx::Element element;            ///< It has no name until a kernel or a copy has shown the type.
  std::optional<unsigned> region;  ///< As snapshots number it. Pageable memory has none.
};

/// The bytes of a buffer that an event read or wrote.
struct Part {
  static constexpr std::size_t most_head = 128, most_tail = 32;

  unsigned buffer = 0;
  std::uint64_t start = 0, end = 0;  ///< It touched none outside these,
  std::uint64_t bytes = 0;           ///< and this many in all.

  // The whole buffer just after the event. A pageable one ends at `end`.
  std::vector<std::byte> head, tail;
  std::vector<bool> head_set, tail_set;  ///< Whether anything has set each of those bytes.
  std::uint64_t unset = 0;               ///< Bytes that nothing has set.
};

struct KernelLaunch {
  std::string kernel;  ///< `shapes::fill<float, 8>`
  std::string symbol;
  unsigned module = 0;  ///< Of `Recording::modules`.
  Launch launch;        ///< As it was asked for, legal or not.
  std::vector<std::byte> parameters;
  /// For each parameter, or field of one: "n = 100", or "out = d_out".
  std::vector<std::string> arguments;
  std::uint64_t instructions = 0;  ///< Of all its warps.
  bool repeated = false;           ///< It got the result of an earlier launch on the same bytes.
  std::optional<Snapshot> before;  ///< If it can be replayed.
};

struct Event {
  enum Kind : std::uint8_t {
    allocate,  ///< The buffer is in `writes`.
    free,      ///< Likewise.
    copy,
    memset,
    launch,
    wait,  ///< The host waits for the device.
    host_function,
    host_access,  ///< Only one that has a finding.
    other_call    ///< Only one that has failed.
  };

  Kind kind = other_call;
  std::string call;  ///< `cudaMemcpy`. Empty for `<<<...>>>` and for a host access.
  Place place;
  unsigned stream = 0;  ///< 0 for the default stream. The others count up as they are created.
  std::string error;    ///< `cudaErrorInvalidValue`, if it failed.
  std::vector<Part> reads, writes;
  std::optional<KernelLaunch> launched;
};

/// A finding, and the event at which it showed.
struct Remark {
  Finding finding;
  std::optional<unsigned> event;
  std::uint64_t count = 1;  ///< The calls or launches that had it.
};

/// Device code, in the order that it was loaded.
struct Module {
  std::vector<std::string> ptx;        ///< Several if they are linked.
  std::vector<std::string> described;  ///< The same with `-G`, for names and types. May be empty.
  unsigned first_region = 0;           ///< As in `sim::ModuleOrigin`.
};

/// These include the events past `most_events`.
struct Counts {
  std::uint64_t launches = 0, copies = 0, memsets = 0;
};

/// Later events are only counted, unless they have a finding or are a kernel's first launch.
inline constexpr std::size_t most_events = 100'000;

enum class Ending : std::uint8_t {
  exited,       ///< With `exit_status`.
  killed,       ///< By the signal `exit_status - 128`.
  interrupted,  ///< By the user.
  refused       ///< It needs something that dim3viz lacks, which `refusal` names.
};

}  // namespace recorded

struct Recording {
  std::vector<std::string> files;      ///< Those that were compiled, as the user named them.
  std::vector<std::string> arguments;  ///< The program's.
  std::map<std::string, std::string> sources;  ///< The user's files, by the names that places use.
  std::string gpu;  ///< The one that was modelled, as `parse_gpu` reads it.
  bool races_checked = true;

  std::vector<recorded::Module> modules;
  std::vector<recorded::Buffer> buffers;
  std::vector<recorded::Event> events;
  std::vector<recorded::Remark> remarks;
  recorded::Counts counts;
  recorded::Pages pages;  ///< Of the launches' snapshots.

  std::optional<Activity> modelled, measured;  ///< A profiler's trace has nothing else but counts.

  std::string output;  ///< The start of what it printed.
  recorded::Ending ending = recorded::Ending::exited;
  int exit_status = 0;
  std::string refusal;
  bool has_run = true;  ///< If not, it has only its files, their sources and its arguments.
};

}  // namespace dim3viz
