#include "views/interop/interop_view.h"

#include <fmt/format.h>

#include "base/text.h"
#include "subject/frame_times.h"
#include "views/parts/captions.h"
#include "views/parts/legend.h"
#include "views/parts/paragraph.h"

namespace dim3viz {
namespace {

constexpr Colour cuda_colour = hex(0x009e73), gl_colour = hex(0x0072b2);

struct Call {
  const char* name;
  const char* code;
  const char* meaning;
  bool cuda_owns;  ///< The texture, once the call has returned.
};

// What gpu/interop.cpp and display/presenter.cpp do.
constexpr auto calls = std::to_array<Call>({
    {"Register", "cudaGraphicsGLRegisterImage", "Once, and again after a resize", false},
    {"Map", "cudaGraphicsMapResources", "OpenGL must leave it alone", true},
    {"Get array", "cudaGraphicsSubResourceGetMappedArray", "It may move between maps", true},
    {"Kernel", "surf2Dwrite(pixel, surface, 4 * x, y)", "x counts bytes, not pixels", true},
    {"Unmap", "cudaGraphicsUnmapResources", "OpenGL waits for the kernel", false},
    {"Draw", "glDrawArrays", "No pixel has left the GPU", false},
});

struct StageLook {
  const char* name;
  Colour colour;
};

// In the order of `FrameTimes::Stage`.
constexpr auto stage_looks = std::to_array<StageLook>({{"kernels", cuda_colour},
                                                       {"map and unmap", hex(0xf0e442)},
                                                       {"copy to the host", hex(0xd55e00)},
                                                       {"CPU threads", hex(0xcc79a7)},
                                                       {"upload to OpenGL", gl_colour}});

void add_call(Page& page, const Call& call, const Box& row, bool faded, bool current) {
  const Style& style = page.style();
  const float size = row.size().y >= 36 && !page.narrow() ? 18 : 15, y = row.centre().y;
  const Colour owner = call.cuda_owns ? cuda_colour : gl_colour;
  const Colour fill = faded ? mix(owner, style.background, 0.7F) : owner;
  const Box band = row.grown(glm::vec2(0, -2)),
            badge{band.min, {band.min.x + 5.8F * size, band.max.y}};
  page.add(Rect{.box = band, .colour = style.surface, .radius = 6});
  page.add(Rect{.box = badge, .colour = fill, .radius = 6});
  if (current) page.add(Rect{.box = band, .colour = style.ink, .radius = 6, .stroke = 2.5F});
  page.add(placed(call.name, badge.centre(), anchor::centre, {size, Face::bold}, ink_on(fill)));

  const Colour ink = faded ? style.muted : style.ink;
  const float left = badge.max.x + 10, most = row.max.x - 8 - left;
  const Font mono = fitted(call.code, {size, Face::mono}, most);
  page.add(placed(shortened(call.code, mono, most), {left, y}, anchor::left, mono, ink));
  if (page.narrow()) return;
  page.add_if_clear(placed(call.meaning, {row.max.x - 12, y}, anchor::right, {size}, ink),
                    {{left + width(call.code, mono) + 12, row.min.y}, row.max});
}

/// From the last call back to the second: what happens in every frame.
void add_loop(Page& page, const Box& margin, float pitch) {
  const Colour colour = page.style().muted;
  const float top = margin.min.y + 1.5F * pitch, bottom = margin.max.y - pitch / 2,
              x = margin.min.x + 22, tip = margin.max.x - 4;
  page.add(Path{{{tip, bottom}, {x, bottom}, {x, top}, {tip, top}}, colour, 2});
  page.add(Path{{{tip - 6, top - 5}, {tip, top}, {tip - 6, top + 5}}, colour, 2});
  page.add(placed("each frame", {x - 13, (top + bottom) / 2}, anchor::centre, {15, Face::bold},
                  colour, true));
}

void add_calls(Page& page, Box area, double time) {
  const float pitch = area.size().y / calls.size();
  const auto current = static_cast<std::size_t>(time * calls.size());
  add_loop(page, {area.min, {area.min.x + 44, area.max.y}}, pitch);
  area.min.x += 44;
  for (std::size_t i = 0; i < calls.size(); ++i, area.min.y += pitch) {
    add_call(page, calls.at(i), {area.min, {area.max.x, area.min.y + pitch}}, i > current,
             i == current);
  }
}

/// The stages of a path that was not timed, as outlines whose lengths mean nothing.
void add_untimed_stages(Page& page, std::size_t path, glm::vec2 pen, float end) {
  using enum FrameTimes::Stage;
  const std::array<std::vector<FrameTimes::Stage>, 3> stages{
      {{kernels, mapping}, {kernels, download, upload}, {painting, upload}}};
  for (const FrameTimes::Stage stage : stages.at(path)) {
    const auto& [name, colour] = stage_looks.at(static_cast<std::size_t>(stage));
    const Text text = placed(name, pen + glm::vec2(12, 0), anchor::left,
                             {page.narrow() ? 15.0F : 18.0F}, page.style().ink);
    const Box box = text.box().grown(glm::vec2(12, 10));
    if (box.max.x > end) return;
    page.add(Rect{.box = box, .colour = colour, .radius = 6, .stroke = 3});
    page.add(text);
    pen.x = box.max.x + 10;
  }
}

void add_path(Page& page, std::size_t number, const FrameTimes::Path& path, const Box& row,
              double slowest) {
  const std::string_view name = FrameTimes::names.at(number);
  const Style& style = page.style();
  const float y = row.centre().y, half = std::min(26.0F, row.size().y / 2 - 4);
  const float size = page.narrow() ? 16 : 20, left = row.min.x + 4.4F * size;
  page.add(placed(std::string(name), {row.min.x, y}, anchor::left, {size, Face::bold}, style.ink));
  if (path.stages.empty()) {
    const bool roomy = row.size().y >= 90;
    if (roomy) add_untimed_stages(page, number, {left, y}, row.max.x);
    page.add(placed(shortened("Not on this machine: " + path.lack, {16}, row.max.x - left),
                    {left, y + (roomy ? 34.0F : 0.0F)}, anchor::left, {16}, style.muted));
    return;
  }
  const double scale = (row.max.x - left - 5 * size) / slowest;
  float x = left;
  for (const auto& [stage, milliseconds] : path.stages) {
    const Colour colour = stage_looks.at(static_cast<std::size_t>(stage)).colour;
    const float length = std::max(1.0F, static_cast<float>(milliseconds * scale));
    const Box bar{{x, y - half}, {x + length, y + half}};
    page.add(Rect{.box = bar, .colour = colour});
    if (path.stages.size() > 1) {
      page.add_if_clear(placed(milliseconds_text(milliseconds), bar.centre(), anchor::centre, {15},
                               ink_on(colour)),
                        bar.grown(-3));
    }
    x += length;
  }
  page.add(placed(milliseconds_text(path.total()), {x + 8, y}, anchor::left, {size, Face::bold},
                  style.ink));
}

void add_times(Page& page, const FrameTimes& times) {
  Paragraph words(page.remaining().size().x);
  words.append(
      fmt::format("One {} × {} frame, measured just now on {}{}", FrameTimes::size.x,
                  FrameTimes::size.y, times.gpu.empty() ? "this machine" : "this " + times.gpu,
                  times.has_display ? "" : ", with no display to upload to"),
      {page.narrow() ? 15.0F : 18.0F, Face::bold}, page.style().ink);
  words.add_to(page, page.take_top(words.height() + 2).min);

  double slowest = 1e-6;
  std::array<bool, stage_looks.size()> seen{};
  for (const FrameTimes::Path& path : times.paths) {
    slowest = std::max(slowest, path.total());
    for (const auto& stage : path.stages) seen.at(static_cast<std::size_t>(stage.first)) = true;
  }
  const float pitch = std::min(150.0F, (page.remaining().size().y - 30) / 3);
  page.take_bottom(page.remaining().size().y - 30 - 3 * pitch);
  Legend legend(page, 30);
  for (std::size_t i = 0; i < seen.size(); ++i) {
    if (seen.at(i)) legend.add_swatch(stage_looks.at(i).colour, stage_looks.at(i).name);
  }
  for (std::size_t i = 0; i < times.paths.size(); ++i)
    add_path(page, i, times.paths.at(i), page.take_top(pitch), slowest);
}

}  // namespace

Viewport draw_interop(Page& page, const Subject& subject) {
  const Scene& scene = subject.scene;
  const FrameTimes& times = *subject.frame_times;
  if (scene.formulas) {
    add_heading(
        page, "CUDA paints, OpenGL shows",
        "There is one texture. CUDA owns it at the green steps, and OpenGL at the blue ones.");
  } else {
    add_heading(page, "Three ways to the screen",
                "Kernels paint OpenGL's texture, or they paint an array that is copied, or the CPU "
                "paints.");
  }
  // While the calls are played one by one, they have the page to themselves.
  const bool timed = times.failure.empty() && (!scene.formulas || scene.time >= 1);
  if (!times.failure.empty()) {
    const Box line = page.take_bottom(28);
    page.add(placed(shortened("Nothing was timed: " + times.failure, {16}, line.size().x),
                    {line.min.x, line.centre().y}, anchor::left, {16}, page.style().muted));
  }
  if (scene.formulas) {
    add_calls(page, page.take_top(page.remaining().size().y * (timed ? 0.53F : 1)), scene.time);
    page.take_top(timed ? 10 : 0);
  }
  if (timed) add_times(page, times);
  return fixed_viewport(page.remaining());
}

}  // namespace dim3viz
