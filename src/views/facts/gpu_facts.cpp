// Facts about the GPU: its limits, its occupancy and its memory.

#include "base/numbers.h"
#include "base/text.h"
#include "launch/notation.h"
#include "subject/frame_times.h"
#include "views/facts/facts.h"
#include "views/memory/memory_view.h"
#include "views/parts/captions.h"
#include "views/schedule/schedule_view.h"

namespace dim3viz {
namespace {

/// `function` is given the occupancy, the waves that follow from it, and the GPU.
template <class Function>
Fact of_schedule(std::string_view name, Function function) {
  return plain_fact(name, [=](const Subject& s) -> Answer {
    const GpuModel gpu = gpu_of(s.scene);
    const auto held = occupancy(s.launch, gpu.arch);
    if (!held || held->blocks_per_sm == 0) return std::nullopt;
    return function(*held, Waves{s.launch.blocks(), gpu.sms, held->blocks_per_sm}, gpu.arch);
  });
}

template <class Function>
Fact of_requests(std::string_view name, Function function) {
  return plain_fact(name, [=](const Subject& s) {
    return function(
        element_requests(memory_of(s.scene).element(), lane_indices(memory_of(s.scene))));
  });
}

template <class Function>
Fact of_pitch(std::string_view name, Function function) {
  return plain_fact(name, [=](const Subject& s) -> Answer {
    if (!s.pitch) return std::nullopt;
    const MemorySettings& memory = memory_of(s.scene);
    return grouped(function(PitchedAllocation{s.data->size, memory.element().size, s.pitch->bytes},
                            memory.mistake));
  });
}

Answer frame_time(const Subject& subject, std::string_view path) {
  const auto found = std::ranges::find(FrameTimes::names, folded(path));
  if (!subject.frame_times || found == FrameTimes::names.end()) return std::nullopt;
  const FrameTimes::Path& times = subject.frame_times->paths.at(found - FrameTimes::names.begin());
  if (times.stages.empty()) return "not available here";
  return milliseconds_text(times.total()) +
         (subject.frame_times->has_display ? "" : " before any upload");
}

}  // namespace

std::vector<Fact> gpu_facts() {
  using S = const Subject&;
  using O = const Occupancy&;
  using W = const Waves&;
  using A = const Arch&;
  using R = const std::vector<Request>&;
  using P = const PitchedAllocation&;
  return {
      plain_fact("gpu", [](S s) { return gpu_of(s.scene).name; }),
      plain_fact("sms", [](S s) { return grouped(gpu_of(s.scene).sms); }),
      plain_fact("max-grid", [](S s) { return tuple(s.scene.arch.max_grid()); }),
      plain_fact("max-threads", [](S s) { return grouped(s.scene.arch.threads_per_block()); }),
      plain_fact("max-warps", [](S s) { return grouped(s.scene.arch.threads_per_sm / warp_size); }),
      plain_fact("regs-per-sm", [](S s) { return grouped(s.scene.arch.regs_per_sm); }),

      of_schedule("occupancy",
                  [](O o, W, A a) {
                    return percent(o.warps_per_sm * static_cast<double>(warp_size) /
                                   a.threads_per_sm);
                  }),
      of_schedule("blocks-per-sm", [](O o, W, A) { return grouped(o.blocks_per_sm); }),
      of_schedule("warps-per-sm", [](O o, W, A) { return grouped(o.warps_per_sm); }),
      of_schedule("limiter", [](O o, W, A) { return limiter_names(o); }),
      of_schedule("waves", [](O, W w, A) { return grouped(w.count()); }),
      of_schedule("wave", [](O, W w, A) { return grouped(w.capacity()); }),
      of_schedule("last-wave", [](O, W w, A) { return grouped(w.last()); }),
      of_schedule("slots-used", [](O, W w, A) { return percent(w.filled()); }),

      plain_fact("type-size", [](S s) { return grouped(memory_of(s.scene).element().size); }),
      plain_fact("type-alignment", [](S s) { return grouped(memory_of(s.scene).element().load); }),
      of_requests("requests", [](R r) { return grouped(r.size()); }),
      of_requests("sectors", [](R r) { return grouped(requested_sectors(r)); }),
      of_requests("bytes-used", [](R r) { return grouped(touched(r, 1).size()); }),
      of_requests(
          "bytes-moved",
          [](R r) { return grouped(Count{touched(r, sector_bytes).size()} * sector_bytes); }),

      of_pitch("pitch", [](P p, PitchMistake) { return p.pitch; }),
      of_pitch("row-bytes", [](P p, PitchMistake) { return p.row_bytes(); }),
      of_pitch("slice-pitch", [](P p, PitchMistake) { return p.slice_pitch(); }),
      of_pitch("allocated", [](P p, PitchMistake) { return p.bytes(); }),
      of_pitch("row-step", [](P p, PitchMistake mistake) { return p.row_step(mistake); }),

      {"frame-time", frame_time},
  };
}

}  // namespace dim3viz
