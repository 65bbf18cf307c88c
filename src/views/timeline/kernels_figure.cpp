#include "views/timeline/kernels_figure.h"

#include <fmt/format.h>

#include "base/numbers.h"
#include "views/parts/legend.h"
#include "views/program/narration.h"
#include "views/timeline/marks.h"
#include "views/timeline/wording.h"

namespace dim3viz::timeline {
namespace {

constexpr float least_kernel_row = 42, most_kernel_row = 60;

Colour sparse_colour() { return categories().stops[5]; }

/// A line in ink over a quieter one, either of which may be empty.
void add_two_lines(Page& page, const Box& box, glm::vec2 anchor, const std::string& upper,
                   const std::string& lower, Colour lower_colour) {
  const Font font{page.narrow() ? 15.0F : 17.0F}, small{page.narrow() ? smallest_text : 15};
  const glm::vec2 at = mix(box.min, box.max, anchor), shift(0, lower.empty() ? 0 : 9.5F);
  const float most = box.size().x;
  page.add(placed(shortened(story::printable(upper), font, most), at - shift, anchor, font,
                  page.style().ink));
  if (!lower.empty())
    page.add(placed(shortened(story::printable(lower), small, most), at + shift, anchor, small,
                    lower_colour));
}

void add_kernel(Page& page, const Box& row, const Account& account,
                const timed::KernelTotal& kernel, double longest) {
  const Style& style = page.style();
  const timed::Summary& summary = account.chronicle->summary;
  const float left = row.min.x + 0.36F * row.size().x;
  const float reach = row.max.x - left - (page.narrow() ? 180.0F : 250.0F);
  const auto length = [&](double time) { return reach * static_cast<float>(time / longest); };
  add_two_lines(page, {row.min, {left - 10, row.max.y}}, anchor::right, kernel.label,
                kernel.operation, style.muted);
  Box bar{{left, row.min.y + 6}, {left + std::max(2.0F, length(kernel.time)), row.max.y - 6}};
  const float end = bar.max.x;
  page.add(Rect{.box = bar, .colour = colour_of(Sort::kernel, style)});
  if (kernel.sparse != none) {
    bar.max.x = left + std::max(2.0F, length(kernel.sparse_time));
    page.add(Rect{.box = bar, .colour = sparse_colour()});
  }
  add_two_lines(page, {{end + 8, row.min.y}, row.max}, anchor::left,
                fmt::format("{}, {}, {} {}", timed::duration_text(kernel.time),
                            timed::share_text(kernel.time, summary.kernel_time),
                            grouped(kernel.launches), kernel.launches == 1 ? "launch" : "launches"),
                timed::sparse_remark(account.activity(), summary, kernel), style.error);
}

Link::Target kernel_target(const Sight& sight, const Account& account, std::uint32_t span,
                           bool clickable) {
  Link::Target target{fmt::format("Its longest launch is {}\n{}", span_headline(account, span),
                                  span_details(account, span))};
  if (!clickable) return target;
  const TimeRange range =
      framing(account.span(span).start + account.offset, account.span(span).end + account.offset);
  target.hint += "\nClick to go to it on the timeline.";
  target.changes = {{"timeline", "rows"},
                    {"span", sight.name_of(account, span)},
                    {"focus", "grid"},
                    {"range", fmt::format("{:.3f}..{:.3f}", range.from, range.to)}};
  return target;
}

void add_account(Page& page, Box area, const Sight& sight, const Account& account, double longest,
                 bool clickable) {
  const timed::Summary& summary = account.chronicle->summary;
  const std::string source = provenance(account.activity());
  add_origin(page, area, account.activity(),
             fmt::format("{}{}{} in {}", source, source.empty() ? "" : ": ",
                         timed::duration_text(summary.kernel_time),
                         counted(summary.kernels.size(), "kernel")));
  area.min.y += 34;
  const auto fitting = [&](float height) {
    return static_cast<std::size_t>(std::max(0.0F, height / least_kernel_row));
  };
  const std::size_t all = summary.kernels.size();
  const std::size_t shown = all <= fitting(area.size().y) ? all : fitting(area.size().y - 24);
  const float pitch =
      std::min(most_kernel_row, (area.size().y - (shown < all ? 24.0F : 0.0F)) /
                                    static_cast<float>(std::max<std::size_t>(shown, 1)));
  double rest = summary.kernel_time;
  for (const timed::KernelTotal& kernel : std::span(summary.kernels).first(shown)) {
    const Box row{area.min, {area.max.x, area.min.y + pitch}};
    area.min.y += pitch;
    rest -= kernel.time;
    add_kernel(page, row, account, kernel, longest);
    page.add_link({row, [target = kernel_target(sight, account, kernel.longest, clickable)](
                            glm::vec2) { return target; }});
  }
  if (shown == all) return;
  page.add(placed(fmt::format("{}: {}, {}", counted(all - shown, "more kernel"),
                              timed::duration_text(std::max(rest, 0.0)),
                              timed::share_text(rest, summary.kernel_time)),
                  {area.min.x + 0.36F * area.size().x, area.min.y + 12}, anchor::left, {16},
                  page.style().muted));
}

}  // namespace

void add_kernels(Page& page, const Sight& sight, bool clickable) {
  Legend legend(page, 34);
  double longest = 1e-9;
  bool has_sparse = false;
  for (const Account& account : sight.accounts) {
    const timed::Summary& summary = account.chronicle->summary;
    if (!summary.kernels.empty()) longest = std::max(longest, summary.kernels.front().time);
    has_sparse = has_sparse || summary.sparse_launches > 0;
  }
  legend.add_swatch(colour_of(Sort::kernel, page.style()), "time");
  if (has_sparse) legend.add_swatch(sparse_colour(), "launches that leave most of the GPU idle");
  longest = page.most("kernel time", longest);
  page.line_up();
  const float height = page.remaining().size().y / static_cast<float>(sight.accounts.size());
  for (const Account& account : sight.accounts)
    add_account(page, page.take_top(height), sight, account, longest, clickable);
}

}  // namespace dim3viz::timeline
