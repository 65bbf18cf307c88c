// Each kernel's operations for a byte that it requests, under the roof of a GPU.

#include <fmt/format.h>
#include "base/numbers.h"
#include "launch/named_gpus.h"
#include "views/kernel/kernel_captions.h"
#include "views/parts/legend.h"
#include "views/parts/paragraph.h"

namespace dim3viz {
namespace {

double peak_gigaflops(const Roof& roof, Arithmetic::Unit unit) {
  const double peak = std::array{roof.single, roof.twice, roof.half, roof.tensor}.at(unit);
  return 1000 * (peak > 0 ? peak : roof.single);
}

struct Point {
  std::string name;
  Arithmetic counts;
  std::optional<double> milliseconds;

  bool plotted() const { return counts.total() > 0 && counts.global_bytes > 0; }
  double intensity() const { return counts.total() / counts.global_bytes; }
  double bound(const Roof& roof) const {
    return std::min(peak_gigaflops(roof, counts.busiest()), intensity() * roof.gigabytes);
  }
  double measured() const { return counts.total() / *milliseconds / 1e6; }
};

/// A sequence's launches of one kernel make one point.
std::vector<Point> points_of(const Subject& subject) {
  const KernelRun& run = *subject.run;
  std::vector<Point> points;
  const auto time_of = [&](const auto trials, std::size_t i) {
    const auto* list = subject.timing ? &((*subject.timing).*trials) : nullptr;
    return list != nullptr && i < list->size() ? (*list)[i].milliseconds : std::nullopt;
  };
  for (std::size_t i = 0; i < run.records.size(); ++i) {
    const Point point{run.passes[i].kernel->name, arithmetic_of(run.passes[i]),
                      time_of(&KernelTiming::passes, i)};
    const auto same = std::ranges::find(points, point.name, &Point::name);
    if (same == points.end()) {
      points.push_back(point);
      continue;
    }
    same->counts.add(point.counts);
    same->milliseconds = same->milliseconds && point.milliseconds
                             ? std::optional(*same->milliseconds + *point.milliseconds)
                             : std::nullopt;
  }
  for (std::size_t i = 0; i < run.rivals.size(); ++i)
    points.push_back({run.rivals[i].kernel->name, arithmetic_of(run.rivals[i]),
                      time_of(&KernelTiming::rivals, i)});
  points.resize(std::min<std::size_t>(points.size(), category_count));
  return points;
}

std::string rate_text(double gigaflops) {
  return gigaflops >= 999.5 ? fmt::format("{:.3g} TFLOP/s", gigaflops / 1000)
                            : fmt::format("{:.3g} GFLOP/s", gigaflops);
}

/// Logarithmic both ways, between powers of ten.
struct Plot {
  Box area;
  glm::dvec2 low{0}, high{0};

  glm::vec2 at(double intensity, double gigaflops) const {
    const glm::dvec2 part =
        (glm::dvec2(std::log10(intensity), std::log10(gigaflops)) - low) / (high - low);
    return {area.min.x + area.size().x * part.x, area.max.y - area.size().y * part.y};
  }
};

Plot plot_for(const Box& area, const Roof& roof, const std::vector<Point>& points,
              const std::set<Arithmetic::Unit>& units) {
  glm::dvec2 low(0.1, 0.1 * roof.gigabytes), high(0);
  for (const Arithmetic::Unit unit : units)
    high = max(high, glm::dvec2(3 * peak_gigaflops(roof, unit) / roof.gigabytes,
                                1.6 * peak_gigaflops(roof, unit)));
  for (const Point& point : points) {
    if (!point.plotted()) continue;
    low = min(low, glm::dvec2(point.intensity(),
                              std::min(point.bound(roof),
                                       point.milliseconds ? point.measured() : HUGE_VAL)) /
                       1.3);
    high =
        max(high, glm::dvec2(point.intensity(), point.milliseconds ? point.measured() : 0) * 1.3);
  }
  return {area, floor(log(low) / std::log(10.0) + 1e-9), ceil(log(high) / std::log(10.0))};
}

void add_axes(Page& page, const Plot& plot) {
  const Style& style = page.style();
  const Box& area = plot.area;
  const Box room = page.remaining().grown(12);
  const auto text_of = [](double value) {
    return value >= 1 ? grouped(static_cast<Count>(std::round(value))) : fmt::format("{:g}", value);
  };
  for (auto power = static_cast<int>(plot.low.x); power <= plot.high.x; ++power) {
    const float x = plot.at(std::pow(10, power), 1).x;
    page.add(Path{{{x, area.min.y}, {x, area.max.y}}, style.surface, 1.5F});
    page.add_if_clear(placed(text_of(std::pow(10, power)), {x, area.max.y + 14}, anchor::centre,
                             {16}, style.muted),
                      room);
  }
  for (auto power = static_cast<int>(plot.low.y); power <= plot.high.y; ++power) {
    const float y = plot.at(1, std::pow(10, power)).y;
    page.add(Path{{{area.min.x, y}, {area.max.x, y}}, style.surface, 1.5F});
    page.add_if_clear(
        placed(text_of(std::pow(10, power)), {area.min.x - 8, y}, anchor::right, {16}, style.muted),
        room);
  }
  page.add_if_clear(placed("FLOP per global byte requested", {area.centre().x, area.max.y + 37},
                           anchor::centre, {17, Face::bold}, style.ink),
                    room);
  page.add_if_clear(placed("GFLOP/s", {page.remaining().min.x + 4, area.centre().y}, anchor::centre,
                           {17, Face::bold}, style.ink, true),
                    room);
}

void add_roof(Page& page, const Plot& plot, const Roof& roof,
              const std::set<Arithmetic::Unit>& units) {
  const Colour ink = page.style().ink;
  const double first = std::pow(10, plot.low.x), last = std::pow(10, plot.high.x);
  for (const Arithmetic::Unit unit : units) {
    const double peak = peak_gigaflops(roof, unit);
    page.add(Path{{plot.at(first, first * roof.gigabytes), plot.at(peak / roof.gigabytes, peak),
                   plot.at(last, peak)},
                  ink,
                  3},
             plot.area);
    page.add_if_clear(
        placed(fmt::format("{}: {}", std::array{"FP32", "FP64", "FP16", "Tensor cores"}.at(unit),
                           rate_text(peak)),
               plot.at(last, peak) - glm::vec2(4, 18), anchor::right, {17, Face::bold}, ink),
        page.remaining());
  }
  const double slope = std::sqrt(first * peak_gigaflops(roof, *units.begin()) / roof.gigabytes) * 2;
  page.add_if_clear(
      placed(fmt::format("Memory: {} GB/s", grouped(static_cast<Count>(roof.gigabytes))),
             plot.at(slope, slope * roof.gigabytes) - glm::vec2(14, 20), anchor::right,
             {17, Face::bold}, ink),
      plot.area);
}

void add_dot(Page& page, glm::vec2 at, Colour colour, bool measured) {
  page.add(Rect{
      .box = Box{at, at}.grown(12), .colour = page.style().ink, .radius = measured ? 2.0F : 12.0F});
  page.add(Rect{.box = Box{at, at}.grown(10), .colour = colour, .radius = measured ? 1.0F : 10.0F});
}

/// A column on the right, or on a narrow page the bottom.
void add_key(Page& page, const Roof& roof, const std::vector<Point>& points) {
  const float across = page.narrow() ? page.remaining().size().x : 250;
  std::vector<Paragraph> entries;
  float height = 0;
  for (const Point& point : points) {
    Paragraph& words = entries.emplace_back(across - 32);
    words.append(shortened(point.name, {18, Face::bold}, across - 32), {18, Face::bold},
                 page.style().ink);
    words.append(point.plotted()
                     ? fmt::format("{:.3g} FLOP per byte", point.intensity())
                     : (point.counts.total() == 0 ? "No floating-point work" : "No global memory"),
                 {16}, page.style().muted);
    if (point.plotted())
      words.append("at most " + rate_text(point.bound(roof)), {16}, page.style().muted);
    if (point.plotted() && point.milliseconds)
      words.append("measured " + rate_text(point.measured()), {16}, page.style().muted);
    height += words.height() + 8;
  }
  const Box box = page.narrow() ? page.take_bottom(std::min(height, page.remaining().size().y / 2))
                                : page.take_right(across);
  glm::vec2 pen(box.min.x, std::max(box.min.y, box.centre().y - height / 2));
  for (std::size_t i = 0; i < entries.size() && pen.y + entries[i].height() <= box.max.y; ++i) {
    add_dot(page, pen + 12.0F, categories().stops.at(i), false);
    entries[i].add_to(page, pen + glm::vec2(32, 0));
    pen.y += entries[i].height() + 8;
  }
}

}  // namespace

void add_roofline(Page& page, const Subject& subject) {
  const Roof roof = roof_for(gpu_of(subject.scene));
  const std::vector<Point> points = points_of(subject);
  add_kernel_heading(page, subject, std::nullopt,
                     fmt::format("Modelled, under the roof of the {}{}", roof.model,
                                 roof.borrowed ? ", standing in for this GPU's own" : ""));
  Legend legend(page, 30);
  if (const auto slowest = std::ranges::max(points, {}, &Point::milliseconds).milliseconds) {
    legend.add_note("Squares are measured; caches can lift them above the roof.");
    legend.add_note(timing_caveat(subject.scene, *slowest));
  } else {
    legend.add_note("The model has no caches: every byte comes from memory.");
  }
  add_key(page, roof, points);
  page.line_up();
  std::set<Arithmetic::Unit> units;
  for (const Point& point : points) units.insert(point.counts.busiest());
  const Box area{page.remaining().min + glm::vec2(92, 14),
                 page.remaining().max - glm::vec2(30, 52)};
  if (area.empty()) return;
  Plot plot = plot_for(area, roof, points, units);
  plot.low = {page.least("least intensity", plot.low.x), page.least("least rate", plot.low.y)};
  plot.high = {page.most("most intensity", plot.high.x), page.most("most rate", plot.high.y)};
  add_axes(page, plot);
  add_roof(page, plot, roof, units);
  for (std::size_t i = 0; i < points.size(); ++i) {
    const Point& point = points[i];
    if (!point.plotted()) continue;
    const Colour colour = categories().stops.at(i);
    const glm::vec2 modelled = plot.at(point.intensity(), point.bound(roof));
    page.add(Path{{modelled, {modelled.x, area.max.y}}, colour, 2});
    if (point.milliseconds)
      add_dot(page, plot.at(point.intensity(), point.measured()), colour, true);
    add_dot(page, modelled, colour, false);
  }
}

}  // namespace dim3viz
