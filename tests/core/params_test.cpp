// Values and names as people type them.

#include "params.hpp"

#include <rapidcheck.h>

#include <algorithm>

#include "checks.hpp"
#include "text.hpp"

namespace gobo::test {
namespace {

TEST(Params, NumbersAreCheckedAgainstTheirRange) {
    const ParamSpec cell{.name = "cell", .type = ParamType::integer, .min = 4, .max = 64};
    for (const char* text : {"8", "8.0", "+8", " 8 ", "08"}) EXPECT_EQ(cell.parse(text), Value(8)) << text;
    for (const char* text : {"3", "65", "8.5", "8px", "", "nan", "inf", "1e999", "0x8"}) {
        EXPECT_REFUSED(cell.parse(text), UsageError, "cell must be a whole number from 4 to 64");
    }
    const ParamSpec gain{.name = "gain", .type = ParamType::real, .min = -1, .max = 1};
    EXPECT_EQ(gain.parse("-.5"), Value(-0.5));
    EXPECT_REFUSED(gain.parse("0,5"), UsageError, "decimal mark as a point");
}

TEST(Params, BooleansAndChoicesIgnoreCase) {
    const ParamSpec edges{.name = "edges", .type = ParamType::boolean};
    for (const char* text : {"true", "ON", "Yes", "1"}) EXPECT_EQ(edges.parse(text), Value(true));
    for (const char* text : {"False", "off", "no", "0"}) EXPECT_EQ(edges.parse(text), Value(false));
    EXPECT_REFUSED(edges.parse("maybe"), UsageError, "true or false");
    const ParamSpec color{.name = "color", .type = ParamType::choice, .choices = {"source", "mono"}};
    EXPECT_EQ(color.parse("MONO"), Value(1));
    EXPECT_REFUSED(color.parse("mnoo"), UsageError, "did you mean 'mono'?");
    EXPECT_REFUSED(color.parse("purple"), UsageError, "choose from source, mono");
}

TEST(Params, ColoursAreHex) {
    const ParamSpec ink{.name = "ink", .type = ParamType::color};
    for (const char* text : {"ff8800", "#FF8800", "f80", "#ff8800ff"})
        EXPECT_EQ(ink.parse(text), Value(Rgba{255, 136, 0}));
    EXPECT_EQ(ink.parse("#ff8800cc"), Value(Rgba{255, 136, 0, 204}));
    for (const char* text : {"red", "ff880", "", "#", "gg0000", "-1-1-1", "ff8800ccdd"}) {
        EXPECT_REFUSED(ink.parse(text), UsageError, "hex colour");
    }
}

TEST(Params, TextMustBeUtf8) {
    const ParamSpec ramp{.name = "ramp", .type = ParamType::text};
    EXPECT_EQ(ramp.parse(" ░█"), Value(std::string(" ░█")));
    EXPECT_REFUSED(ramp.parse("\xb0\xb1"), UsageError, "UTF-8");
}

TEST(Text, PrintableKeepsTextAndDisarmsControls) {
    EXPECT_EQ(printable("vidéo 🎥\x1b[2J\n\xff"), "vidéo 🎥\\x1b[2J\\x0a\\xff");
    EXPECT_TRUE(rc::check([](const std::string& bytes) {
        const auto codes = decode_utf8(printable(bytes));
        RC_ASSERT(codes && std::ranges::none_of(*codes, is_control));
    }));
}

TEST(Text, Utf8SurvivesARoundTrip) {
    EXPECT_TRUE(rc::check([] {
        const auto code = static_cast<char32_t>(*rc::gen::inRange(0, 0x110000));
        RC_PRE(code < 0xd800 || code > 0xdfff);
        std::string text;
        append_utf8(text, code);
        RC_ASSERT(decode_utf8(text).value().at(0) == code);
    }));
}

}  // namespace
}  // namespace gobo::test
