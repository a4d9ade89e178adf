#include <gmock/gmock.h>
#include <windows.h>
// Its SIMD header must come after those that windows.h brings.
#include <obs.h>

#include <array>
#include <filesystem>
#include <fstream>

extern "C" {
#include <frei0r.h>
}

namespace gobo::test {
namespace {

template <class Function>
Function* exported(HMODULE module, const char* name) {
    return reinterpret_cast<Function*>(reinterpret_cast<void (*)()>(GetProcAddress(module, name)));
}

TEST(WindowsPlugins, TheObsModuleLoadsAndRegistersItsFilter) {
    HMODULE module = LoadLibraryA(GOBO_OBS_PLUGIN);
    ASSERT_NE(module, nullptr) << GetLastError();
    EXPECT_EQ(exported<void()>(module, "gobo_chain_create"), nullptr);
    ASSERT_NE(exported<void(obs_module_t*)>(module, "obs_module_set_pointer"), nullptr);
    EXPECT_EQ(exported<std::uint32_t()>(module, "obs_module_ver")(), LIBOBS_API_VER);
    EXPECT_TRUE(exported<bool()>(module, "obs_module_load")());
    const obs_source_info* info =
        exported<const obs_source_info*()>(GetModuleHandleA("obs.dll"), "registered_source")();
    EXPECT_STREQ(info->id, "gobo_filter");
    EXPECT_STREQ(info->get_name(nullptr), "Gobo");
}

TEST(WindowsPlugins, Frei0rReadsAUtf8PathInAHostWithAnotherCodePage) {
    ASSERT_NE(GetACP(), CP_UTF8);
    HMODULE module = LoadLibraryA(GOBO_FREI0R_PLUGIN);
    ASSERT_NE(module, nullptr) << GetLastError();
    const std::filesystem::path path = std::filesystem::temp_directory_path() / L"gobo \u00fc\u65e5.fs";
    std::ofstream(path) << "/*{}*/ void main() { gl_FragColor = vec4(1, 0.2, 0, 1); }";
    const std::u8string utf8 = path.u8string();
    const char8_t* look = utf8.c_str();

    f0r_instance_t filter = exported<decltype(f0r_construct)>(module, "f0r_construct")(8, 8);
    exported<decltype(f0r_set_param_value)>(module, "f0r_set_param_value")(filter, static_cast<void*>(&look),
                                                                           0);
    std::array<std::uint32_t, 64> pixels{};
    exported<decltype(f0r_update)>(module, "f0r_update")(filter, 0, pixels.data(), pixels.data());
    exported<decltype(f0r_destruct)>(module, "f0r_destruct")(filter);
    std::filesystem::remove(path);
    EXPECT_THAT(pixels, testing::Each(0xff0033ff));
}

}  // namespace
}  // namespace gobo::test
