#include "app/window/transfer_editor.h"

#include <cmath>

#include "app/window/gui.h"
#include "app/window/widgets.h"
#include "views/volume/transfer.h"

namespace dim3viz {
namespace {

/// A part of the panel in which x is a fraction of the volume's range, and y runs up from 0 to 1.
struct Plot {
  Box box;

  glm::vec2 to_screen(glm::dvec2 at) const {
    return mix(box.min, box.max, glm::vec2(at.x, 1 - at.y));
  }
  glm::dvec2 mouse() const {
    const glm::vec2 part = (to_glm(ImGui::GetMousePos()) - box.min) / box.size();
    return clamp(glm::dvec2(part.x, 1 - part.y), 0.0, 1.0);
  }
  void fill(glm::dvec2 low, glm::dvec2 high, Colour colour, float alpha = 1) const {
    ImGui::GetWindowDrawList()->AddRectFilled(to_imgui(to_screen({low.x, high.y})),
                                              to_imgui(to_screen({high.x, low.y})),
                                              ImGui::GetColorU32(to_imgui(colour, alpha)));
  }
};

/// An invisible button across the panel. Its plot leaves room for handles at the edges.
Plot add_plot(const char* id, float height, float above) {
  ImGui::InvisibleButton(id, {std::max(ImGui::GetContentRegionAvail().x, em(2)), height},
                         ImGuiButtonFlags_MouseButtonLeft | ImGuiButtonFlags_MouseButtonRight);
  const Box item{to_glm(ImGui::GetItemRectMin()), to_glm(ImGui::GetItemRectMax())};
  return {item.grown(-glm::vec2(em(0.3F), above))};
}

double place_in(const TransferFunction& transfer, double fraction) {
  return (fraction - transfer.low) / (transfer.high - transfer.low);
}

glm::vec2 handle_of(const Plot& plot, const TransferFunction& transfer, glm::dvec2 point) {
  return plot.to_screen({glm::mix(transfer.low, transfer.high, point.x), point.y});
}

// On a logarithmic scale, or the background would be the only bar.
void draw_histogram(const Plot& plot, const Histogram& histogram, const Style& style) {
  constexpr double bars = 85;  // Three values of a byte to each.
  const double tallest = std::log1p(histogram.between(0, 1));
  plot.fill({0, 0}, {1, 1}, style.background);
  for (int bar = 0; bar < static_cast<int>(bars); ++bar) {
    const double from = bar / bars, to = (bar + 1) / bars;
    plot.fill({from, 0}, {to, std::log1p(histogram.between(from, to)) / tallest}, style.rule, 0.6F);
  }
}

/// Calls `paint(from, to, place)` for each column of pixels above the threshold.
template <class Paint>
void for_columns(const Plot& plot, const TransferFunction& transfer, const Paint& paint) {
  const int columns = static_cast<int>(plot.box.size().x);
  for (int column = 0; column < columns; ++column) {
    const double from = static_cast<double>(column) / columns, to = (column + 1.0) / columns;
    if (const double place = place_in(transfer, (from + to) / 2); place > 0) paint(from, to, place);
  }
}

void draw_curve(const Plot& plot, const TransferFunction& transfer, const Style& style) {
  for_columns(plot, transfer, [&](double from, double to, double place) {
    plot.fill({from, 0}, {to, strength_at(transfer.curve, place)},
              transfer.colours.at(static_cast<float>(place)), 0.5F);
  });
  ImDrawList& list = *ImGui::GetWindowDrawList();
  list.PushClipRect(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(), true);
  const ImU32 ink = ImGui::GetColorU32(to_imgui(style.ink));
  list.PathLineTo(to_imgui(handle_of(plot, transfer, {0, transfer.curve.front().y})));
  for (const glm::dvec2& point : transfer.curve)
    list.PathLineTo(to_imgui(handle_of(plot, transfer, point)));
  list.PathLineTo(to_imgui(plot.to_screen({1, transfer.curve.back().y})));
  list.PathStroke(ink, 0, em(0.1F));
  for (const glm::dvec2& point : transfer.curve)
    list.AddCircleFilled(to_imgui(handle_of(plot, transfer, point)), em(0.27F), ink);
  list.PopClipRect();
}

/// The point under the pointer, or -1.
int point_near(const Plot& plot, const TransferFunction& transfer) {
  int nearest = -1;
  float least = em(0.6F);
  for (std::size_t i = 0; i < transfer.curve.size(); ++i) {
    const float apart =
        distance(handle_of(plot, transfer, transfer.curve[i]), to_glm(ImGui::GetMousePos()));
    if (apart < least) std::tie(least, nearest) = std::pair(apart, static_cast<int>(i));
  }
  return nearest;
}

/// What the last item's drag took hold of.
int& held() { return *ImGui::GetStateStorage()->GetIntRef(ImGui::GetItemID(), -1); }

void edit_curve(const Plot& plot, const TransferFunction& transfer, VolumeSettings& settings) {
  if (!ImGui::IsItemActive()) return;
  OpacityCurve curve = transfer.curve;
  const glm::dvec2 mouse =
      round(clamp(glm::dvec2(place_in(transfer, plot.mouse().x), plot.mouse().y), 0.0, 1.0) * 1e3) /
      1e3;
  const auto count = std::ssize(curve);
  if (ImGui::IsItemActivated()) {
    held() = point_near(plot, transfer);
    if (ImGui::IsMouseDown(ImGuiMouseButton_Right)) {
      if (held() >= 0 && count > 1) curve.erase(curve.begin() + held());
      held() = -1;
    } else if (held() < 0 && curve.size() < most_curve_points) {
      const auto after = std::ranges::upper_bound(curve, mouse.x, {}, [](auto p) { return p.x; });
      held() = static_cast<int>(after - curve.begin());
      curve.insert(after, mouse);
    }
  } else if (const int i = held();
             i >= 0 && i < count && ImGui::IsMouseDragging(ImGuiMouseButton_Left, 1)) {
    curve[i] = {std::clamp(mouse.x, i > 0 ? curve[i - 1].x : 0, i + 1 < count ? curve[i + 1].x : 1),
                mouse.y};
  }
  if (curve != transfer.curve) settings.curve = curve;
}

void draw_window(const Plot& plot, const TransferFunction& transfer, const Style& style) {
  plot.fill({0, 0}, {1, 1}, style.background);
  for_columns(plot, transfer, [&](double from, double to, double place) {
    plot.fill({from, 0}, {to, 1}, transfer.colours.at(static_cast<float>(place)));
  });
  const double half = em(0.14F) / plot.box.size().x;
  for (const double end : {transfer.low, transfer.high}) {
    const double at = std::clamp(end, 0.0, 1.0);
    plot.fill({at - half, -0.15}, {at + half, 1.15}, style.ink);
  }
}

void edit_window(const Plot& plot, const TransferFunction& transfer, const LoadedVolume& volume,
                 VolumeSettings& settings) {
  if (!ImGui::IsItemActive()) return;
  const double mouse = plot.mouse().x;
  if (ImGui::IsItemActivated())
    held() = mouse < (std::max(transfer.low, 0.0) + std::min(transfer.high, 1.0)) / 2 ? 0 : 1;
  if (!ImGui::IsItemActivated() && ImGui::GetIO().MouseDelta.x == 0) return;
  set_window(settings, volume, held() == 0 ? std::min(mouse, transfer.high) : transfer.low,
             held() == 0 ? transfer.high : mouse);
}

}  // namespace

void transfer_editor(Scene& scene, const LoadedVolume& volume) {
  const Style& style = style_of(scene.theme);
  VolumeSettings& settings = scene.volume;
  const auto transfer = [&] { return transfer_function(settings, volume); };

  const Plot plot = add_plot("curve", em(4.6F), em(0.3F));
  draw_histogram(plot, volume.histogram, style);
  if (settings.rendering == Rendering::lit || settings.rendering == Rendering::steps) {
    edit_curve(plot, transfer(), settings);
    draw_curve(plot, transfer(), style);
    tooltip("Opacity by value. Drag a point, click to add one, right-click to remove one.");
  }
  ImGui::SetCursorPosY(ImGui::GetCursorPosY() - ImGui::GetStyle().ItemSpacing.y);
  const Plot strip = add_plot("window", em(1), em(0.12F));
  edit_window(strip, transfer(), volume, settings);
  draw_window(strip, transfer(), style);
  tooltip("The window. Drag either end.");
}

}  // namespace dim3viz
