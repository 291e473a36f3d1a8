#include "report/file_names.hpp"

#include <fontconfig/fontconfig.h>
#include <algorithm>
#include <boost/locale/encoding_utf.hpp>
#include <memory>
#include "core/format.hpp"
#include "report/plot/typography.hpp"

namespace progsig {
namespace {
/// Accepts the Unicode blocks of scripts, without their invisible marks. The gaps exclude punctuation, symbols and
/// homoglyphs of the slash.
bool is_file_name_character(char32_t code_point) {
    constexpr std::pair<char32_t, char32_t> ranges[] = {
        {'-', '-'},       {'0', '9'},       {'a', 'z'},       {0xc0, 0x61b},    {0x61d, 0x167f},   {0x1780, 0x17ff},
        {0x1e00, 0x1fff}, {0x3005, 0x3007}, {0x3041, 0xd7a3}, {0xf900, 0xfaff}, {0x20000, 0x323af}};
    return std::ranges::any_of(
        ranges, [&](const auto& range) { return code_point >= range.first && code_point <= range.second; });
}

std::u32string fold_unicode_case(std::string_view text) {
    const std::unique_ptr<FcChar8, void (*)(FcChar8*)> folded(
        FcStrDowncase(reinterpret_cast<const FcChar8*>(sanitise_text(text).c_str())), FcStrFree);
    return boost::locale::conv::utf_to_utf<char32_t>(reinterpret_cast<const char*>(folded.get()));
}
}  // namespace

std::string make_figure_file_name(std::string_view name, const Names& existing_names) {
    std::u32string code_points;
    for (const char32_t code_point : fold_unicode_case(name))
        if (is_file_name_character(code_point))
            code_points += code_point;
        else if (!code_points.ends_with(U'_'))
            code_points += U'_';
    if (code_points.ends_with(U'_')) code_points.pop_back();
    // 60 four-byte code points fit any file system's limit. Elide the middle: long names often differ at the end.
    if (code_points.size() > 60) code_points.replace(40, code_points.size() - 59, U"_");
    const std::string stem = boost::locale::conv::utf_to_utf<char>(code_points);
    std::string file_name = stem;
    for (int suffix = 2; std::ranges::count(existing_names, file_name) > 0; ++suffix)
        file_name = format_text("{}_{}", stem, suffix);
    return file_name;
}
}  // namespace progsig
