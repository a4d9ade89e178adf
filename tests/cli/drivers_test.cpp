// Other OpenGL drivers, as Mesa can stand in for them.

#include "program.hpp"

namespace gobo::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::ElementsAre;
using testing::HasSubstr;

/// A second rasteriser, which has OpenGL 3.3.
constexpr const char* softpipe = "GALLIUM_DRIVER=softpipe";
/// It offers compute shaders, and then refuses them.
constexpr const char* broken_compiler = "MESA_GLSL_VERSION_OVERRIDE=330";
constexpr const char* no_driver = "__EGL_VENDOR_LIBRARY_FILENAMES=none.json";

class Drivers : public Cli {
protected:
    Outcome with(const std::string& variable, const std::string& arguments) {
        Command words = command(arguments);
        words.insert(words.begin(), {"env", "LIBGL_ALWAYS_SOFTWARE=1", variable});
        return run(words, here);
    }
};

TEST_F(Drivers, EveryEffectDrawsItsExpectedPicture) {
    EXPECT_THAT(ok("doctor --gpu"),
                AllOf(ContainsRegex("ok +ascii +on gl"), ContainsRegex("ok +skin +on gl")));
}

TEST_F(Drivers, EveryEffectDrawsItOnASecondRasteriserWithOpenGl33) {
    const Outcome outcome = with(softpipe, "doctor --gpu");
    EXPECT_EQ(outcome.status, 0) << outcome.out;
    EXPECT_THAT(outcome.out, AllOf(HasSubstr("softpipe; 3.3"), ContainsRegex("ok +flag +on gl")));
}

TEST_F(Drivers, TheDoctorNamesWhatADriverGetsWrong) {
    const Outcome outcome = with("MESA_EXTENSION_OVERRIDE=-GL_ARB_compute_shader", "doctor --gpu");
    EXPECT_THAT(outcome.out, ContainsRegex("ok +ascii +on cpu"));
    const Outcome lacking = with(no_driver, "doctor --gpu");
    EXPECT_EQ(lacking.status, 1);
    EXPECT_THAT(lacking.out, ContainsRegex("WRONG +OpenGL"));
}

TEST_F(Drivers, AKernelEffectFallsBackToTheCpuAndSaysSo) {
    const std::string chain = "run demo --size 96x54 --frames 3 -e sobel -e ascii -o - --backend ";
    const std::string wanted = ok(chain + "cpu");
    for (const char* driver : {softpipe, broken_compiler, no_driver}) {
        const Outcome outcome = with(driver, chain + "gl");
        EXPECT_TRUE(outcome.out == wanted) << driver;
        EXPECT_THAT(split(outcome.err, '\n'), ElementsAre(HasSubstr("on the CPU"))) << driver;
    }
}

}  // namespace
}  // namespace gobo::test
