#include "report/plot/fonts.hpp"

#include <fontconfig/fontconfig.h>
#include <memory>
#include "report/plot/typography.hpp"

namespace progsig {
namespace {
struct InstalledFont {
    std::string family;
    std::unique_ptr<FcCharSet, void (*)(FcCharSet*)> charset;
};

/// Returns the match for `figure_font`, then each fallback font that extends the character coverage.
std::vector<InstalledFont> list_installed_fonts() {
    const std::unique_ptr<FcPattern, void (*)(FcPattern*)> pattern(
        FcNameParse(reinterpret_cast<const FcChar8*>(figure_font)), FcPatternDestroy);
    FcConfigSubstitute(nullptr, pattern.get(), FcMatchPattern);
    FcDefaultSubstitute(pattern.get());
    FcResult result = FcResultMatch;
    const std::unique_ptr<FcFontSet, void (*)(FcFontSet*)> matches(
        FcFontSort(nullptr, pattern.get(), FcTrue, nullptr, &result), FcFontSetDestroy);
    std::vector<InstalledFont> fonts;
    for (int i = 0; matches != nullptr && i < matches->nfont; ++i) {
        FcChar8* family = nullptr;
        FcCharSet* charset = nullptr;
        if (FcPatternGetString(matches->fonts[i], FC_FAMILY, 0, &family) == FcResultMatch &&
            FcPatternGetCharSet(matches->fonts[i], FC_CHARSET, 0, &charset) == FcResultMatch)
            fonts.push_back({i == 0 ? figure_font : reinterpret_cast<const char*>(family),
                             {FcCharSetCopy(charset), FcCharSetDestroy}});
    }
    return fonts;
}
}  // namespace

const std::string& find_font_family(char32_t code_point) {
    static const std::string default_family = figure_font;
    static const std::string no_family;
    if (code_point < 0x80) return default_family;
    static const std::vector<InstalledFont> fonts = list_installed_fonts();
    for (const InstalledFont& font : fonts)
        if (FcCharSetHasChar(font.charset.get(), code_point) == FcTrue) return font.family;
    return no_family;
}
}  // namespace progsig
