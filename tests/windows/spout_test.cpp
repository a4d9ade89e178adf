#include <future>
#include <random>

#include "checks.hpp"
#include "eventually.hpp"
#include "frames.hpp"
#include "sharing.hpp"
#include "spout_peer.hpp"
#include "texel_formats.hpp"

namespace gobo::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Spout : public testing::Test {
protected:
    std::unique_ptr<Sink> send(const std::string& name, Size size = {3, 2}) {
        auto sink = make_shared_sink(name, stop, how);
        sink->open({.format = {.size = size, .alpha = true}});
        return sink;
    }

    std::unique_ptr<Source> receive(const std::string& name, const SourceOptions& options = {}) {
        return shared_input(name, options, how).open(stop);
    }

    static Frame next(Source& source) { return std::get<Frame>(source.read().value()); }
    static Rgba corner(Source& source) { return color_at(next(source), 0, 0); }

    static std::vector<std::string> senders() {
        std::vector<std::string> names;
        std::ranges::transform(list_shared_videos(), std::back_inserter(names), &SharedVideo::name);
        return names;
    }

    std::string said() {
        const std::scoped_lock lock(mutex);
        return warnings;
    }

    SpoutList list;
    StopFlag stop = false;
    std::mutex mutex;
    std::string warnings;
    SharingOptions how{.warn = [this](const std::string& line) {
        const std::scoped_lock lock(mutex);
        warnings += line;
    }};
};

TEST_F(Spout, AnotherProgramGetsThePixelsWithAlphaAndRowZeroFirst) {
    const auto sink = send("");
    sink->write(painted({.size = {3, 2}, .alpha = true}, [](int x, int y) {
        return Rgba{static_cast<std::uint8_t>(x + 1), static_cast<std::uint8_t>(y + 1), 0xbb,
                    static_cast<std::uint8_t>(0x7f * x)};
    }));
    EXPECT_THAT(list.names(), ElementsAre("Gobo"));
    EXPECT_STREQ(list.active.text(), "Gobo");
    EXPECT_THAT(SpoutMap(L"Gobo", 280).text() + 20, testing::EndsWith("test_windows.exe"));
    EXPECT_THAT(peer_receive(L"Gobo"),
                ElementsAre(0x000101bb, 0x7f0201bb, 0xfe0301bb, 0x000102bb, 0x7f0202bb, 0xfe0302bb));

    // As a receiver reads the frame's number.
    const win32::Handle count(OpenSemaphoreW(SEMAPHORE_ALL_ACCESS, FALSE, L"Gobo_Count_Semaphore"));
    LONG frames = 0;
    WaitForSingleObject(count.get(), 0);
    ReleaseSemaphore(count.get(), 1, &frames);
    EXPECT_EQ(frames, 1);
}

TEST_F(Spout, ReadsEveryFormat) {
    PeerSender game(L"Game");
    list.set({"Game"});
    const auto expect = [&](DXGI_FORMAT format, const auto& texels, Rgba top, Rgba bottom) {
        game.send(1, 2, format, texels);
        const Frame frame = next(*receive("Game"));
        EXPECT_EQ(color_at(frame, 0, 0), top) << format;
        EXPECT_EQ(color_at(frame, 0, 1), bottom) << format;
    };
    const Rgba top{255, 128, 0, 255};
    const Rgba bottom{0, 64, 255, 85};
    using Bytes8 = std::vector<std::uint8_t>;
    using Words16 = std::vector<std::uint16_t>;
    expect(DXGI_FORMAT_B8G8R8A8_UNORM, Bytes8{0, 128, 255, 255, 255, 64, 0, 85}, top, bottom);
    expect(DXGI_FORMAT_B8G8R8X8_UNORM, Bytes8{0, 128, 255, 0, 255, 64, 0, 85}, top, {0, 64, 255});
    expect(DXGI_FORMAT_R8G8B8A8_UNORM, Bytes8{255, 128, 0, 255, 0, 64, 255, 85}, top, bottom);
    expect(DXGI_FORMAT_R8G8B8A8_UNORM_SRGB, Bytes8{255, 128, 0, 255, 0, 64, 255, 85}, top, bottom);
    expect(DXGI_FORMAT_R8G8B8A8_SNORM, Bytes8{127, 64, 0x81, 127, 0, 32, 127, 42}, {255, 129, 0},
           {0, 64, 255, 84});
    expect(DXGI_FORMAT_R10G10B10A2_UNORM,
           std::vector{1023U | 514U << 10 | 3U << 30, 257U << 10 | 1023U << 20 | 1U << 30}, top, bottom);
    expect(DXGI_FORMAT_R11G11B10_FLOAT, std::vector{0x3c0U | 0x380U << 11, 0x340U << 11 | 0x1e0U << 22}, top,
           {0, 64, 255});
    expect(DXGI_FORMAT_R16G16B16A16_UNORM, Words16{65535, 32896, 0, 65535, 0, 16448, 65535, 21845}, top,
           bottom);
    expect(DXGI_FORMAT_R16G16B16A16_SNORM, Words16{32767, 16448, 0x8001, 32767, 0, 8224, 32767, 10922}, top,
           bottom);
    expect(DXGI_FORMAT_R16G16B16A16_FLOAT, Words16{0x4000, 0x3800, 0xbc00, 0x3c00, 0, 0x3400, 0x3c00, 0x3555},
           top, bottom);
    expect(DXGI_FORMAT_R32G32B32A32_FLOAT, std::vector<float>{9, 0.5, NAN, 1, -1, 0.25, INFINITY, 1.0 / 3},
           top, bottom);

    game.send(1, 2, DXGI_FORMAT_R8_UNORM, Bytes8{1, 2});
    EXPECT_REFUSED(receive("Game"), Error, "DXGI format 61");
}

TEST(SpoutTexels, EveryHalfBecomesItsNearestByte) {
    for (int half = 0; half < 1 << 16; ++half) {
        const int exponent = half >> 10 & 31;
        const double size = std::ldexp((half & 1023) + (exponent > 0 ? 1024 : 0), std::max(exponent, 1) - 25);
        const bool is_dark = half >= 0x8000 || (exponent == 31 && (half & 1023) != 0);
        const std::array<std::uint16_t, 4> texel{static_cast<std::uint16_t>(half)};
        std::array<std::uint8_t, 4> bytes{};
        find_texel_format(DXGI_FORMAT_R16G16B16A16_FLOAT)
            ->read(reinterpret_cast<const std::uint8_t*>(texel.data()), bytes.data(), 1);
        ASSERT_EQ(bytes[0], is_dark ? 0 : std::lround(std::min(size, 1.0) * 255)) << half;
    }
}

TEST_F(Spout, WaitsForASenderAndFollowsItThroughAResizeAndARestart) {
    PeerSender other(L"Game Overlay");
    other.send_flat(2, 2, 0xffffffff);
    list.set({"Game Overlay"});
    auto waiting = std::async(std::launch::async, [&] { return receive("game"); });
    ASSERT_EVENTUALLY(!said().empty());
    EXPECT_EQ(said(), "waiting for the Spout sender 'game'; there is 'Game Overlay'");

    std::optional<PeerSender> game(L"Game");
    game->send_flat(4, 2, 0xff000011);
    list.set({"Game", "Game Overlay"});
    const auto source = waiting.get();
    EXPECT_EQ(corner(*source), (Rgba{0x11, 0, 0}));

    game->send_flat(6, 8, 0xff000022);
    EXPECT_EQ(next(*source).format.size, (Size{6, 8}));
    EXPECT_EQ(corner(*source), (Rgba{0x22, 0, 0}));

    // As after a crash, its name stays in the list.
    game.reset();
    EXPECT_REFUSED(source->read(), Error, "'Game' has quit");
    game.emplace(L"Game").send_flat(2, 2, 0xff000033);
    EXPECT_EQ(corner(*receive("game")), (Rgba{0x33, 0, 0}));
}

TEST_F(Spout, WithNoNameStaysWithTheSenderThatWasActiveAtFirst) {
    PeerSender first(L"A");
    PeerSender second(L"B");
    first.send_flat(2, 2, 0xff0000aa);
    second.send_flat(2, 2, 0xff0000bb);
    list.set({"A", "B"});
    list.activate("B");
    const Input input = shared_input("", {}, how);
    const auto source = input.open(stop);
    EXPECT_EQ(corner(*source).r, 0xbb);
    const auto own = send("");
    EXPECT_EQ(corner(*source).r, 0xbb);
    list.activate("A");
    EXPECT_EQ(corner(*source).r, 0xbb);
    EXPECT_EQ(corner(*input.open(stop)).r, 0xbb);
    EXPECT_EQ(corner(*receive("")).r, 0xaa);
    list.set({"A"});
    EXPECT_REFUSED(source->read(), Error, "'B' has quit");
}

TEST_F(Spout, ScalesAndMirrors) {
    PeerSender game(L"Game");
    list.set({"Game"});
    game.send(2, 2, DXGI_FORMAT_R8G8B8A8_UNORM, std::vector{0xff000011, 0x80000022, 0xff000033, 0xff000044});
    EXPECT_EQ(corner(*receive("Game", {.mirror = true})), (Rgba{0x22, 0, 0, 0x80}));
    EXPECT_EQ(next(*receive("Game", {.size = Size{8, 0}})).format.size, (Size{8, 8}));
}

TEST_F(Spout, AHandleThatWillNotOpenIsNamedAndNeverShownAsBlack) {
    PeerSender game(L"Game");
    list.set({"Game"});
    game.send_flat(2, 2, 0xffffffff);
    const auto source = receive("Game");
    game.record.words()[0] = 0x40001234;
    EXPECT_REFUSED(source->read(), Error, "another GPU");
    EXPECT_REFUSED(receive("Game"), Error, "give that program and Gobo the same GPU");
    game.record.words()[0] = 0;
    EXPECT_REFUSED(receive("Game"), Error, "memory-share mode");
}

TEST_F(Spout, TheTexturesOwnSizeAndFormatAreBelievedOverTheSenders) {
    PeerSender game(L"Game");
    list.set({"Game"});
    game.send_flat(2, 2, 0xff000055);
    std::memset(game.record.words() + 1, 0xff, 276);
    const Frame frame = next(*receive("Game"));
    EXPECT_EQ(frame.format.size, (Size{2, 2}));
    EXPECT_EQ(color_at(frame, 1, 1).r, 0x55);
    EXPECT_EQ(list_shared_videos().at(0).size, std::nullopt);
}

TEST_F(Spout, LeavesTheListCleanAndClearsWhatCrashedProgramsLeft) {
    const SpoutMap living(L"Mixer", 280);
    list.set({"Crashed", "Gobo", "Mixer"});
    EXPECT_THAT(senders(), ElementsAre("Mixer"));
    auto first = send("");
    EXPECT_THAT(list.names(), ElementsAre("Gobo", "Mixer"));
    EXPECT_EQ(said(), "");
    auto second = send("");
    EXPECT_THAT(list.names(), ElementsAre("Gobo", "Gobo_1", "Mixer"));
    EXPECT_THAT(said(), HasSubstr("this one is 'Gobo_1'"));
    first.reset();
    EXPECT_STREQ(list.active.text(), "Gobo_1");
    second.reset();
    EXPECT_THAT(list.names(), ElementsAre("Mixer"));
    EXPECT_STREQ(list.active.text(), "Mixer");
}

TEST_F(Spout, AFullListIsRefusedUnlessItsSendersAreDead) {
    std::vector<std::string> names;
    std::vector<SpoutMap> living;
    for (int i = 10; i < 74; ++i)
        living.emplace_back(win32::wide(names.emplace_back(std::to_string(i))), 280);
    list.set(names);
    EXPECT_REFUSED(send(""), Error, "full, with 64 senders");
    EXPECT_EQ(list.names(), names);
    living.clear();
    send("");
    EXPECT_THAT(list.names(), IsEmpty());
}

TEST_F(Spout, SurvivesAnythingInTheList) {
    std::mt19937 random(1);
    for (int round = 0; round < 5; ++round) {
        // No name ends.
        std::generate_n(list.map.text(), 64 * 256, [&] { return random() % 255 + 1; });
        std::generate_n(list.active.text(), 256, [&] { return random() % 255 + 1; });
        EXPECT_THAT(senders(), IsEmpty());
        const auto sink = send("");
        EXPECT_THAT(list.names(), ElementsAre("Gobo"));
    }
}

TEST_F(Spout, NamesAreInTheSystemsCodePage) {
    const auto sink = send("Café");
    EXPECT_THAT(list.names(), ElementsAre("Caf\xe9"));
    EXPECT_EQ(SpoutMap(L"Café", 280).words()[1], 3U);
    EXPECT_THAT(senders(), ElementsAre("Café"));
    EXPECT_REFUSED(send("été"), UsageError, "must begin with an ASCII");
    EXPECT_REFUSED(send("a日本"), UsageError, "code page, 1252");
    EXPECT_REFUSED(send("Global\\a"), UsageError, "backslash");
    EXPECT_REFUSED(send(std::string(231, 'a')), UsageError, "limit of 230");
}

TEST_F(Spout, AReceiverThatHoldsTheTextureCostsFramesAndOneThatDiesHoldingItCostsNone) {
    const auto sink = send("");
    const Frame frame = flat({.size = {3, 2}}, {1, 2, 3});
    const win32::Handle access(CreateMutexW(nullptr, FALSE, L"Gobo_SpoutAccessMutex"));
    std::thread([&] {
        WaitForSingleObject(access.get(), INFINITE);
        std::thread([&] { sink->write(frame); }).join();
    }).join();
    EXPECT_EQ(sink->dropped(), 1);
    sink->write(frame);
    EXPECT_EQ(sink->dropped(), 1);
    EXPECT_EQ(peer_receive(L"Gobo").front(), 0xff010203);
}

}  // namespace
}  // namespace gobo::test
