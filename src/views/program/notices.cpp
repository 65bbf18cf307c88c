#include "views/program/notices.h"

#include <fmt/format.h>
#include <filesystem>
#include "base/numbers.h"
#include "base/text.h"
#include "views/program/narration.h"

namespace dim3viz::story {
namespace {

constexpr glm::vec2 notice_padding{12, 7};

/// Lines that are cut off, with an ellipsis, where the room ends.
class Notice {
 public:
  Notice(const Box& area, float most)
      : width_(area.size().x - 2 * notice_padding.x), room_(most - 2 * notice_padding.y) {}

  bool is_cut() const { return cut_; }

  void add_line(const std::string& text, Font font, Colour colour) {
    if (cut_) return;
    cut_ = height_ + font.line_height() > room_;
    if (!cut_) {
      lines_.push_back({.text = shortened(text, font, width_), .font = font, .colour = colour});
      height_ += font.line_height();
    } else if (!lines_.empty()) {
      lines_.back().text = shortened(lines_.back().text + " …", lines_.back().font, width_);
    }
  }

  void add_text(const std::string& text, Font font, Colour colour) {
    for (const std::string& line : wrapped(printable(text), font, width_))
      add_line(line, font, colour);
  }

  void add_to(Page& page, Box& area, Colour colour) const {
    if (lines_.empty()) return;
    const Box box{{area.min.x, area.max.y - height_ - 2 * notice_padding.y}, area.max};
    area.max.y = box.min.y - 8;
    page.add(Rect{.box = box, .colour = colour, .radius = 10});
    glm::vec2 pen = box.min + notice_padding;
    for (const Text& line : lines_) {
      const float height = line.font.line_height();
      if (!line.text.empty())
        page.add(placed(line.text, pen + glm::vec2(0, height / 2), anchor::left, line.font,
                        line.colour));
      pen.y += height;
    }
  }

 private:
  float width_, room_, height_ = 0;
  bool cut_ = false;
  std::vector<Text> lines_;
};

Notice notice_of(const Style& style, const Box& area, float most, const Event* event,
                 const std::vector<const Remark*>& remarks, float size) {
  const Remark& gravest = *remarks.front();
  const Finding& finding = gravest.finding;
  const std::array colours{style.error, style.warning, style.muted};
  const Colour colour = colours.at(static_cast<std::size_t>(finding.severity));
  std::string header = fmt::format("{}: {}", name_of(finding.severity), name_of(finding.code));
  if (finding.line > 0 && event != nullptr && finding.file != event->place.file) {
    header += fmt::format(", {}:{}", std::filesystem::path(finding.file).filename().string(),
                          finding.line);
  } else if (finding.line > 0) {
    header += fmt::format(", line {}", finding.line);
  }
  if (gravest.count > 1) header += fmt::format(", {} times", grouped(gravest.count));
  if (remarks.size() > 1) header += fmt::format(" (1 of {} here)", grouped(remarks.size()));
  Notice notice(area, most);
  notice.add_line(printable(header), {smallest_text}, colour);
  notice.add_text(finding.cause, {size, Face::bold},
                  finding.severity == Severity::note ? style.ink : colour);
  notice.add_text(finding.fix, {size}, style.ink);
  return notice;
}

}  // namespace

void add_findings(Page& page, Box& area, float most, const Story& story, unsigned step) {
  const std::vector<const Remark*> remarks = story.remarks(step);
  if (remarks.empty()) return;
  const Style& style = page.style();
  float size = area.size().x > 480 ? 17 : 16;
  const auto at_size = [&] {
    return notice_of(style, area, most, story.event(step), remarks, size);
  };
  while (size > smallest_text && at_size().is_cut()) size -= 1;
  const std::array surfaces{style.error_surface, style.warning_surface, style.surface};
  at_size().add_to(page, area,
                   surfaces.at(static_cast<std::size_t>(remarks.front()->finding.severity)));
}

void add_output(Page& page, Box& area, float most, const Story& story, unsigned step) {
  constexpr std::size_t most_bytes = 4096;
  const std::string_view output = story.recording.output;
  const Font font{area.size().x > 480 ? 16.0F : smallest_text, Face::mono};
  const float header = Font{smallest_text}.line_height();
  if (output.empty() || most < 2 * notice_padding.y + header + font.line_height()) return;
  const Style& style = page.style();
  const bool ended = step == story.last;
  Notice notice(area, most);
  // A recording does not tell at which step a line was printed.
  notice.add_line(ended ? "Output" : "Output, by the end of the run", {smallest_text}, style.muted);
  std::vector<std::string_view> lines = lines_of(output.substr(0, most_bytes));
  if (!lines.empty() && lines.back().empty()) lines.pop_back();
  for (const std::string_view line : lines) {
    const std::string text = printable(line);
    if (width(text, font) <= area.size().x - 2 * notice_padding.x) {
      notice.add_line(text, font, ended ? style.ink : style.muted);
    } else {
      notice.add_text(text, font, ended ? style.ink : style.muted);
    }
    if (notice.is_cut()) break;
  }
  notice.add_to(page, area, style.surface);
}

}  // namespace dim3viz::story
