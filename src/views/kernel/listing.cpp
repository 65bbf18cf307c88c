#include "views/kernel/listing.h"

#include <fmt/format.h>
#include "base/text.h"
#include "subject/requests.h"

namespace dim3viz {
namespace {

constexpr float left_gutter = 38, right_gutter = 40, header_height = 20, badge_padding = 6;
constexpr Font badge_font{smallest_text};

std::string mean_cost(const Requests& requests) {
  return fmt::format("{:.3g}",
                     static_cast<double>(requests.cost) / static_cast<double>(requests.count));
}

bool is_remark(std::string_view text) {
  text = trimmed(text);
  return text.empty() || text.starts_with("//");
}

/// The lines with code, and short gaps between them, which hold braces and the rest of statements.
std::map<ptx::SourceLine, unsigned> lines_to_list(const LoadedCode& code,
                                                  const sim::Program& program) {
  constexpr unsigned longest_gap = 5;
  std::map<ptx::SourceLine, unsigned> coded, all;
  for (unsigned i = 1; i < program.lines.size(); ++i) coded[program.lines[i]] = i;
  std::optional<ptx::SourceLine> last;
  for (const auto& [line, index] : coded) {
    const bool near = last && last->file == line.file && line.number - last->number <= longest_gap;
    for (ptx::SourceLine gap = near ? *last : line; gap < line; ++gap.number)
      all.try_emplace(gap, 0);
    // A kernel's name may be some lines above its first code.
    for (unsigned back = 1; !near && back < std::min(longest_gap, line.number); ++back) {
      if (code.line_text({line.file, line.number - back}).find("__global__") == std::string::npos ||
          code.line_text(line).find("__global__") != std::string::npos)
        continue;
      for (unsigned i = back; i > 0; --i) all.try_emplace({line.file, line.number - i}, 0);
    }
    all[line] = index;
    last = line;
  }
  return all;
}

}  // namespace

Listing::Listing(const LoadedCode& code, const KernelPass& pass, const PassRecord& record)
    : pass_(&pass) {
  for (const auto& [place, index] : lines_to_list(code, *pass.program)) {
    Line line{index, place.number, code.line_text(place)};
    if (index == 0 && is_remark(line.text)) continue;
    if (line.text.empty()) line.text = pass.program->place(index);
    if (index != 0) describe(line, record);
    lines_.push_back(std::move(line));
  }
}

void Listing::describe(Line& line, const PassRecord& record) const {
  using enum sim::Access::Kind;
  const Traffic& traffic = pass_->trace.lines[line.index];
  if (traffic.instructions > 0) line.lanes = traffic.mean_lanes();
  for (const sim::Fault& fault : pass_->trace.faults) {
    const bool here =
        fault.site.line == line.index || (fault.other && fault.other->line == line.index);
    if (here && !line.fault && fault.finding.severity != Severity::note)
      line.fault = fault.finding.severity;
  }
  const auto worst = [&](sim::Space space, sim::Access::Kind kind) {
    const auto found = record.worst.find({line.index, space, kind});
    return found == record.worst.end() ? WorstRequest{} : found->second;
  };
  for (const auto& [kind, requests] :
       {std::pair{load, traffic.global_loads}, {store, traffic.global_stores}}) {
    if (requests.count == 0) continue;
    const WorstRequest request = worst(sim::Space::global, kind);
    line.badges.push_back({fmt::format("{}: {} sector{}", name_of(kind), mean_cost(requests),
                                       requests.cost == requests.count ? "" : "s"),
                           request.cost > request.least + 1 && request.cost >= 2 * request.least,
                           request.access});
  }
  for (const auto& [kind, requests] :
       {std::pair{load, traffic.shared_loads}, {store, traffic.shared_stores}}) {
    if (requests.count == 0) continue;
    const WorstRequest request = worst(sim::Space::shared, kind);
    line.badges.push_back(
        {fmt::format("shared {}: {} wavefront{}", name_of(kind), mean_cost(requests),
                     requests.cost == requests.count ? "" : "s"),
         request.cost > request.least, request.access});
  }
  if (const Requests& atomics = traffic.atomics; atomics.count > 0) {
    const sim::Access* access = worst(sim::Space::global, atomic).access;
    line.badges.push_back({fmt::format("atomic: {} at one address", mean_cost(atomics)),
                           atomics.cost >= 2 * atomics.count,
                           access != nullptr ? access : worst(sim::Space::shared, atomic).access});
  }
}

float Listing::full_width() const {
  float widest = 300;
  for (const Line& line : lines_) widest = std::max(widest, width(line.text, {17, Face::mono}));
  return left_gutter + widest + right_gutter + 1;
}

std::vector<Listing::Row> Listing::rows(float room, Font font) const {
  std::vector<Row> rows;
  for (const Line& line : lines_) {
    const float indent = std::min(
        room / 3, advance(' ', font) * static_cast<float>(line.text.find_first_not_of(' ')));
    const std::string_view text = trimmed(line.text);
    const bool fits = indent + width(text, font) <= room;
    const float hang = fits ? 0 : 2 * advance(' ', font);
    bool first = true;
    for (std::string& piece :
         fits ? std::vector{std::string(text)} : wrapped(text, font, room - indent - hang)) {
      rows.push_back({&line, std::move(piece), first, {}, indent + (first ? 0 : hang)});
      first = false;
    }
    float pen = HUGE_VALF;
    for (const Badge& badge : line.badges) {
      const float length = width(badge.text, badge_font) + 2 * badge_padding + 4;
      if (pen + length > room + right_gutter) {
        pen = std::max(0.0F, std::min(indent, room + right_gutter - length));
        rows.push_back({.line = &line, .indent = pen});
      }
      rows.back().badges.push_back(&badge);
      pen += length;
    }
  }
  return rows;
}

void Listing::add_row(Page& page, const Row& row, const Box& box, Font font,
                      unsigned current) const {
  const Style& style = page.style();
  const Line& line = *row.line;
  const bool is_current = line.index != 0 && line.index == current;
  if (is_current || line.fault) {
    const Colour alarm =
        line.fault == Severity::error ? style.error_surface : style.warning_surface;
    page.add(Rect{.box = box.grown(glm::vec2(0, 0.3F)),
                  .colour = is_current ? mix(style.background, style.accent, 0.22F) : alarm});
  }
  const float y = box.centre().y;
  float x = box.min.x + left_gutter + row.indent;
  if (row.first) {
    page.add(placed(std::to_string(line.number), {box.min.x + left_gutter - 8, y}, anchor::right,
                    {smallest_text, line.fault ? Face::bold : Face::regular},
                    line.fault ? style.error : style.muted));
    if (line.lanes) {
      const bool full =
          *line.lanes > std::min(warp_size, pass_->options.launch.threads_per_block()) - 0.5;
      page.add(placed(fmt::format("{:.0f}", *line.lanes), {box.max.x - 6, y}, anchor::right,
                      {smallest_text, full ? Face::regular : Face::bold},
                      full ? style.muted : style.warning));
    }
  }
  if (!row.text.empty())
    page.add(placed(row.text, {x, y}, anchor::left, font,
                    line.index == 0 || line.lanes ? style.ink : style.rule));
  for (const Badge* badge : row.badges) {
    const Box pill{{x, y - 9}, {x + width(badge->text, badge_font) + 2 * badge_padding, y + 9}};
    const Colour colour = badge->bad ? hex(0xc4161c) : style.surface;
    page.add(Rect{.box = pill, .colour = colour, .radius = 6});
    page.add(placed(badge->text, pill.centre(), anchor::centre, badge_font,
                    badge->bad ? ink_on(colour) : style.muted));
    x = pill.max.x + 4;
    if (badge->access == nullptr) continue;
    Link::Target target{
        "This is the mean for one request by a warp. Click to see one in the memory view.",
        open_in_memory_view(*badge->access, *pass_)};
    page.add_link({pill, [target = std::move(target)](glm::vec2) { return target; }});
  }
}

float Listing::add_to(Page& page, const Box& area, unsigned current) const {
  const float room = area.size().x - left_gutter - right_gutter,
              height = area.size().y - header_height;
  const auto pitch_of = [](Font font) { return std::max(19.0F, 1.3F * font.size); };
  const std::size_t fewest = rows(room, {smallest_text, Face::mono}).size();
  Font font{20, Face::mono};
  std::vector<Row> all = rows(room, font);
  while (font.size > smallest_text &&
         (all.size() > fewest || static_cast<float>(all.size()) * pitch_of(font) > height)) {
    font.size -= 1;
    all = rows(room, font);
  }
  const float pitch = pitch_of(font);
  const std::size_t count =
      std::min(all.size(), static_cast<std::size_t>(std::max(0.0F, height / pitch)));
  if (count == 0) return 0;

  const auto first_row = [&](const auto& wanted) {
    return static_cast<std::size_t>(
        std::ranges::find_if(all, [&](const Row& row) { return wanted(*row.line); }) - all.begin());
  };
  std::size_t focus =
      first_row([&](const Line& line) { return current != 0 && line.index == current; });
  if (focus == all.size())
    focus = first_row([](const Line& line) { return line.fault.has_value(); });
  if (focus == all.size())
    focus = first_row([](const Line& line) { return !line.badges.empty(); }) % all.size();
  const std::size_t first = std::min(focus - std::min(focus, count / 3), all.size() - count);

  std::string header = std::filesystem::path(pass_->program->file_of(1)).filename();
  if (count < all.size())
    header += fmt::format(", lines {} to {}", all[first].line->number,
                          all[first + count - 1].line->number);
  const Colour muted = page.style().muted;
  page.add(placed(shortened(header, badge_font, room - 60), area.min + glm::vec2(0, 9),
                  anchor::left, badge_font, muted));
  page.add(
      placed("active lanes", {area.max.x - 4, area.min.y + 9}, anchor::right, badge_font, muted));
  for (std::size_t i = 0; i < count; ++i) {
    const float top = area.min.y + header_height + pitch * static_cast<float>(i);
    add_row(page, all[first + i], {{area.min.x, top}, {area.max.x, top + pitch}}, font, current);
  }
  return header_height + pitch * static_cast<float>(count);
}

}  // namespace dim3viz
