#include <fmt/format.h>
#include "base/numbers.h"
#include "views/parts/captions.h"
#include "views/parts/legend.h"
#include "views/schedule/schedule_view.h"

namespace dim3viz {
namespace {

/// The share of a wave's turn in the animation in which its blocks move onto the SMs.
constexpr double dealing = 0.6;

/// The waves that have a band on the page: a few in a row, and the last.
struct Bands {
  Waves waves;
  Box area;
  unsigned count = 1;
  Count first = 0;
  // The room is shared out as if there were so many of each, which a figure beside this one has.
  unsigned most_bands = 1, most_sms = 1, most_slots = 1;
  bool any_skips = false;
  static constexpr float gap = 10, ellipsis = 26;

  bool skips() const { return waves.count() > count; }
  Count wave_of(unsigned band) const {
    return band + 1 == count ? waves.count() - 1 : first + band;
  }
  unsigned blocks_in(unsigned band) const {
    return band + 1 == count ? waves.last() : waves.capacity();
  }

  Box box(unsigned band) const {
    const float column = area.size().x / static_cast<float>(most_sms);
    const float pitch = std::min(
        (area.size().y + gap - (any_skips ? ellipsis : 0)) / static_cast<float>(most_bands),
        std::clamp(3 * column, 24.0F, 70.0F) * static_cast<float>(most_slots) + gap);
    const glm::vec2 slot(column, std::max(1.0F, pitch - gap) / static_cast<float>(most_slots));
    const float top = area.min.y + pitch * static_cast<float>(band) +
                      (skips() && band + 1 == count ? ellipsis : 0);
    return {{area.min.x, top},
            glm::vec2(area.min.x, top) + slot * glm::vec2(waves.sms, waves.slots)};
  }

  /// Blocks go to each SM in turn, and then to each one's next slot.
  Box slot(unsigned band, unsigned number) const {
    const glm::vec2 size = box(band).size() / glm::vec2(waves.sms, waves.slots);
    const glm::vec2 corner =
        box(band).min + glm::vec2(glm::uvec2(number % waves.sms, number / waves.sms)) * size;
    return {corner, corner + size};
  }
};

Colour empty_colour(const Style& style) { return mix(style.surface, style.rule, 0.2F); }

Colour colour_of(const Bands& bands, unsigned band, double progress) {
  const bool tail = band + 1 == bands.count && bands.waves.last() < bands.waves.capacity();
  if (tail) return tail_colour;
  return progress < 1 ? running_colour : done_colour;
}

/// `progress` is 0 until the wave's turn, and 1 after it. Returns how many blocks have been dealt.
unsigned add_band(Page& page, const Bands& bands, unsigned band, double progress) {
  const Waves& waves = bands.waves;
  const auto dealt =
      static_cast<unsigned>(std::floor(bands.blocks_in(band) * std::min(1.0, progress / dealing)));
  const Colour colour = colour_of(bands, band, progress);
  const glm::vec2 cell = bands.slot(band, 0).size();
  Mosaic mosaic{.box = bands.box(band),
                .size = {waves.sms, waves.slots},
                .gap = std::min(cell.x, cell.y) >= 3
                           ? std::clamp(std::min(cell.x, cell.y) / 9, 0.8F, 4.0F)
                           : 0};
  mosaic.cells.assign(waves.capacity(), glm::packUnorm4x8({empty_colour(page.style()), 1}));
  std::fill_n(mosaic.cells.begin(), dealt, glm::packUnorm4x8({colour, 1}));
  page.add(std::move(mosaic));

  const Font font{cell.y > 34 && cell.x > 70 ? 18.0F : smallest_text, Face::bold};
  const bool labelled = cell.y >= 16 && cell.x >= width(fmt::to_string(waves.blocks - 1), font) + 6;
  for (unsigned i = 0; labelled && i < dealt; ++i)
    page.add(placed(fmt::to_string(bands.wave_of(band) * waves.capacity() + i),
                    bands.slot(band, i).centre(), anchor::centre, font, ink_on(colour)));

  const Count number = bands.wave_of(band) + 1;
  page.add_if_clear(placed(number < 1000 ? fmt::format("Wave {}", number)
                                         : (band + 1 == bands.count ? "Last" : "Later"),
                           {bands.area.min.x - 12, bands.box(band).centre().y}, anchor::right,
                           {16, Face::bold}, page.style().ink),
                    page.remaining().grown(8));
  return dealt;
}

/// A few of the blocks that are on their way from the queue to their slots.
void add_flying(Page& page, const Bands& bands, unsigned band, double progress, glm::vec2 from) {
  const unsigned blocks = bands.blocks_in(band);
  const double front = blocks * progress / dealing, in_flight = std::max(1.0, blocks / 5.0);
  const unsigned step = blocks / 150 | 1U;
  for (auto i = round_up(static_cast<unsigned>(front), step);
       i < blocks && i + 1 < front + in_flight; i += step) {
    const Box slot = bands.slot(band, i);
    const auto along = static_cast<float>(1 - (i + 1 - front) / std::min(in_flight, i + 1.0));
    const glm::vec2 at = mix(from, slot.centre(), along),
                    half = clamp(slot.size() * 0.4F * along, 3.0F, 14.0F);
    page.add(
        Rect{.box = Box{at, at}.grown(half), .colour = colour_of(bands, band, 0), .radius = 2});
  }
}

/// Returns where the next block leaves it.
glm::vec2 add_queue(Page& page, const Box& strip, Count waiting, Count blocks) {
  const Box bar{strip.min + glm::vec2(0, 2), {strip.max.x, strip.min.y + 26}};
  const float front =
      glm::mix(bar.max.x, bar.min.x, static_cast<float>(waiting) / static_cast<float>(blocks));
  page.add(Rect{.box = bar, .colour = page.style().surface, .radius = 4});
  if (waiting > 0)
    page.add(Rect{.box = {{front, bar.min.y}, bar.max},
                  .colour = mix(page.style().surface, page.style().rule, 0.6F),
                  .radius = 4});
  page.add(placed(counted(waiting, "block") + " waiting", {bar.max.x - 8, bar.centre().y},
                  anchor::right, {16, Face::bold}, page.style().ink));
  return {front, bar.max.y};
}

/// The first wave to show: 0, unless the first callout on a block would then have no band.
Count first_wave(const Subject& subject, const Bands& bands) {
  for (const Callout& callout : subject.scene.words.callouts) {
    const auto* thread = std::get_if<Thread>(&callout.target);
    if (thread == nullptr || !contains(subject.launch, *thread)) continue;
    const Count wave = linear<Count>(thread->block, subject.launch.grid) / bands.waves.capacity();
    if (wave + 1 < bands.waves.count()) return wave + 2 > bands.count ? wave + 2 - bands.count : 0;
  }
  return 0;
}

}  // namespace

void add_waves(Page& page, const Subject& subject, const Waves& waves) {
  const Scene& scene = subject.scene;
  const GpuModel gpu = gpu_of(scene);
  const Occupancy held = *occupancy(subject.launch, gpu.arch);
  add_heading(
      page, subject, gpu.name + ": " + launch_title(subject),
      fmt::format("{} × {} each = {} at a time. Limited by {}.", counted(waves.sms, "SM"),
                  counted(waves.slots, "block"), grouped(waves.capacity()), limiter_names(held)));
  const bool tail = waves.last() < waves.capacity();
  add_statistics(
      page,
      {{grouped(waves.blocks), waves.blocks == 1 ? "block" : "blocks",
        waves.count() > 1 || !tail ? std::optional(done_colour) : std::nullopt},
       {grouped(waves.count()), waves.count() == 1 ? "wave" : "waves"},
       {tail ? fmt::format("{} of {}", grouped(waves.last()), grouped(waves.capacity())) : "None",
        tail ? "slots used in the tail" : "left for a tail", tail_colour},
       {percent(waves.filled()), "of all slots are used"}});
  Legend legend(page, 34);
  legend.add_swatch(empty_colour(page.style()), "empty slot");
  if (subject.timeline) legend.add_warning("Not measured: " + subject.timeline->failure + ".");
  legend.add_note("Modelled: all blocks take equally long.");

  page.line_up();
  Box queue = page.take_top(scene.time < 1 ? 34 : 0);
  Bands bands{.waves = waves, .area = page.remaining()};
  bands.area.min += glm::vec2(86, 28);
  queue.min.x = bands.area.min.x;
  bands.most_sms = static_cast<unsigned>(page.most("SMs", waves.sms));
  bands.most_slots = static_cast<unsigned>(page.most("slots", waves.slots));
  const float wanted = std::max(40.0F, 3.0F * static_cast<float>(bands.most_slots)) + Bands::gap;
  bands.count = static_cast<unsigned>(std::min<Count>(
      waves.count(), static_cast<unsigned>(std::clamp(bands.area.size().y / wanted, 2.0F, 7.0F))));
  bands.first = first_wave(subject, bands);
  bands.most_bands = static_cast<unsigned>(page.most("bands", bands.count));
  bands.any_skips = page.most("skips", bands.skips() ? 1 : 0) > 0;
  add_sm_axis(page, bands.box(0), waves.sms);

  const auto progress_of = [&](unsigned band) {
    return std::clamp(scene.time * bands.count - band, 0.0, 1.0);
  };
  const unsigned current =
      std::min(static_cast<unsigned>(scene.time * bands.count), bands.count - 1);
  Count dealt = bands.wave_of(current) * waves.capacity();
  for (unsigned band = 0; band < bands.count; ++band) {
    const unsigned placed_blocks = add_band(page, bands, band, progress_of(band));
    if (band == current) dealt += placed_blocks;
  }
  if (bands.skips()) {
    page.add_if_clear(
        placed(fmt::format("… {} not shown …", counted(waves.count() - bands.count, "full wave")),
               {bands.area.centre().x,
                bands.box(bands.count - 1).min.y - (Bands::ellipsis + Bands::gap) / 2},
               anchor::centre, {16}, page.style().muted),
        page.remaining());
  }
  if (scene.time < 1)
    add_flying(page, bands, current, progress_of(current),
               add_queue(page, queue, waves.blocks - dealt, waves.blocks));

  page.locate_thread = [bands,
                        launch = subject.launch](const Thread& thread) -> std::optional<glm::vec2> {
    const auto id = linear<Count>(thread.block, launch.grid);
    for (unsigned band = 0; band < bands.count && contains(launch, thread); ++band) {
      if (bands.wave_of(band) == id / bands.waves.capacity())
        return bands.slot(band, static_cast<unsigned>(id % bands.waves.capacity())).centre();
    }
    return std::nullopt;
  };
}

}  // namespace dim3viz
