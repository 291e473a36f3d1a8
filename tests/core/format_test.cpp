#include "core/format.hpp"

#include "core/random.hpp"
#include "core/text.hpp"
#include "support/data.hpp"

namespace progsig {
namespace {
TEST(FormatText, PrintsDoublesInFixedNotationWithinUsualRange) {
    EXPECT_EQ(format_text("{} {} {} {} {}", 100000.0, 0.0001, 0.25, -3.0, 0.0), "100000 0.0001 0.25 -3 0");
    EXPECT_EQ(format_text("{} {} {} {}", 1e-5, 1e15, 1.5e16, infinity), "1e-05 1000000000000000 1.5e+16 inf");
}

TEST(FormatText, AppliesExplicitFormatSpecifications) {
    EXPECT_EQ(format_text("{:.2f} {:g} {:.{}f} {:>4} {}", 1.005, 1e6, 2.5, 3, 7, "text"), "1.00 1e+06 2.500    7 text");
}

TEST(FormatText, RoundTripsRandomDoubles) {
    Random random(1, "format");
    for (int i = 0; i < 2000; ++i) {
        const double value = random.draw_normal() * std::pow(10, 40 * random.draw_uniform() - 20);
        EXPECT_EQ(std::stod(format_text("{}", value)), value);
    }
}

TEST(FormatCount, GroupsDigitsInThrees) {
    EXPECT_EQ(format_count(1, "gene"), "1 gene");
    EXPECT_EQ(format_count(999, "gene"), "999 genes");
    EXPECT_EQ(format_count(1000, "gene"), "1,000 genes");
    EXPECT_EQ(format_count(123456789, "gene"), "123,456,789 genes");
}
}  // namespace
}  // namespace progsig
