#include "views/parts/legend.h"

#include <utility>

#include "base/numbers.h"
#include "views/parts/colours.h"

namespace dim3viz {
namespace {

constexpr float text_size = 16, swatch = 18, small_gap = 7, large_gap = 16;

float swatch_length(const std::string& label) {
  return swatch + small_gap + width(label, {text_size});
}

}  // namespace

Legend::Legend(Page& page, float height) : page_(&page) {
  const Box strip = page.set_aside(page.take_bottom(height));
  page.take_bottom(std::exchange(page.callout_room, 0));
  pen_ = {strip.min.x, strip.centre().y};
  end_ = strip.max.x;
}

void Legend::write(const std::string& text, Face face, Colour colour, float gap) {
  page_->add(placed(text, pen_, anchor::left, {text_size, face}, colour));
  pen_.x += width(text, {text_size, face}) + gap;
}

Box Legend::next_swatch() {
  const Box box{pen_ - glm::vec2(0, swatch / 2), pen_ + glm::vec2(swatch, swatch / 2)};
  pen_.x += swatch + small_gap;
  return box;
}

void Legend::add_title(const std::string& title) {
  if (fits(width(title, {text_size, Face::bold}))) write(title, Face::bold, page_->style().ink, 12);
}

void Legend::add_colouring(const Colouring& colouring, const Launch& launch) {
  const Count count = value_count(colouring.by, launch);
  std::string title = name_of(colouring.by);
  if (colouring.period == 0 && count > category_count) {
    // Beside a larger launch, this one has only the start of the colours.
    const float part = colouring.step * static_cast<float>(count - 1) / (Ramp::size - 1);
    Ramp used;
    for (unsigned i = 0; i < Ramp::size; ++i)
      used.stops.at(i) = colouring.colours.at(part * static_cast<float>(i));
    add_ramp(title, used, "0", grouped(count - 1));
    return;
  }
  const unsigned most = colouring.period == 0 ? category_count : colouring.period;
  if (count > most) title += " mod " + std::to_string(most);
  add_title(title);
  for (unsigned i = 0; i < most && i < count; ++i) {
    add_swatch(colouring.period == 0 ? colouring.colours.at(static_cast<float>(i) * colouring.step)
                                     : colouring.colours.stops[i],
               std::to_string(i));
    pen_.x -= 4;
  }
  pen_.x += 12;
}

void Legend::add_ramp(const std::string& title, const Ramp& ramp, const std::string& low,
                      const std::string& high) {
  constexpr int length = 150, piece = 2;
  if (!fits(width(title + low + high, {text_size, Face::bold}) + length + 2 * large_gap)) return;
  write(title, Face::bold, page_->style().ink, 12);
  write(low, Face::regular, page_->style().ink, small_gap);
  for (int at = 0; at < length; at += piece) {
    // Each piece runs on under the next, so that no seam shows.
    const Box box{pen_ + glm::vec2(at, -swatch / 2),
                  pen_ + glm::vec2(std::min(at + 3 * piece, length), swatch / 2)};
    page_->add(Rect{.box = box, .colour = ramp.at(static_cast<float>(at) / (length - piece))});
  }
  pen_.x += length + small_gap;
  write(high, Face::regular, page_->style().ink, large_gap + 8);
}

void Legend::add_swatch(Colour colour, const std::string& label, bool hollow) {
  if (!fits(swatch_length(label))) return;
  page_->add(Rect{.box = next_swatch().grown(hollow ? -0.75F : 0),
                  .colour = colour,
                  .radius = 1,
                  .stroke = hollow ? 1.5F : 0});
  write(label, Face::regular, page_->style().ink, large_gap);
}

void Legend::add_stripes(Colour colour, const std::string& label) {
  if (!fits(swatch_length(label))) return;
  const Box box = next_swatch();
  page_->add(Rect{.box = box, .colour = Colour(0.95F)});
  for (const float shift : {-12.0F, 0.0F, 12.0F}) {
    page_->add(Path{{{box.min.x + shift, box.max.y}, {box.max.x + shift, box.min.y}}, colour, 5},
               box);
  }
  write(label, Face::regular, page_->style().ink, large_gap + 8);
}

void Legend::add_warning(const std::string& warning) {
  write(shortened(warning, {text_size, Face::bold}, end_ - pen_.x), Face::bold,
        page_->style().error, large_gap);
}

void Legend::add_note(const std::string& note) {
  if (!note.empty() && fits(width(note, {text_size})))
    write(note, Face::regular, page_->style().muted, large_gap);
}

}  // namespace dim3viz
