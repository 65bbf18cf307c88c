#include "views/kernel/flow_painter.h"

#include <fmt/format.h>
#include <glm/gtc/packing.hpp>
#include <numeric>
#include "views/kernel/kernel_captions.h"
#include "views/kernel/panels.h"
#include "views/kernel/thread_colours.h"
#include "views/parts/arrow.h"
#include "views/parts/paragraph.h"

namespace dim3viz {
namespace {

using Band = FlowChart::Band;

constexpr std::size_t most_arrows = 6000;
constexpr float name_room = 62, line_room = 104, index_room = 18;

/// Comparators that would overlap go in different layers.
std::vector<unsigned> layers_of(const Band& band) {
  std::vector<std::size_t> order(band.comparators.size());
  std::iota(order.begin(), order.end(), 0);
  const auto span = [&](std::size_t i) {
    const auto [a, b] = band.comparators[i].positions;
    return std::ranges::minmax_result<unsigned>{std::min(a, b), std::max(a, b)};
  };
  std::ranges::sort(order, {}, [&](std::size_t i) { return span(i).min; });
  std::vector<unsigned> layers(order.size()), ends;
  for (const std::size_t i : order) {
    const auto free = std::ranges::find_if(ends, [&](unsigned end) { return end < span(i).min; });
    layers[i] = static_cast<unsigned>(free - ends.begin());
    (free == ends.end() ? ends.emplace_back() : *free) = span(i).max;
  }
  return layers;
}

/// The room above a band, in shares.
float weight_of(const Band& band) {
  if (band.line == 0) return 1.2F;
  const std::vector<unsigned> layers = layers_of(band);
  return layers.empty() ? 3 : static_cast<float>(std::ranges::max(layers)) * 0.8F + 2;
}

class FlowPainter {
 public:
  FlowPainter(Page& page, const Subject& subject, const FlowChart& chart, unsigned position,
              IndexNamer namer)
      : page_(page),
        run_(*subject.run),
        chart_(chart),
        namer_(std::move(namer)),
        area_(page.remaining()),
        shown_(position) {
    for (std::size_t i = 0; i < run_.records.size(); ++i) {
      const Grouping by = subject.scene.kernel.grouping;
      const bool few = run_.passes[i].options.launch.threads_per_block() <= 2 * warp_size;
      colours_.emplace_back(by == Grouping::automatic && few ? Grouping::thread : by,
                            run_.passes[i].options.launch, !run_.charted_all);
    }
    area_.min += glm::vec2(name_room, index_room + 4);
    area_.max -= glm::vec2(page.narrow() ? 0 : line_room, 4);
    find_slots();
    pitch_ = static_cast<float>(page.least("flow pitch", pitch_));
    if (namer_) centre_rows();
    lay_out();
    font_ = value_font();
  }

  const ThreadColours& colours() const { return colours_[chart_.bands[shown_].pass]; }
  bool has_all_bands() const { return tops_.size() == chart_.bands.size(); }

  /// Returns whether all arrows were drawn.
  bool paint() {
    const std::size_t last = std::min<std::size_t>(shown_, first_ + tops_.size() - 1);
    std::size_t arrows = 0;
    for (std::size_t i = first_; i <= last; ++i)
      arrows += chart_.bands[i].arrows.size() + chart_.bands[i].comparators.size();
    const std::size_t stride = ceil_div(std::max<std::size_t>(arrows, 1), most_arrows);
    for (std::size_t i = first_ + 1; i <= last; ++i) {
      add_wires(i);
      add_arrows(i, stride);
      add_comparators(i, stride);
    }
    for (std::size_t i = first_; i <= last; ++i) add_band(i);
    return stride == 1;
  }

 private:
  /// As many bands as fit, up to the one that the timeline is at.
  void lay_out() {
    constexpr float least_share = 3.5F, least_height = 10;
    std::vector<float> weights(chart_.bands.size());
    std::ranges::transform(chart_.bands, weights.begin(), weight_of);
    const auto shares = [&](std::size_t from, std::size_t to) {
      return std::accumulate(&weights[from] + 1, &weights[to] + 1, 0.0F);
    };
    const auto fits = [&](std::size_t from, std::size_t to, float height, float share) {
      return static_cast<float>(to - from + 1) * height + shares(from, to) * share <=
             area_.size().y;
    };
    std::size_t last = shown_;
    first_ = shown_;
    while (first_ > 0 && fits(first_ - 1, last, least_height, least_share)) --first_;
    while (last + 1 < weights.size() && fits(first_, last + 1, least_height, least_share)) ++last;
    height_ = std::min(40.0F, std::max(18.0F, pitch_));
    while (height_ > least_height && !fits(first_, last, height_, height_ > 18 ? 11 : 5))
      height_ -= 1;
    height_ = static_cast<float>(page_.least("flow height", height_));
    const float share = std::min(
        namer_ ? 70.0F : 42.0F, (area_.size().y - static_cast<float>(last - first_ + 1) * height_) /
                                    std::max(1.0F, shares(first_, last)));
    for (std::size_t i = first_; i <= last; ++i)
      tops_.push_back(i == first_ ? area_.min.y : tops_.back() + height_ + weights[i] * share);
  }

  /// An array keeps one place in all rows: to the right of those that it shares any row with.
  void find_slots() {
    slots_.resize(chart_.names.size());
    std::vector<std::set<unsigned>> neighbours(slots_.size());
    for (const Band& band : chart_.bands) {
      for (std::size_t i = 1; i < band.strips.size(); ++i)
        neighbours[band.strips[i].array].insert(band.strips[i - 1].array);
    }
    for (std::size_t array = 0; array < slots_.size(); ++array) {
      for (const unsigned left : neighbours[array])
        slots_[array] =
            max(slots_[array],
                slots_[left] + glm::vec2(static_cast<float>(chart_.indices[left].size()), 1));
      const float cells = slots_[array].x + static_cast<float>(chart_.indices[array].size());
      pitch_ = std::min(pitch_, std::max(20.0F, area_.size().x - name_room * slots_[array].y) /
                                    std::max(1.0F, cells));
    }
  }

  /// An array that has its rows to itself goes in the middle.
  void centre_rows() {
    float widest = 0;
    std::vector<bool> alone(slots_.size(), true);
    const auto length_of = [&](unsigned array) {
      return pitch_ * static_cast<float>(chart_.indices[array].size());
    };
    for (const Band& band : chart_.bands) {
      for (const FlowChart::Strip& strip : band.strips) {
        widest = std::max(widest,
                          dot(slots_[strip.array], {pitch_, name_room}) + length_of(strip.array));
        if (band.strips.size() > 1) alone[strip.array] = false;
      }
    }
    for (unsigned array = 0; array < slots_.size(); ++array) {
      if (alone[array]) slots_[array].x = (widest - length_of(array)) / 2 / pitch_;
    }
  }

  std::optional<Box> strip_box(std::size_t index, unsigned array) const {
    if (index < first_ ||
        std::ranges::count(chart_.bands[index].strips, array, &FlowChart::Strip::array) == 0)
      return std::nullopt;
    const glm::vec2 corner(area_.min.x + dot(slots_[array], {pitch_, name_room}),
                           tops_[index - first_]);
    return Box{corner, corner + glm::vec2(pitch_ * static_cast<float>(chart_.indices[array].size()),
                                          height_)};
  }

  float x_of(const Box& strip, unsigned array, std::size_t position) const {
    return strip.min.x + strip.size().x * (static_cast<float>(position) + 0.5F) /
                             static_cast<float>(chart_.indices[array].size());
  }

  bool names_all_rows() const {
    return namer_ && tops_.size() > 1 && tops_[1] - tops_[0] >= height_ + 50;
  }

  float line_width() const { return std::clamp(pitch_ / 11, 0.7F, 2.6F); }

  void add_line(glm::vec2 from, glm::vec2 to, Colour colour, float width, bool head) {
    add_flow_arrow(page_, from, to, colour, width, head ? 3 * width + 1 : 0);
  }

  /// An element that is not written keeps its value.
  void add_wires(std::size_t index) {
    const Band& band = chart_.bands[index];
    for (const FlowChart::Strip& strip : band.strips) {
      const auto above = strip_box(index - 1, strip.array), here = strip_box(index, strip.array);
      const bool sorts = !band.comparators.empty();
      for (std::size_t i = 0; above && pitch_ >= 5 && strip.array != 0 && i < strip.values.size();
           ++i) {
        if (!strip.values[i] || (strip.writers[i] && !sorts)) continue;
        add_line(
            {x_of(*above, strip.array, i), above->max.y},
            {x_of(*here, strip.array, i), here->min.y},
            sorts ? page_.style().rule : mix(page_.style().rule, page_.style().background, 0.55F),
            1, false);
      }
    }
  }

  void add_arrows(std::size_t index, std::size_t stride) {
    const Band& band = chart_.bands[index];
    std::map<FlowChart::End, unsigned> arriving;
    for (const FlowChart::Arrow& arrow : band.arrows) ++arriving[arrow.to];
    for (std::size_t i = 0; i < band.arrows.size(); i += stride) {
      const auto& [from, to, thread] = band.arrows[i];
      const auto source = strip_box(from.band, from.array), target = strip_box(index, to.array);
      if (!source) continue;
      const bool crowded = arriving[to] > 4;
      add_line(
          {x_of(*source, from.array, from.position), source->max.y + 1},
          {x_of(*target, to.array, to.position), target->min.y - (names_all_rows() ? 21.0F : 2.0F)},
          colours_[band.pass].line_of(thread),
          crowded ? std::min(namer_ ? 1.6F : 1.0F, line_width()) : line_width(),
          pitch_ >= 14 && !crowded);
    }
  }

  /// Its arrow points to where the larger value ends up.
  void add_comparators(std::size_t index, std::size_t stride) {
    const Band& band = chart_.bands[index];
    const std::vector<unsigned> layers = layers_of(band);
    const float top = tops_[index - 1 - first_] + height_, drop = tops_[index - first_] - top;
    for (std::size_t i = 0; i < layers.size(); i += stride) {
      auto [array, positions, thread, swapped] = band.comparators[i];
      const auto& values = std::ranges::find(band.strips, array, &FlowChart::Strip::array)->values;
      if (values[positions[0]] > values[positions[1]]) std::swap(positions[0], positions[1]);
      const Box strip = *strip_box(index, array);
      const float y = top + drop * static_cast<float>(layers[i] + 1) /
                                static_cast<float>(std::ranges::max(layers) + 2);
      const Colour colour = swapped ? colours_[band.pass].line_of(thread) : page_.style().rule;
      const glm::vec2 from(x_of(strip, array, positions[0]), y),
          to(x_of(strip, array, positions[1]), y);
      const float width = std::min(2.0F, line_width());
      add_line(from, to, colour, width, values[positions[0]] < values[positions[1]]);
      page_.add(Rect{
          .box = Box{from, from}.grown(1.5F * width), .colour = colour, .radius = 1.5F * width});
    }
  }

  void add_strip(const Band& band, const FlowChart::Strip& strip, const Box& box) {
    const Style& style = page_.style();
    const std::size_t count = strip.values.size();
    const auto colour_of = [&](std::size_t i) {
      return strip.writers[i] ? mix(colours_[band.pass].line_of(*strip.writers[i]),
                                    style.background, pitch_ < 14 ? 0 : 0.62F)
                              : style.surface;
    };
    Mosaic mosaic{
        .box = box,
        .size = {std::clamp(static_cast<int>(box.size().x / 2), 1, static_cast<int>(count)), 1},
        .gap = pitch_ >= 6 ? std::min(3.0F, pitch_ / 8) : 0};
    for (int i = 0; i < mosaic.size.x; ++i)
      mosaic.cells.push_back(glm::packUnorm4x8(
          {colour_of(count * static_cast<std::size_t>(i) / static_cast<std::size_t>(mosaic.size.x)),
           1}));
    page_.add(std::move(mosaic));
    for (std::size_t i = 0; font_ && i < count; ++i) {
      if (!strip.values[i]) continue;
      page_.add(placed(number_text(*strip.values[i], *font_, pitch_ - 3),
                       {x_of(box, strip.array, i), box.centre().y}, anchor::centre, *font_,
                       strip.writers[i] ? style.ink : style.muted));
    }
  }

  /// One in which every value fits, if there is any.
  std::optional<Font> value_font() const {
    if (pitch_ < 14 || height_ < least_numbered_cell) return std::nullopt;
    for (const Font font : {Font{std::clamp(std::floor(0.55F * height_), smallest_text, 20.0F)},
                            Font{smallest_text}}) {
      const auto fits = [&](const std::optional<double>& value) {
        return !value || !number_text(*value, font, pitch_ - 3).empty();
      };
      bool all_fit = true;
      for (const Band& band : std::span(chart_.bands).subspan(first_, tops_.size())) {
        for (const FlowChart::Strip& strip : band.strips)
          all_fit = all_fit && std::ranges::all_of(strip.values, fits);
      }
      if (all_fit) return font;
    }
    return std::nullopt;
  }

  void add_indices(const FlowChart::Strip& strip, const Box& box) {
    const auto& indices = chart_.indices[strip.array];
    const auto name = [&](std::uint64_t index) {
      return namer_ ? namer_(strip.array, index) : std::to_string(index);
    };
    const float room = width(name(std::ranges::max(indices)), {smallest_text}) + 8;
    for (std::size_t i = 0; i < indices.size();
         i += std::bit_ceil(static_cast<std::size_t>(std::ceil(room / pitch_)))) {
      page_.add_if_clear(placed(name(indices[i]), {x_of(box, strip.array, i), box.min.y - 10},
                                anchor::centre, {smallest_text}, page_.style().muted),
                         page_.remaining());
    }
  }

  void add_band(std::size_t index) {
    const Band& band = chart_.bands[index];
    const Style& style = page_.style();
    const Box room = page_.remaining().grown(4);
    const float y = tops_[index - first_] + height_ / 2;
    for (const FlowChart::Strip& strip : band.strips) {
      const Box box = *strip_box(index, strip.array);
      add_strip(band, strip, box);
      const Font font = fitted(chart_.names[strip.array], {17, Face::bold}, name_room - 10);
      page_.add_if_clear(placed(shortened(chart_.names[strip.array], font, name_room - 10),
                                {box.min.x - 7, y}, anchor::right, font, style.ink),
                         room);
      if (index == first_ || names_all_rows()) add_indices(strip, box);
    }
    if (page_.narrow()) return;
    const KernelPass& pass = run_.passes[band.pass];
    const bool starts =
        run_.passes.size() > 1 && (index == first_ || chart_.bands[index - 1].pass != band.pass);
    if (!starts && band.line == 0) return;
    const Font font{smallest_text, starts ? Face::bold : Face::regular};
    page_.add_if_clear(
        placed(shortened(starts ? pass.kernel->name : line_name(*pass.program, band.line), font,
                         line_room - 8),
               {area_.max.x + 8, y}, anchor::left, font, starts ? style.ink : style.muted),
        room);
  }

  Page& page_;
  const KernelRun& run_;
  const FlowChart& chart_;
  IndexNamer namer_;
  Box area_;
  std::size_t shown_;  ///< The last band that is drawn.
  std::vector<ThreadColours> colours_;
  std::vector<glm::vec2> slots_;  ///< The cells and the names to the left of each array.
  float pitch_ = 96;
  std::size_t first_ = 0;
  std::vector<float> tops_;
  float height_ = 0;
  std::optional<Font> font_;
};

}  // namespace

void paint_flow(Page& page, const Subject& subject, const FlowChart& chart, unsigned position,
                const IndexNamer& namer, Legend& legend) {
  page.line_up();
  FlowPainter painter(page, subject, chart, position, namer);
  const bool whole = painter.paint();
  if (chart.cut_short || !whole)
    legend.add_warning(whole ? "Only the start is drawn. Use less data."
                             : "Only some arrows are drawn. Use less data.");
  painter.colours().add_line_key(legend);
  if (!painter.has_all_bands())
    legend.add_note(fmt::format("Step to see all {} rows.", chart.bands.size()));
}

}  // namespace dim3viz
