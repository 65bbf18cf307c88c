#include "base/text.h"
#include "scene/field_parts.h"
#include "views/volume/volume_view.h"

namespace dim3viz {
namespace {

Choice preset_choice() {
  Choice made = choice(MEMBER(volume.preset), {{"solid", "Solid"},
                                               {"glass", "Glass"},
                                               {"shells", "Shells"},
                                               {"fog", "Fog"},
                                               {"ct-skin", "CT skin"},
                                               {"ct-soft", "CT soft tissue"},
                                               {"ct-bone", "CT bone"}});
  made.set = [](Scene& s, std::size_t i) { s.volume.choose(static_cast<Preset>(i)); };
  return made;
}

bool is_auto(std::string_view text) { return folded(text) == "auto"; }

/// What stands before and after the one `mark` in `text`.
std::pair<std::string_view, std::string_view> halves(std::string_view text, char mark,
                                                     std::string_view expected) {
  if (std::ranges::count(text, mark) != 1)
    throw std::invalid_argument(fmt::format("\"{}\" is not {}.", text, expected));
  return {text.substr(0, text.find(mark)), text.substr(text.find(mark) + 1)};
}

void parse_window(Scene& s, std::string_view text) {
  s.volume.window.reset();
  if (is_auto(text)) return;
  const auto [level, width] =
      halves(text, ',', "a window. Write level,width, such as 40,400, or auto");
  s.volume.window = {parse_real(level, -1e300, 1e300), parse_real(width, 1e-300, 1e300)};
}

std::string print_window(const Scene& s) {
  const auto& window = s.volume.window;
  return window ? fmt::format("{},{}", window->level, window->width) : "auto";
}

void parse_curve(Scene& s, std::string_view text) {
  std::vector<glm::dvec2>& curve = s.volume.curve;
  curve.clear();
  if (is_auto(text)) return;
  for (const auto word : std::views::split(text, ',')) {
    const auto [place, opacity] = halves({word.begin(), word.end()}, ':',
                                         "a point. Write place:opacity, as in 0:0,0.5:0.2,1:1");
    curve.emplace_back(parse_real(place, 0, 1), parse_real(opacity, 0, 1));
    if (curve.size() > most_curve_points) break;
  }
  if (curve.empty() || curve.size() > most_curve_points) {
    throw std::invalid_argument(fmt::format(
        "A curve has from 1 to {} points. Write them as in 0:0,0.5:0.2,1:1.", most_curve_points));
  }
  std::ranges::stable_sort(curve, {}, [](glm::dvec2 point) { return point.x; });
}

std::string print_curve(const Scene& s) {
  std::string text;
  for (const glm::dvec2& point : s.volume.curve)
    text += fmt::format("{}{}:{}", text.empty() ? "" : ",", point.x, point.y);
  return text.empty() ? "auto" : text;
}

void parse_clip(Scene& s, std::string_view text) {
  const auto [first, second] =
      halves(text, ':', "a box. Write two opposite corners, such as 0,0,0.25:1,0.5,1");
  const glm::dvec3 a = parse_fractions(first), b = parse_fractions(second);
  s.volume.clip_from = min(a, b);
  s.volume.clip_to = max(a, b);
}

bool is_lit(const Scene& s) {
  return s.volume.rendering == Rendering::lit || s.volume.rendering == Rendering::steps;
}

bool has_surfaces(const Scene& s) {
  return s.volume.rendering == Rendering::lit || s.volume.rendering == Rendering::isosurface;
}

void parse_ray_block(Scene& s, std::string_view text) {
  const Dim3 block = parse_dim3(text);
  if (block.z != 1 || product(block) == 0 || product(block) > most_ray_threads) {
    throw std::invalid_argument(
        fmt::format("\"{}\" is not a 2D block of 1 to {} threads. Write x,y, such as 8,16.", text,
                    most_ray_threads));
  }
  s.volume.ray_block = block;
}

}  // namespace

std::vector<Field> volume_fields() {
  return {
      {"render", "Draw as", Section::custom, "How the volume is drawn",
       choice(MEMBER(volume.rendering), {{"lit", "Lit volume"},
                                         {"mip", "Maximum intensity"},
                                         {"isosurface", "Isosurface"},
                                         {"slices", "Three slices"},
                                         {"steps", "Steps of each warp"}})},
      {"preset", "Preset", Section::custom,
       "A curve and a window to start from; the CT ones are in Hounsfield units", preset_choice()},
      {"window", "Window", Section::custom,
       "The middle and the width of the values that the colours span, or auto",
       Typed{"LEVEL,WIDTH", parse_window, print_window}},
      {"curve", "Curve", Section::custom,
       "Opacity across the window, as points from 0 to 1: 0:0,0.5:0.2,1:1, or auto",
       Typed{"PLACE:OPACITY,...", parse_curve, print_curve}},
      {"colour-map", "Colours", Section::view, "Colours of the volume's values",
       choice(MEMBER(volume.colour_map), {{"viridis", "Viridis"},
                                          {"inferno", "Inferno"},
                                          {"grey", "Grey"},
                                          {"magma", "Magma"},
                                          {"plasma", "Plasma"},
                                          {"bone", "Bone"}})},
      {"threshold", "Threshold", Section::custom,
       "Values below this fraction of the volume's range are clear, or auto",
       Typed{"0..1",
             [](Scene& s, std::string_view t) {
               s.volume.threshold = is_auto(t) ? std::nullopt : std::optional(parse_real(t, 0, 1));
             },
             [](const Scene& s) {
               return s.volume.threshold ? fmt::format("{}", *s.volume.threshold) : "auto";
             }}},
      {"opacity", "Opacity", Section::view, "From haze to solid", Range{MEMBER(volume.opacity)},
       is_lit},
      {"tint", "Tint by block", Section::view, "How strongly each block's colour shows on the data",
       Range{MEMBER(volume.tint)}},
      {"boundaries", "Block boundaries", Section::view, "Draw the blocks' edges on the data",
       Toggle{MEMBER(volume.boundaries)}},
      {"shadows", "Soft shadows", Section::view, "Darken hollows, by ambient occlusion",
       Toggle{MEMBER(volume.shadows)}, has_surfaces},
      {"clip", "Clip box", Section::custom,
       "Opposite corners of the part to keep, as fractions of each axis",
       Typed{"X,Y,Z:X,Y,Z", parse_clip,
             [](const Scene& s) {
               return print_fractions(s.volume.clip_from) + ":" + print_fractions(s.volume.clip_to);
             }}},
      {"slice", "Slices at", Section::custom,
       "The voxel that the three slices pass through, or auto",
       Typed{
           "X,Y,Z",
           [](Scene& s, std::string_view t) {
             s.volume.slice = is_auto(t) ? std::nullopt : std::optional(parse_index(t));
           },
           [](const Scene& s) { return s.volume.slice ? join(*s.volume.slice, 3, ",") : "auto"; }}},
      {"stencil", "Stencil halo", Section::custom,
       "Draw the selected block of a volume with a halo so many voxels wide",
       Whole{MEMBER(volume.stencil), 0, widest_stencil},
       [](const Scene& s) { return s.selected && s.mapping != Mapping::halo; }},
      {"ray-block", "Ray block", Section::custom, "The block of the kernel that draws the volume",
       Typed{"X,Y", parse_ray_block,
             [](const Scene& s) { return join(Dim3(s.volume.ray_block, 1), 2, ","); }}},
  };
}

}  // namespace dim3viz
