#include "figure/font.h"

#include <fontconfig/fontconfig.h>
#include <ft2build.h>
#include FT_ADVANCES_H
#include FT_FREETYPE_H

#include <array>
#include <bit>
#include <cmath>
#include <map>
#include <mutex>
#include <stdexcept>

#include "assets/embedded.h"
#include "figure/system_fonts.h"

namespace dim3viz {
namespace {

void check(FT_Error error) {
  if (error != 0)
    throw std::runtime_error("FreeType failed with error " + std::to_string(error) + ".");
}

/// FreeType's objects are not thread-safe, so `use` takes turns.
class Faces {
 public:
  Faces() {
    check(FT_Init_FreeType(&library_));
    for (std::size_t i = 0; i < faces_.size(); ++i) {
      const auto file = font_file(static_cast<Face>(i));
      check(FT_New_Memory_Face(library_, file.data(), std::ssize(file), 0, &faces_[i]));
    }
  }
  Faces(const Faces&) = delete;
  Faces& operator=(const Faces&) = delete;
  ~Faces() { FT_Done_FreeType(library_); }

  /// The face that draws a character.
  struct Choice {
    FT_Face face = nullptr;
    FT_UInt glyph = 0;  ///< 0 is the empty box.
    const SystemFont* font = nullptr;
  };

  template <class Function>
  auto use(char32_t character, Face face, const Function& function) {
    const std::scoped_lock lock(mutex_);
    FT_Face own = faces_.at(static_cast<std::size_t>(face));
    const Choice embedded{own, FT_Get_Char_Index(own, character)};
    if (embedded.glyph != 0 || character < ' ') return function(embedded);
    const auto [entry, added] = fallbacks_.try_emplace({character, face}, embedded);
    if (added) entry->second = fallback(character, face).value_or(embedded);
    return function(entry->second);
  }

 private:
  std::optional<Choice> fallback(char32_t character, Face face) {
    for (const SystemFont& font : system_fonts_with(character, face == Face::bold)) {
      const auto [entry, added] = opened_.try_emplace(font, nullptr);
      if (added && FT_New_Face(library_, font.path.c_str(), font.index, &entry->second) != 0)
        entry->second = nullptr;
      if (entry->second == nullptr) continue;
      const FT_UInt glyph = FT_Get_Char_Index(entry->second, character);
      if (glyph != 0 && FT_Load_Glyph(entry->second, glyph, FT_LOAD_NO_SCALE) == 0)
        return Choice{entry->second, glyph, &entry->first};
    }
    return std::nullopt;
  }

  std::mutex mutex_;
  FT_Library library_ = nullptr;
  std::array<FT_Face, 3> faces_{};
  std::map<SystemFont, FT_Face> opened_;  ///< Null for a file that cannot be read.
  std::map<std::pair<char32_t, Face>, Choice> fallbacks_;
};

Faces& faces() {
  static Faces all;
  return all;
}

}  // namespace

std::span<const unsigned char> font_file(Face face) {
  if (face == Face::mono) return embedded::font_mono();
  return face == Face::bold ? embedded::font_bold() : embedded::font_regular();
}

std::optional<SystemFont> fallback_font(char32_t character, Face face) {
  return faces().use(character, face, [](const Faces::Choice& choice) {
    return choice.font != nullptr ? std::optional(*choice.font) : std::nullopt;
  });
}

bool lacks_glyph(char32_t character, Face face) {
  return faces().use(character, face,
                     [](const Faces::Choice& choice) { return choice.glyph == 0; });
}

std::u32string decode_utf8(std::string_view text) {
  std::u32string characters;
  for (std::size_t at = 0; at < text.size();) {
    const auto lead = static_cast<unsigned char>(text[at++]);
    const int length = std::countl_one(lead);
    char32_t character = lead & (0x7fU >> static_cast<unsigned>(length));
    int read = 1;
    for (; read < length && at < text.size() &&
           std::countl_one(static_cast<unsigned char>(text[at])) == 1;
         ++read) {
      character = character << 6U | (static_cast<unsigned char>(text[at++]) & 0x3fU);
    }
    characters +=
        length == 0 || (length >= 2 && length <= 4 && read == length) ? character : U'\ufffd';
  }
  return characters;
}

std::string encode_utf8(std::u32string_view characters) {
  std::string text;
  for (const char32_t character : characters) {
    std::array<FcChar8, FC_UTF8_MAX_LEN> bytes{};
    text.append(bytes.begin(), bytes.begin() + FcUcs4ToUtf8(character, bytes.data()));
  }
  return text;
}

float advance(char32_t character, Font font) {
  return faces().use(character, font.face, [&](const Faces::Choice& choice) {
    FT_Fixed units = 0;
    check(FT_Get_Advance(choice.face, choice.glyph, FT_LOAD_NO_SCALE, &units));
    return static_cast<float>(units) * font.size / static_cast<float>(choice.face->units_per_EM);
  });
}

float width(std::string_view text, Font font) {
  float total = 0;
  for (const char32_t character : decode_utf8(text)) total += advance(character, font);
  return total;
}

GlyphImage draw_glyph(char32_t character, Font font, float shift, bool upward) {
  return faces().use(character, font.face, [&](const Faces::Choice& choice) {
    FT_Face face = choice.face;
    constexpr FT_Fixed one = 0x10000;
    FT_Matrix turn = upward ? FT_Matrix{0, -one, one, 0} : FT_Matrix{one, 0, 0, one};
    FT_Vector pen{std::lround(shift * 64), 0};
    FT_Set_Transform(face, &turn, &pen);
    check(FT_Set_Char_Size(face, 0, std::max(64L, std::lround(font.size * 64)), 72, 72));
    check(
        FT_Load_Glyph(face, choice.glyph, FT_LOAD_RENDER | FT_LOAD_NO_HINTING | FT_LOAD_NO_BITMAP));

    const FT_Bitmap& bitmap = face->glyph->bitmap;
    GlyphImage image{.size = {bitmap.width, bitmap.rows},
                     .corner = {face->glyph->bitmap_left, -face->glyph->bitmap_top}};
    for (std::ptrdiff_t row = 0; row < image.size.y; ++row) {
      const unsigned char* start = bitmap.buffer + row * bitmap.pitch;
      image.coverage.insert(image.coverage.end(), start, start + bitmap.width);
    }
    return image;
  });
}

}  // namespace dim3viz
