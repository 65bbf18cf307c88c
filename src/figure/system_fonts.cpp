#include "figure/system_fonts.h"

#include <fontconfig/fontconfig.h>

#include <array>
#include <memory>

namespace dim3viz {
namespace {

template <class T, void (*destroy)(T*)>
using FcOwner = std::unique_ptr<T, std::integral_constant<void (*)(T*), destroy>>;

// Our copy of fontconfig would look for its settings in the environment that it was built in, which
// an archive does not have, and the system's settings may be for another version of it.
constexpr const char* font_settings = R"(<fontconfig>
  <dir>/usr/share/fonts</dir>
  <dir>/usr/local/share/fonts</dir>
  <dir prefix="xdg">fonts</dir>
  <dir>~/.fonts</dir>
  <cachedir prefix="xdg">dim3viz/fonts</cachedir>
  <cachedir>/var/cache/fontconfig</cachedir>
</fontconfig>)";

const FcChar8* fc_text(const char* text) { return reinterpret_cast<const FcChar8*>(text); }

/// Many characters have a form for each region. The user's language chooses, as Noto names them.
std::string han_region() {
  const FcOwner<FcStrSet, FcStrSetDestroy> languages(FcGetDefaultLangs());
  for (const auto& [language, region] :
       {std::pair{"ja", "JP"}, {"ko", "KR"}, {"zh-tw", "TC"}, {"zh-hk", "HK"}}) {
    if (FcStrSetMember(languages.get(), fc_text(language)) != FcFalse) return region;
  }
  return "SC";
}

class InstalledFonts {
 public:
  InstalledFonts() {
    FcConfigParseAndLoadFromMemory(config_.get(), fc_text(font_settings), FcFalse);
    // This lists the fonts, and keeps calls that take no settings from loading the default ones.
    FcConfigSetCurrent(config_.get());
    sorted_ = {sort(FC_WEIGHT_REGULAR), sort(FC_WEIGHT_BOLD)};
  }

  std::span<FcPattern* const> in_order(bool bold) const {
    const FcFontSet* set = sorted_.at(bold ? 1 : 0).get();
    if (set == nullptr) return {};
    return {set->fonts, static_cast<std::size_t>(set->nfont)};
  }

 private:
  using Set = FcOwner<FcFontSet, FcFontSetDestroy>;

  Set sort(int weight) const {
    const FcOwner<FcPattern, FcPatternDestroy> wanted(FcPatternCreate());
    const std::string region = han_region();
    for (const std::string& family : std::array<std::string, 6>{
             "Noto Sans", "Noto Sans CJK " + region, "Source Han Sans " + region, "DejaVu Sans",
             "WenQuanYi Micro Hei", "Droid Sans Fallback"})
      FcPatternAddString(wanted.get(), FC_FAMILY, fc_text(family.c_str()));
    FcPatternAddInteger(wanted.get(), FC_WEIGHT, weight);
    FcPatternAddInteger(wanted.get(), FC_SLANT, FC_SLANT_ROMAN);
    FcPatternAddInteger(wanted.get(), FC_WIDTH, FC_WIDTH_NORMAL);
    FcResult result = FcResultMatch;
    return Set(FcFontSort(config_.get(), wanted.get(), FcFalse, nullptr, &result));
  }

  FcOwner<FcConfig, FcConfigDestroy> config_{FcConfigCreate()};
  std::array<Set, 2> sorted_;
};

bool is_set(const FcPattern* font, const char* property) {
  FcBool value = FcFalse;
  return FcPatternGetBool(font, property, 0, &value) == FcResultMatch && value != FcFalse;
}

}  // namespace

std::vector<SystemFont> system_fonts_with(char32_t character, bool bold) {
  static const InstalledFonts installed;
  std::vector<SystemFont> fonts;
  for (const FcPattern* font : installed.in_order(bold)) {
    FcCharSet* characters = nullptr;
    FcChar8* path = nullptr;
    int index = 0;
    if (FcPatternGetCharSet(font, FC_CHARSET, 0, &characters) == FcResultMatch &&
        FcCharSetHasChar(characters, character) != FcFalse && is_set(font, FC_OUTLINE) &&
        !is_set(font, FC_COLOR) && FcPatternGetString(font, FC_FILE, 0, &path) == FcResultMatch &&
        FcPatternGetInteger(font, FC_INDEX, 0, &index) == FcResultMatch)
      fonts.push_back({reinterpret_cast<const char*>(path), index});
  }
  return fonts;
}

}  // namespace dim3viz
