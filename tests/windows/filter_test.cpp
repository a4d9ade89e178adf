#include <aclapi.h>
#include <sddl.h>

#include <deque>
#include <random>

#include "camera_rig.hpp"
#include "checks.hpp"
#include "eventually.hpp"
#include "raw_video.hpp"

namespace gobo::test {
namespace {

constexpr Rgba teal{20, 160, 150};

Frame picture_in(const dshow::Sample& sample) {
    return RawReader(sample.format, {})(sample.bytes).value();
}

/// The amber disc, between its holes, on the dark stage.
bool is_standby(const dshow::Sample& sample) {
    const Frame frame = picture_in(sample);
    return color_distance(color_at(frame, 168, 108), {0xff, 0xb4, 0x54}) < 6 &&
           color_distance(color_at(frame, 2, 2), {0x12, 0x14, 0x19}) < 4;
}

bool comes_through(Sink& sink, const Viewer& viewer) {
    return eventually([&] {
        sink.write(flat({.size = {320, 240}}, teal));
        return color_distance(color_at(picture_in(viewer.next()), 100, 100), teal) < 4;
    });
}

TEST(GoboCamera, ShowsTheStandbyScreenBeforeAndAfterGoboInEveryFormat) {
    GUID i420 = MEDIASUBTYPE_YUY2;
    i420.Data1 = MAKEFOURCC('I', '4', '2', '0');
    for (const GUID& subtype :
         {MEDIASUBTYPE_YUY2, MEDIASUBTYPE_NV12, i420, MEDIASUBTYPE_RGB32, MEDIASUBTYPE_RGB24}) {
        SCOPED_TRACE(subtype.Data1);
        const Viewer viewer(subtype);
        EXPECT_TRUE(is_standby(viewer.next()));
        EXPECT_TRUE(comes_through(*feed_camera({320, 240}), viewer));
        ASSERT_EVENTUALLY(is_standby(viewer.next()));
    }
}

TEST(GoboCamera, RepeatsTheLastPictureWhileGoboIsSlow) {
    const auto sink = feed_camera({320, 240});
    const Viewer viewer(MEDIASUBTYPE_RGB32);
    ASSERT_TRUE(comes_through(*sink, viewer));
    for (int frame = 0; frame < 10; ++frame) EXPECT_EQ(color_at(picture_in(viewer.next()), 0, 0), teal);
}

TEST(GoboCamera, OffersGobosOwnSizeAndRateFirst) {
    EXPECT_EQ(Viewer().next().format.size, (Size{1280, 720}));
    const auto sink = feed_camera({501, 300}, {25, 1});
    const Viewer viewer;
    AM_MEDIA_TYPE* type = nullptr;
    viewer.config->GetFormat(&type);
    const dshow::SampleLayout layout = dshow::layout_of(*dshow::MediaType(type)).value();
    EXPECT_EQ(layout.format.size, (Size{500, 300}));
    EXPECT_EQ(layout.interval, 400'000);
}

TEST(GoboCamera, ServesEightProgramsEachInItsOwnSizeAndANinthOnceOneLeaves) {
    const auto sink = feed_camera({320, 240});
    EXPECT_EQ(sink->poll().reading, false);
    std::deque<Viewer> viewers;
    for (int i = 0; i < 8; ++i) {
        // Half of these have rows that need padding.
        EXPECT_TRUE(comes_through(*sink, viewers.emplace_back(MEDIASUBTYPE_RGB24, Size{320 + 2 * i, 240})));
    }
    EXPECT_EQ(sink->poll().reading, true);
    EXPECT_TRUE(is_standby(viewers.emplace_back(MEDIASUBTYPE_YUY2).next()));
    viewers.pop_front();
    EXPECT_TRUE(comes_through(*sink, viewers.back()));
    viewers.clear();
    EXPECT_EQ(sink->poll().reading, false);
}

TEST(GoboCamera, RefusesASecondGoboAndModesThatItCannotServe) {
    const auto sink = feed_camera({320, 240});
    EXPECT_REFUSED(feed_camera({320, 240}), Error, "another Gobo is feeding");
    const Viewer viewer;
    for (const Size size : {Size{321, 240}, {0, 0}, {320, -240}, {4096, 4096}, {65'536, 65'536}})
        EXPECT_EQ(viewer.config->SetFormat(viewer.type_of(MEDIASUBTYPE_YUY2, size).get()),
                  VFW_E_INVALIDMEDIATYPE);
    EXPECT_EQ(viewer.config->SetFormat(viewer.type_of(MEDIASUBTYPE_MJPG, {320, 240}).get()),
              VFW_E_INVALIDMEDIATYPE);
}

TEST(GoboCamera, BothEndsSurviveAnythingInTheMemory) {
    const vcam::Channel channel;
    std::mt19937 random(1);
    const auto scribble = [&](const win32::SharedMemory& memory) {
        // Small numbers are likelier to be believed.
        const std::uint32_t most = std::array{8U, 5000U, ~0U}.at(random() % 3);
        std::generate_n(reinterpret_cast<std::uint32_t*>(memory.bytes().data()), 32,
                        [&] { return random() % most; });
    };
    for (int round = 0; round < 30; ++round) {
        const win32::SharedMemory feeder = channel.make_feeder();
        scribble(feeder);
        const Viewer viewer;
        AM_MEDIA_TYPE type{};
        viewer.pin->ConnectionMediaType(&type);
        EXPECT_LE(type.lSampleSize, 2 * vcam::most_pixels);
        dshow::clear_media_type(type);
    }
    const auto sink = feed_camera({320, 240});
    const Viewer viewer(MEDIASUBTYPE_YUY2);
    ASSERT_TRUE(comes_through(*sink, viewer));
    const win32::SharedMemory slot = channel.open_slot(0);
    for (int round = 0; round < 40; ++round) {
        scribble(slot);
        round % 2 == 0 ? sink->write(flat({.size = {320, 240}}, {}))
                       : void(SetEvent(channel.open_signal(0).get()));
        EXPECT_EQ(viewer.next().bytes.size(), 320U * 240 * 2);
    }
    EXPECT_TRUE(comes_through(*sink, viewer));
}

TEST(GoboCamera, OnlyItsOwnUserMayOpenItsObjects) {
    const vcam::Channel channel;
    const win32::Handle signal = channel.make_signal(0);
    PSID owner = nullptr;
    PACL rules = nullptr;
    PSECURITY_DESCRIPTOR security = nullptr;
    ASSERT_EQ(GetSecurityInfo(signal.get(), SE_KERNEL_OBJECT,
                              OWNER_SECURITY_INFORMATION | DACL_SECURITY_INFORMATION, &owner, nullptr, &rules,
                              nullptr, &security),
              0U);
    const win32::Owner<void*, LocalFree> owned(security);
    void* rule = nullptr;
    ASSERT_EQ(rules->AceCount, 1);
    GetAce(rules, 0, &rule);
    EXPECT_TRUE(EqualSid(&static_cast<ACCESS_ALLOWED_ACE*>(rule)->SidStart, owner));

    // A hatch that somebody else has made first, open to all, gets no picture.
    wchar_t* user = nullptr;
    ConvertSidToStringSidW(owner, &user);
    const std::wstring name =
        L"Local\\GoboCamera1-" + std::wstring(win32::Owner<wchar_t*, LocalFree>(user).get()) + L"-hatch-0";
    for (const auto& [maker, opens] : {std::pair(L"BA", false), std::pair(L"", true)}) {
        const std::wstring text =
            L"O:" + (opens ? name.substr(18, name.size() - 26) : maker) + L"D:(A;;GA;;;WD)";
        SECURITY_ATTRIBUTES theirs{sizeof theirs};
        ConvertStringSecurityDescriptorToSecurityDescriptorW(text.c_str(), 1, &theirs.lpSecurityDescriptor,
                                                             nullptr);
        const win32::Handle slot(CreateFileMappingW(INVALID_HANDLE_VALUE, &theirs, PAGE_READWRITE, 0,
                                                    vcam::slot_size, name.c_str()));
        LocalFree(theirs.lpSecurityDescriptor);
        ASSERT_TRUE(slot);
        EXPECT_EQ(static_cast<bool>(channel.open_slot(0)), opens);
        EXPECT_EQ(static_cast<bool>(channel.make_slot(0)), opens);
    }
}

TEST(GoboCamera, PausesStopsAndStartsAgainAndIsThenFreed) {
    win32::ComPtr<IBaseFilter> filter;
    {
        const Viewer viewer(MEDIASUBTYPE_YUY2);
        filter = viewer.filter;
        for (int round = 0; round < 3; ++round) {
            EXPECT_TRUE(is_standby(viewer.next()));
            viewer.control->Pause();
            FILTER_STATE state{};
            EXPECT_EQ(filter->GetState(0, &state), VFW_S_CANT_CUE);
            EXPECT_EQ(viewer.pin->Disconnect(), VFW_E_NOT_STOPPED);
            if (round > 0) viewer.control->Stop();
        }
    }
    EXPECT_EQ(filter.Detach()->Release(), 0U);
}

TEST(GoboCamera, IsFoundAndRenderedByDirectShowsOwnCaptureBuilder) {
    const Viewer viewer;
    viewer.graph->Disconnect(viewer.pin.Get());
    viewer.graph->Disconnect(&viewer.sink->pin());
    const auto builder = win32::create<ICaptureGraphBuilder2>(CLSID_CaptureGraphBuilder2, "make a builder");
    builder->SetFiltergraph(viewer.graph.Get());
    ASSERT_HRESULT_SUCCEEDED(builder->RenderStream(&PIN_CATEGORY_PREVIEW, &MEDIATYPE_Video,
                                                   viewer.filter.Get(), nullptr, viewer.sink.Get()));
    EXPECT_EQ(viewer.next().format.size, (Size{1280, 720}));
}

}  // namespace
}  // namespace gobo::test
