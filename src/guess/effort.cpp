#include "guess/effort.h"

#include <fmt/format.h>

#include "trace/sampling.h"
#include "trace/usage.h"

namespace dim3viz {
namespace {

constexpr double usual_seconds = 60, hurried_seconds = 0.5, glance_seconds = 0.02;
constexpr double figures_slowdown = 3;

/// For code that makes calls. With `-G`, even `min` and `atomicAdd` are calls.
constexpr double calls_slowdown = 2;

/// An estimate that is within this factor of the limit is worth making again, from more blocks.
constexpr double close_call = 20;

constexpr Count most_threads_run = Count{1} << 31U;

/// Of buffers that are touched, and of the figures' records of their elements.
constexpr double most_touched_bytes = 0x1p31, most_recorded_bytes = 0x1p30;

bool fits_in_memory(const Launch& launch, const Rehearsal& rehearsal, bool for_figures) {
  const double times =
      static_cast<double>(launch.blocks()) / static_cast<double>(rehearsal.blocks.size());
  double bytes = 0, elements = 0;
  for (const Buffer& buffer : rehearsal.buffers) {
    // At worst, each access opens a page of its own.
    const double touched =
        std::min(static_cast<double>(product(buffer.size)),
                 times * static_cast<double>(rehearsal.footprints.at(buffer.input.name).accesses *
                                             Sparse<Use>::page_size));
    elements += touched;
    bytes += touched * static_cast<double>(buffer.input.element.size);
  }
  return launch.threads() <= most_threads_run && bytes <= most_touched_bytes &&
         (!for_figures || elements * sizeof(Use) <= most_recorded_bytes);
}

}  // namespace

double work_of_launch(const Launch& launch, const Rehearsal& rehearsal) {
  // The first and the last block are often unlike the others, so they stand only for themselves.
  double ends = 0, inner = 0, end_count = 0, inner_count = 0;
  for (const Rehearsal::Block& block : rehearsal.blocks) {
    const auto work = static_cast<double>(block.work);
    if (!block.finished && !block.waits) return work * static_cast<double>(launch.blocks());
    if (block.waits) continue;
    const bool is_end = block.index == Dim3(0) || block.index == launch.grid - 1U;
    (is_end ? ends : inner) += work;
    (is_end ? end_count : inner_count) += 1;
  }
  const double each = inner > 0 ? inner / inner_count : ends / std::max(end_count, 1.0);
  return ends + each * (static_cast<double>(launch.blocks()) - end_count);
}

std::optional<Shortfall> choose_sample(Plan& plan, const Effort& effort, const Rehearsal& rehearsal,
                                       Rig& rig) {
  TraceOptions& options = plan.options;
  const Launch& launch = options.launch;
  options.sample.clear();
  if (effort.all_blocks && launch.threads() > most_threads_run) {
    throw std::invalid_argument(
        fmt::format("Running every block is limited to 2^31 threads, and this launch has {}. Make "
                    "it smaller, or leave out --all-blocks and --dump.",
                    grouped(launch.threads())));
  }
  // Blocks that wait for the whole grid cannot be left out.
  if (effort.all_blocks || plan.program->grid_workspace || rehearsal.blocks.front().waits)
    return std::nullopt;

  const double speed = warp_instructions_per_second / (effort.for_figures ? figures_slowdown : 1) /
                       (plan.program->calls.empty() ? 1 : calls_slowdown),
               usual = usual_seconds * speed,
               affordable = effort.hurry
                                ? (effort.glance ? glance_seconds : hurried_seconds) * speed
                                : usual,
               blocks = static_cast<double>(launch.blocks());
  const bool fits = fits_in_memory(launch, rehearsal, effort.for_figures);
  if (fits && blocks * static_cast<double>(options.budget) <= affordable) return std::nullopt;

  double work = work_of_launch(launch, rehearsal);
  bool known = rehearsal.finished;
  if (fits && !effort.hurry &&
      (!known || (work > usual / close_call && work < usual * close_call))) {
    const Rehearsal longer = rehearse(
        plan, rig, {.budget = options.budget, .allowance = static_cast<std::uint64_t>(speed)});
    // The first block ends the launch, since it never ends itself.
    if (!longer.blocks.front().finished) return std::nullopt;
    work = work_of_launch(launch, longer);
    known = true;
  }
  if (fits && known && work <= affordable) return std::nullopt;

  const auto most = static_cast<std::uint64_t>(known ? affordable * blocks / (work + 1) : 0);
  options.sample =
      std::ranges::any_of(rehearsal.blocks, &Rehearsal::Block::waits)
          ? leading_blocks(launch.grid, most)
          : blocks_to_sample(launch.grid, options.selected.value_or(Thread{}).block, most);
  if (options.sample.size() == launch.blocks()) {
    options.sample.clear();
    return std::nullopt;
  }
  const bool may_have_time = effort.hurry && (!known || work < usual * close_call);
  return Shortfall{.cause = !fits && work <= usual  ? Shortfall::room
                            : fits && may_have_time ? Shortfall::hurry
                                                    : Shortfall::time,
                   .seconds = work / speed};
}

}  // namespace dim3viz
