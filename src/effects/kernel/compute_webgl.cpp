// WebGL2 has no compute shaders, so a chain in a browser is built with Backend::cpu.
#include "ascii/ascii.hpp"
#include "edges/edges.hpp"
#include "fail.hpp"
#include "sobel/sobel.hpp"

namespace gobo {
namespace {

[[noreturn]] void refuse(std::string_view effect) {
    fail("{} on the GPU needs compute shaders, which WebGL2 lacks", effect);
}

}  // namespace

std::unique_ptr<Effect> make_ascii_gl(const Services& /*services*/) {
    refuse("ascii");
}

std::unique_ptr<Effect> make_edges_gl(const Services& /*services*/) {
    refuse("edges");
}

std::unique_ptr<Effect> make_sobel_gl(const Services& /*services*/) {
    refuse("sobel");
}

}  // namespace gobo
