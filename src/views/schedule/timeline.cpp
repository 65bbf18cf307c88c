#include <fmt/format.h>
#include <numeric>
#include "base/numbers.h"
#include "views/parts/captions.h"
#include "views/parts/legend.h"
#include "views/schedule/schedule_view.h"

namespace dim3viz {
namespace {

/// The GPU does not say which of its SM's slots a block had, so each gets the first that is free.
std::vector<unsigned> slots_of(const Timeline& timeline) {
  std::vector<std::size_t> order(timeline.runs.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {},
                           [&](std::size_t block) { return timeline.runs[block].start; });
  std::vector<std::vector<std::uint64_t>> busy_until(timeline.sms);
  std::vector<unsigned> slots(order.size());
  for (const std::size_t block : order) {
    const BlockRun& run = timeline.runs[block];
    auto& ends = busy_until.at(run.sm);
    slots[block] = static_cast<unsigned>(
        std::ranges::find_if(ends, [&](std::uint64_t end) { return end <= run.start; }) -
        ends.begin());
    if (slots[block] == ends.size()) ends.emplace_back();
    ends[slots[block]] = run.end;
  }
  return slots;
}

std::string microseconds(std::uint64_t nanoseconds) {
  return grouped((nanoseconds + 500) / 1000) + " µs";
}

void add_time_axis(Page& page, const Box& area, std::uint64_t end) {
  const std::uint64_t step =
      1000 * round_step(static_cast<double>(end) / 1000 * 44 / area.size().y);
  for (std::uint64_t time = 0; time <= end; time += step) {
    const glm::vec2 at =
        area.min + glm::vec2(0, area.size().y * static_cast<float>(time) / static_cast<float>(end));
    if (page.add_if_clear(placed(microseconds(time), at + glm::vec2(-12, time == 0 ? 6 : 0),
                                 anchor::right, {15}, page.style().muted),
                          page.remaining().grown(8)))
      page.add(Path{{at - glm::vec2(8, 0), at - glm::vec2(3, 0)}, page.style().rule, 1.5F});
  }
}

}  // namespace

void add_timeline(Page& page, const Subject& subject) {
  const Timeline& timeline = *subject.timeline;
  const std::vector<unsigned> slots = slots_of(timeline);
  const unsigned most = std::ranges::max(slots) + 1;
  const std::uint64_t end =
      std::max<std::uint64_t>(1, std::ranges::max(timeline.runs, {}, &BlockRun::end).end);
  std::vector<bool> used(timeline.sms);
  for (const BlockRun& run : timeline.runs) used[run.sm] = true;

  add_heading(
      page, subject, "Measured: " + launch_title(subject),
      fmt::format("On {}, with each block kept busy for {}.{}", timeline.gpu,
                  microseconds(timeline.work),
                  timeline.padded ? " Shared memory stands in for the register limit." : ""));
  add_statistics(page, {{grouped(timeline.runs.size()), "blocks"},
                        {fmt::format("{} of {}", std::ranges::count(used, true), timeline.sms),
                         "SMs had work"},
                        {std::to_string(most), "blocks on an SM at most"},
                        {microseconds(end), "first start to last end"}});
  // Without the map's yellow end, which thin bars would lose against the page.
  Ramp ramp;
  for (unsigned i = 0; i < Ramp::size; ++i)
    ramp.stops.at(i) = ramp_of(ColourMap::viridis).at(0.1F + 0.065F * static_cast<float>(i));
  Legend legend(page, 34);
  legend.add_ramp("Block id", ramp, "0", grouped(timeline.runs.size() - 1));
  legend.add_note("Each bar is a block, from its start to its end.");

  page.line_up();
  const auto span = static_cast<std::uint64_t>(page.most("time", static_cast<double>(end)));
  Box area = page.remaining();
  area.min = min(area.min + glm::vec2(86, 28), area.max - 1.0F);
  page.add(Rect{.box = area, .colour = page.style().surface});
  add_sm_axis(page, area, timeline.sms);
  add_time_axis(page, area, span);

  const float column = area.size().x / static_cast<float>(timeline.sms),
              gap = column > 4 ? column / 8 : 0;
  const float slot = (column - gap) / static_cast<float>(most);
  const auto now = static_cast<std::uint64_t>(subject.scene.time * static_cast<double>(span));
  const auto height = [&](std::uint64_t time) {
    return area.min.y + area.size().y * static_cast<float>(time) / static_cast<float>(span);
  };
  std::vector<glm::vec2> centres;
  for (std::size_t block = 0; block < timeline.runs.size(); ++block) {
    const BlockRun& run = timeline.runs[block];
    const float left = area.min.x + column * static_cast<float>(run.sm) + gap / 2 +
                       slot * static_cast<float>(slots[block]);
    // Thin bars overlap a little, or the seams between them would pale the colours.
    const Box box{{left, height(run.start)},
                  {left + slot + (slot > 4 ? -1 : 0.4F),
                   std::max(height(run.start) + 0.5F, height(std::min(run.end, now)) - 1)}};
    centres.push_back(box.centre());
    if (run.start <= now)
      page.add(
          Rect{.box = box,
               .colour = ramp.at(static_cast<float>(block) /
                                 std::max(1.0F, static_cast<float>(timeline.runs.size() - 1)))});
  }
  page.locate_thread = [centres, launch = subject.launch](const Thread& thread) {
    return contains(launch, thread)
               ? std::optional(centres.at(linear<std::size_t>(thread.block, launch.grid)))
               : std::nullopt;
  };
}

}  // namespace dim3viz
