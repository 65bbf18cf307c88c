#pragma once

// The embedded typefaces, and the system's fonts for the characters that they lack. All of this may
// be called from any thread.

#include <cstdint>
#include <glm/vec2.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace dim3viz {

enum class Face : std::uint8_t { regular, bold, mono };

struct Font {
  float size = 16;
  Face face = Face::regular;

  /// The height of capitals and digits.
  float cap_height() const { return 0.7F * size; }
  float line_height() const { return 1.35F * size; }
};

/// The TrueType file itself.
std::span<const unsigned char> font_file(Face face);

struct SystemFont {
  std::string path;
  int index = 0;  ///< Of the face in the file, as FreeType counts.

  auto operator<=>(const SystemFont&) const = default;
};

/// The font that draws a character in place of `face`. Empty if `face` has the character itself, or
/// if no font has.
std::optional<SystemFont> fallback_font(char32_t character, Face face = Face::regular);

/// Whether no font has the character, which is then drawn as an empty box.
bool lacks_glyph(char32_t character, Face face);

/// Bytes that are not UTF-8 become U+FFFD.
std::u32string decode_utf8(std::string_view text);
std::string encode_utf8(std::u32string_view characters);

/// Unhinted, so that a figure has the same layout at every size.
float advance(char32_t character, Font font);
float width(std::string_view text, Font font);

struct GlyphImage {
  glm::ivec2 size{0};
  glm::ivec2 corner{0};  ///< From the pen to the top left pixel.
  std::vector<std::uint8_t> coverage;
};

/// `font.size` is in pixels, and the pen is `shift` of a pixel to the right. `upward` text reads
/// from bottom to top.
GlyphImage draw_glyph(char32_t character, Font font, float shift, bool upward);

}  // namespace dim3viz
