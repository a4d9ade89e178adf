#include <gmock/gmock.h>

#include "apply_maps_glsl.hpp"
#include "bake_glsl.hpp"
#include "blur_glsl.hpp"
#include "compose_glsl.hpp"
#include "map_glsl.hpp"
#include "process.hpp"
#include "shadow_glsl.hpp"
#include "skin/shader.hpp"
#include "surface_glsl.hpp"

namespace gobo::test {
namespace {

TEST(Web, EveryShaderOfSkinCompilesAndLinksAsGlslEs) {
    const TempDir folder;
    using namespace embedded;
    for (const int on : {0, 1}) {
        gl::Constants constants{{"TAPS", 3}};
        for (const char* name : {"ALBEDO", "NORMAL", "SPECULAR", "SLIDE", "SEAMS", "CLASSIC", "ADDS",
                                 "CROSSING", "BACKDROP", "POSITION", "REMAPPED"})
            constants.emplace_back(name, on);
        for (const std::string_view text :
             {shadow_glsl, apply_maps_glsl, bake_glsl, blur_glsl, surface_glsl, compose_glsl, map_glsl}) {
            write_file(folder / "a.vert", skin::Shader::source(text, constants, true, "300 es"));
            write_file(folder / "a.frag", skin::Shader::source(text, constants, false, "300 es"));
            const Outcome outcome = run({"glslangValidator", "-l", folder / "a.vert", folder / "a.frag"});
            EXPECT_EQ(outcome.status, 0) << outcome.out;
        }
    }
}

}  // namespace
}  // namespace gobo::test
