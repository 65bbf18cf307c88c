#include "views/kernel/listing.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include "subject/requests.h"

namespace dim3viz {
namespace {

constexpr float left_gutter = 38, right_gutter = 32, header_height = 20;
constexpr Font badge_font{smallest_text};

/// For the field `off`.
std::string toggled(std::vector<unsigned> off, unsigned number) {
  if (std::erase(off, number) == 0) off.insert(std::ranges::upper_bound(off, number), number);
  return off.empty() ? "none" : fmt::to_string(fmt::join(off, ","));
}

/// A link over each name that the thread has a value for.
void add_name_links(Page& page, const ListingRow& row, const Box& box, Font font,
                    const ThreadVariables& variables) {
  const CodeLine& code = row.line->code;
  const std::string_view text = code.text;
  const auto x_of = [&](std::size_t at) {
    return box.min.x + left_gutter + row.indent +
           width(text.substr(row.piece.begin, at - row.piece.begin), font);
  };
  for (std::size_t begin = row.piece.begin, end = 0; begin < row.piece.end; begin = end) {
    const Syntax kind = code.kinds[begin];
    for (end = begin + 1; end < row.piece.end && code.kinds[end] == kind;) ++end;
    const std::string_view before = text.substr(0, begin);
    if (kind == Syntax::plain || kind >= Syntax::literal || before.ends_with('.') ||
        before.ends_with("->") || before.ends_with("::"))
      continue;
    if (auto target = variables.target_of(text.substr(begin, end - begin), row.line->place))
      add_target(page, {{x_of(begin), box.min.y}, {x_of(end), box.max.y}}, std::move(*target));
  }
}

}  // namespace

KernelListing::KernelListing(const Subject& subject, const Instant& instant)
    : subject_(subject),
      instant_(instant),
      pass_(subject.run->passes[instant.pass]),
      lines_(listed_lines(subject.code->compiled, pass_, subject.run->records[instant.pass],
                          subject.scene.kernel.source.off)) {}

float KernelListing::full_width() const {
  constexpr Font fair{17, Face::mono};
  float widest = 300;
  for (const ListedLine& line : lines_) {
    if (line.code.is_comment()) continue;
    widest = std::max(widest, advance(' ', fair) * static_cast<float>(line.code.indent) +
                                  width(line.code.text, fair));
  }
  return left_gutter + widest + right_gutter + 1;
}

std::string KernelListing::file_name(const ListedLine& line) const {
  const auto& files = pass_.program->files;
  const auto file = files.find(line.place.file);
  return file == files.end() ? "" : std::filesystem::path(file->second).filename().string();
}

/// The timeline ends on the first fault, if there is one.
std::size_t KernelListing::first_row(const ListingLayout& layout) const {
  std::vector<unsigned> visits;
  for (const Moment& moment : subject_.run->records[instant_.pass].moments)
    visits.push_back(moment.line);
  const auto faulty = std::ranges::max_element(lines_, {}, [](const ListedLine& line) {
    return line.fault ? 1 + int{line.fault == Severity::error} : 0;
  });
  visits.push_back(faulty->fault ? faulty->index : 0);
  return layout.first_row(
      visits, instant_.whole ? visits.size() - 1 : std::max<std::size_t>(instant_.done, 1) - 1);
}

void KernelListing::add_number(Page& page, const ListedLine& line, const Box& box) const {
  const Style& style = page.style();
  const unsigned number = line.place.number;
  const float y = box.centre().y;
  page.add(placed(std::to_string(number), {box.min.x + left_gutter - 8, y}, anchor::right,
                  {smallest_text, line.fault || line.is_off ? Face::bold : Face::regular},
                  line.fault ? style.error : (line.is_off ? style.warning : style.muted)));
  if (line.is_off) {
    page.add(placed("off", {box.max.x - 6, y}, anchor::right, {smallest_text, Face::bold},
                    style.warning));
  } else if (line.lanes) {
    const bool full =
        *line.lanes > std::min(warp_size, pass_.options.launch.threads_per_block()) - 0.5;
    page.add(placed(fmt::format("{:.0f}", *line.lanes), {box.max.x - 6, y}, anchor::right,
                    {smallest_text, full ? Face::regular : Face::bold},
                    full ? style.muted : style.warning));
  }
  if (!line.can_switch) return;
  add_target(
      page, {box.min, {line.is_off ? box.max.x : box.min.x + left_gutter - 4, box.max.y}},
      {line.is_off ? fmt::format("Line {} is switched off. Click to bring it back.", number)
                   : fmt::format("Click to switch line {} off. The file is not changed.", number),
       {{"off", toggled(subject_.scene.kernel.source.off, number)}}});
}

void KernelListing::add_row(Page& page, const ListingRow& row, const Box& box, Font font) const {
  const Style& style = page.style();
  const ListedLine& line = *row.line;
  const float x = box.min.x + left_gutter, y = box.centre().y;
  if (row.names_file) {
    page.add(placed(shortened(file_name(line), badge_font, box.size().x), {box.min.x, y},
                    anchor::left, badge_font, style.muted));
    return;
  }
  const Moment* moment = instant_.moment(*subject_.run);
  const bool is_current = line.index != 0 && moment != nullptr && line.index == moment->line;
  if (is_current || line.fault) {
    const Colour alarm =
        line.fault == Severity::error ? style.error_surface : style.warning_surface;
    page.add(Rect{.box = box.grown(glm::vec2(0, 0.3F)),
                  .colour = is_current ? mix(style.background, style.accent, 0.22F) : alarm});
  }
  if (row.is_first) add_number(page, line, box);
  const Colour dim = mix(style.rule, style.muted, 0.45F);
  const bool is_idle = line.is_off || (line.index != 0 && !line.lanes);
  const float end = add_code(page, line.code, row.piece, {x + row.indent, y}, font,
                             is_idle ? std::optional(dim) : std::nullopt);
  if (line.is_off) page.add(Path{{{x + row.indent - 2, y + 1}, {end + 2, y + 1}}, dim, 1.5F});
  for (const auto& [badge, left, length] : row.badges) {
    const Box pill{{x + left, y - 9}, {x + left + length, y + 9}};
    const Colour colour = badge->bad ? hex(0xc4161c) : style.surface;
    page.add(Rect{.box = pill, .colour = colour, .radius = 6});
    page.add(placed(badge->text, pill.centre(), anchor::centre, badge_font,
                    badge->bad ? ink_on(colour) : style.muted));
    if (badge->access == nullptr) continue;
    add_target(page, pill,
               {"This is the mean for one request by a warp. Click to see one in the memory view.",
                open_in_memory_view(*badge->access, pass_)});
  }
}

float KernelListing::add_to(Page& page, const Box& area, const ThreadVariables& variables) const {
  const ListingLayout layout(lines_,
                             area.size() - glm::vec2(left_gutter + right_gutter, header_height));
  if (layout.shown == 0) return 0;
  const std::vector<ListingRow>& rows = layout.rows;
  const std::size_t first = first_row(layout);
  std::size_t end = std::min(rows.size(), first + layout.shown);
  // A line that would be cut short is left out.
  while (end < rows.size() && !rows[end].is_first && rows[end].line != rows[first].line &&
         rows[end].line == rows[end - 1].line)
    --end;

  std::string header = file_name(*rows[first].line);
  if (end - first < rows.size() && rows[first].line->place.file == rows[end - 1].line->place.file)
    header += fmt::format(", lines {} to {}", rows[first].line->place.number,
                          rows[end - 1].line->place.number);
  const Colour muted = page.style().muted;
  page.add(placed(shortened(header, badge_font, area.size().x - 110), area.min + glm::vec2(0, 9),
                  anchor::left, badge_font, muted));
  page.add(
      placed("active lanes", {area.max.x - 4, area.min.y + 9}, anchor::right, badge_font, muted));
  for (std::size_t i = first; i < end; ++i) {
    const float top = area.min.y + header_height + layout.pitch() * static_cast<float>(i - first);
    const Box box{{area.min.x, top}, {area.max.x, top + layout.pitch()}};
    add_row(page, rows[i], box, layout.font);
    if (!rows[i].line->is_off) add_name_links(page, rows[i], box, layout.font, variables);
  }
  return header_height + layout.pitch() * static_cast<float>(layout.shown);
}

}  // namespace dim3viz
