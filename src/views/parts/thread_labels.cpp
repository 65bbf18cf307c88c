#include "views/parts/thread_labels.h"

#include <fmt/format.h>

#include <ranges>

#include "launch/notation.h"

namespace dim3viz {
namespace {

constexpr Font detail_font{15};

}  // namespace

ThreadLabels::ThreadLabels(Labels wanted, const Launch& launch, const Thread& furthest, float side)
    : kind_(wanted == Labels::automatic ? Labels::thread : wanted), launch_(launch) {
  if (!fit()) return;
  const Thread last{furthest.block, launch.block - 1U};
  const auto size_that_fits = [&] {
    const std::string longest = kind_ == Labels::lane ? "31" : label(last);
    return std::floor(std::min({(0.94F * side - 1) / width(longest, {1}),
                                std::max(0.3F * side, std::min(15.0F, 0.8F * side)), 30.0F}));
  };
  font_.size = size_that_fits();
  if (font_.size < smallest_text && wanted == Labels::automatic) {
    kind_ = Labels::lane;
    font_.size = size_that_fits();
  }
  if (font_.size < smallest_text) kind_ = Labels::none;
  if (wanted != Labels::automatic || side < 110) return;
  for (const std::string& line : details(last)) {
    if (width(line, detail_font) > 0.92F * side) break;
    ++detail_lines_;
  }
}

std::string ThreadLabels::label(const Thread& thread) const {
  if (kind_ == Labels::thread) return join(thread.thread, rank(launch_.block), ",");
  if (kind_ == Labels::global)
    return join(global_index(launch_, thread), launch_.dimensions(), ",");
  return fmt::format("{}",
                     kind_ == Labels::id ? global_id(launch_, thread) : lane_of(launch_, thread));
}

std::vector<std::string> ThreadLabels::details(const Thread& thread) const {
  return {fmt::format("warp {}, lane {}", warp_of(launch_, thread), lane_of(launch_, thread)),
          fmt::format("global id {}", global_id(launch_, thread))};
}

std::string ThreadLabels::note() const {
  const auto axes = [](int count) {
    return std::string("x,y,z").substr(0, static_cast<std::size_t>(count) * 2 - 1);
  };
  if (kind_ == Labels::thread) return "Numbers: threadIdx." + axes(rank(launch_.block));
  if (kind_ == Labels::global) return "Numbers: global " + axes(launch_.dimensions());
  if (kind_ == Labels::id) return "Numbers: global id";
  return kind_ == Labels::lane ? "Numbers: lane" : "";
}

std::vector<Text> ThreadLabels::texts(const Thread& thread, glm::vec2 centre,
                                      Colour background) const {
  const Colour ink = ink_on(background);
  centre.y -= 11 * static_cast<float>(detail_lines_);
  std::vector<Text> lines{placed(label(thread), centre, anchor::centre, font_, ink)};
  if (detail_lines_ > 0) {
    centre.y += 10;
    for (std::string& line : details(thread) | std::views::take(detail_lines_)) {
      centre.y += detail_font.line_height();
      lines.push_back(placed(std::move(line), centre, anchor::centre, detail_font, ink));
    }
  }
  return lines;
}

}  // namespace dim3viz
