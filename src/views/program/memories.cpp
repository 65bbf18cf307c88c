#include "views/program/memories.h"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include "base/numbers.h"
#include "launch/call.h"
#include "views/parts/paragraph.h"
#include "views/program/buffer_card.h"
#include "views/program/narration.h"
#include "views/program/rows.h"

namespace dim3viz::story {
namespace {

constexpr float panel_margin = 10, panel_header = 34, row_gap = 10, lanes_width = 36;
constexpr float arrow_width = 3.5F, tip_length = 9;

using Route = std::vector<glm::vec2>;

void add_arrow(Page& page, Route route, Colour colour, float line = arrow_width) {
  const glm::vec2 along = normalize(route.back() - route[route.size() - 2]);
  const glm::vec2 across(-along.y, along.x), tip = route.back() - along * (line / 2 + 2);
  route.back() = tip;
  page.add(Path{std::move(route), colour, line});
  page.add(Path{
      {tip - (along + 0.7F * across) * tip_length, tip, tip - (along - 0.7F * across) * tip_length},
      colour,
      line});
}

class Memories {
 public:
  Memories(Page& page, const Box& area, const Story& story, unsigned step)
      : page_(page), style_(page.style()), story_(story), step_(step), event_(story.event(step)) {
    const float gutter = area.size().x < 520 ? 50 : 62;
    const float column = (area.size().x - gutter - lanes_width) / 2;
    host_ = {area.min, {area.min.x + column, area.max.y}};
    device_ = {{host_.max.x + gutter, area.min.y}, area.max};
    const float height = area.size().y;
    bottom_ = area.max.y - panel_margin;
    if (story.latest_launch(story.last))
      bottom_ -= height > 380 ? 92.0F : height > 300 ? 74.0F : 56.0F;
  }

  Keys add_buffers() {
    const float top = host_.min.y + panel_header, room = bottom_ - top + row_gap;
    const auto most = static_cast<std::size_t>(std::max(1.0F, room / (lowest_card + row_gap)));
    const Rows rows = rows_at(story_, step_, most);
    add_panel(host_, "Host memory", "CPU", rows.hidden_on_host);
    add_panel(device_, "Device memory", "GPU", rows.hidden_on_device);
    const float highest =
        std::clamp(0.44F * (host_.size().x - 2 * panel_margin), 82.0F, highest_card);
    const float pitch =
        std::clamp(room / static_cast<float>(std::max<std::size_t>(rows.shown.size(), 1)),
                   lowest_card + row_gap, highest + 2 * row_gap);
    const float height = std::min(highest, pitch - row_gap);
    for (float y = top; const auto& [host, device] : rows.shown) {
      const Box left{{host_.min.x + panel_margin, y}, {host_.max.x - panel_margin, y + height}};
      const Box right{{device_.min.x + panel_margin, y}, {cards_edge(), y + height}};
      if (host) add_buffer(*host, host == device ? Box{left.min, right.max} : left);
      if (device && device != host) add_buffer(*device, right);
      y += pitch;
    }
    return keys_;
  }

  void add_copy() const {
    if (event_ == nullptr || event_->kind != Event::copy || event_->reads.empty() ||
        event_->writes.empty())
      return;
    const auto from = cards_.find(event_->reads.front().buffer),
               to = cards_.find(event_->writes.front().buffer);
    if (from == cards_.end() || to == cards_.end()) return;
    const Colour colour = event_->error.empty() ? reading_colour(style_) : style_.error;
    const std::string label = size_text(event_->writes.front().bytes);
    const Font font{15, Face::bold};
    if (is_host_card(from->second) == is_host_card(to->second) || spans(from->second) ||
        spans(to->second)) {
      Route route = to_lane(from->second, inner_lane(), -9);
      const Route back = to_lane(to->second, inner_lane(), 9);
      const float middle = (route.back().y + back.back().y) / 2;
      route.insert(route.end(), back.rbegin(), back.rend());
      add_arrow(page_, route, colour);
      page_.add(placed(label, {inner_lane() + 12, middle}, anchor::centre, font, colour, true));
      return;
    }
    const bool inward = is_host_card(from->second);
    const glm::vec2 start(inward ? from->second.max.x : from->second.min.x,
                          from->second.centre().y),
        end(inward ? to->second.min.x : to->second.max.x, to->second.centre().y);
    const float x = (start.x + end.x) / 2;
    add_arrow(page_,
              start.y == end.y ? Route{start, end} : Route{start, {x, start.y}, {x, end.y}, end},
              colour, 5);
    page_.add(placed(label, {x, std::min(start.y, end.y) - 20}, anchor::centre,
                     fitted(label, {17, Face::bold}, std::abs(end.x - start.x) - 10), colour));
  }

  void add_kernel() const {
    const auto launch = story_.latest_launch(step_);
    if (!launch) return;
    const Event& event = *story_.event(*launch);
    const bool now = *launch == step_;
    const Box box{{device_.min.x + panel_margin, bottom_ + 2 * row_gap},
                  device_.max - glm::vec2(7, panel_margin)};
    const Colour colour = is_faulty() ? style_.error : writing_colour(style_);
    page_.add(Rect{.box = box,
                   .colour = now ? mix(style_.background, colour, 0.14F) : style_.surface,
                   .radius = 8});
    page_.add(Rect{
        .box = box, .colour = now ? colour : style_.rule, .radius = 8, .stroke = now ? 3 : 1.2F});
    add_call(box, *event.launched, now ? "" : fmt::format("launched at step {}", grouped(*launch)));
    FieldValues changes = story_.opening(*launch);
    std::string hint =
        fmt::format("{:.400}\n{}", fmt::to_string(fmt::join(event.launched->arguments, ", ")),
                    changes.empty() ? "The recording does not keep this launch's data."
                                    : "Click to open this launch in the kernel view.");
    page_.add_link({box, [target = Link::Target{std::move(hint), std::move(changes)}](glm::vec2) {
                      return target;
                    }});
    if (now) add_accesses(box);
    if (event_ != nullptr && event_->kind == Event::wait) add_wait(box);
    if (event_ != nullptr && event_->kind == Event::host_access) add_host_access(box);
  }

 private:
  float cards_edge() const { return device_.max.x - panel_margin - lanes_width; }
  float inner_lane() const { return cards_edge() + 19; }
  bool is_faulty() const {
    const auto remarks = story_.remarks(step_);
    return (event_ != nullptr && !event_->error.empty()) ||
           (!remarks.empty() && remarks.front()->finding.severity == Severity::error);
  }
  bool is_host_card(const Box& card) const { return card.max.x <= host_.max.x; }
  bool spans(const Box& card) const { return card.min.x < host_.max.x && !is_host_card(card); }

  void add_panel(const Box& box, std::string title, const std::string& owner,
                 std::size_t hidden) const {
    page_.add(Rect{.box = box, .colour = style_.surface, .radius = 12});
    const std::string note = hidden > 0 ? fmt::format("+{} more", grouped(hidden)) : owner;
    const float y = box.min.y + panel_header / 2, margin = panel_margin + 2;
    const float room = box.size().x - 2 * margin - width(note, {15}) - 8;
    const Font font{18, Face::bold};
    if (width(title, font) > room) title.erase(title.find(' '));
    page_.add(placed(title, {box.min.x + margin, y}, anchor::left, font, style_.ink));
    page_.add(placed(note, {box.max.x - margin, y}, anchor::right, {15}, style_.muted));
  }

  void add_buffer(unsigned number, const Box& box) {
    const Contents contents = contents_at(story_, number, step_);
    if (contents.state == Contents::absent) return;
    std::optional<Colour> outline;
    if (contents.read || contents.written) outline = reading_colour(style_);
    if (contents.written && event_->launched) outline = writing_colour(style_);
    if (outline && (!event_->error.empty() || event_->kind == Event::host_access))
      outline = style_.error;
    add_buffer_card(page_, box, story_.recording.buffers[number], contents, outline);
    cards_[number] = box;
    for (const Value& value : contents.first) keys_.makers.insert(value.maker);
    if (contents.last) keys_.makers.insert(contents.last->maker);
    keys_.dated = keys_.dated || contents.state == Contents::dated;
  }

  /// From a card's right edge to a lane. A host's card gets there between the device's rows.
  Route to_lane(const Box& card, float lane, float shift) const {
    const glm::vec2 start(card.max.x, card.centre().y + shift);
    if (!is_host_card(card)) return {start, {lane, start.y}};
    const float x = (host_.max.x + device_.min.x) / 2 - shift,
                y = shift < 0 ? card.min.y - row_gap / 2 : card.max.y + row_gap / 2;
    return {start, {x, start.y}, {x, y}, {lane, y}};
  }

  void add_call(const Box& box, const recorded::KernelLaunch& launched,
                const std::string& note) const {
    const float most = box.size().x - 20;
    const std::string chevrons = print_call("", launched.launch), name = printable(launched.kernel);
    const Font font =
        fitted(name + chevrons, {box.size().y > 60 ? 21.0F : 18.0F, Face::bold}, most);
    const std::string title =
        shortened(name, font, std::max(most - width(chevrons, font), 0.3F * most)) + chevrons;
    const Font small{box.size().y > 60 && most > 270 ? 16.0F : smallest_text};
    std::vector<std::string> lines;
    if (!note.empty()) lines.push_back(note);
    for (const std::string& argument : launched.arguments) {
      if (!note.empty() || lines.size() > 3) break;
      std::string text = printable(argument);
      // "x = x" says no more than "x".
      if (const std::string own = text.substr(0, text.find(' '));
          text == fmt::format("{0} = {0}", own))
        text = own;
      if (!lines.empty()) lines.back() += ",";
      if (!lines.empty() && width(lines.back() + " " + text + ",", small) <= most) {
        lines.back() += " " + text;
      } else {
        lines.push_back(text);
      }
    }
    const float pitch = small.size + 4;
    const auto fitting = static_cast<std::size_t>(std::max(0.0F, (box.size().y - 30) / pitch));
    if (lines.size() > fitting && fitting > 0) lines[fitting - 1] += " …";
    lines.resize(std::min(lines.size(), fitting));
    glm::vec2 pen(box.min.x + 10, box.centre().y - pitch * static_cast<float>(lines.size()) / 2);
    page_.add(placed(shortened(title, font, most), pen - glm::vec2(0, lines.empty() ? 0 : 2),
                     anchor::left, font, note.empty() ? style_.ink : style_.muted));
    for (const std::string& line : lines) {
      pen.y += pitch;
      page_.add(placed(shortened(line, small, most), pen + glm::vec2(0, 1), anchor::left, small,
                       note.empty() ? style_.ink : style_.muted));
    }
  }

  void add_accesses(const Box& kernel) const {
    for (const bool writes : {true, false}) {
      const float lane = inner_lane() + (writes ? 0.0F : 11.0F);
      for (const Part& part : writes ? event_->writes : event_->reads) {
        const auto card = cards_.find(part.buffer);
        if (card == cards_.end()) continue;
        Route route = to_lane(card->second, lane, writes ? 10 : -10);
        route.emplace_back(lane, kernel.min.y);
        if (writes) std::ranges::reverse(route);
        add_arrow(page_, route, writes ? writing_colour(style_) : reading_colour(style_));
      }
    }
  }

  /// What the host is doing, level with the kernel.
  Box add_host_box(const Box& kernel, const std::string& text, Colour colour) const {
    const Box box{{host_.min.x + panel_margin, kernel.min.y},
                  {host_.max.x - panel_margin, kernel.max.y}};
    page_.add(Rect{.box = box, .colour = style_.background, .radius = 8});
    page_.add(Rect{.box = box, .colour = colour, .radius = 8, .stroke = 3});
    page_.add(placed(text, box.centre(), anchor::centre,
                     fitted(text, {20, Face::bold}, box.size().x - 16), style_.ink));
    return box;
  }

  void add_wait(const Box& kernel) const {
    const Colour colour = event_->error.empty() ? style_.accent : style_.error;
    const Box box =
        add_host_box(kernel, event_->error.empty() ? "The host waits" : "The wait fails", colour);
    add_arrow(page_, {{kernel.min.x, box.centre().y}, {box.max.x, box.centre().y}}, colour);
  }

  void add_host_access(const Box& kernel) const {
    const Box box = add_host_box(kernel, "Host code", style_.error);
    const std::vector<Part>& parts = event_->writes.empty() ? event_->reads : event_->writes;
    const auto found = parts.empty() ? cards_.end() : cards_.find(parts.front().buffer);
    if (found == cards_.end()) return;
    const Box& card = found->second;
    const float x = (host_.max.x + device_.min.x) / 2, y = card.centre().y;
    Route route{
        {box.max.x, box.centre().y}, {x, box.centre().y}, {x, spans(card) ? card.max.y : y}};
    if (!spans(card)) route.emplace_back(is_host_card(card) ? card.max.x : card.min.x, y);
    // It must not strike through other managed buffers.
    if (std::ranges::any_of(cards_, [&](const auto& other) {
          return spans(other.second) && other.second.min.y > card.min.y;
        }))
      return;
    add_arrow(page_, route, style_.error);
  }

  Page& page_;
  const Style& style_;
  const Story& story_;
  unsigned step_;
  const Event* event_;
  Box host_, device_;
  float bottom_ = 0;  ///< Of the rows. The kernel lies below.
  std::map<unsigned, Box> cards_;
  Keys keys_;
};

}  // namespace

Keys add_memories(Page& page, const Box& area, const Story& story, unsigned step) {
  Memories memories(page, area, story, step);
  Keys keys = memories.add_buffers();
  memories.add_copy();
  memories.add_kernel();
  return keys;
}

}  // namespace dim3viz::story
