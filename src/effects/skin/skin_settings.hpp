#pragma once

#include "params.hpp"

namespace gobo::skin {

enum class Profile { skin, wax, marble, gaussian };

struct Settings {
    enum class Weights { distance, constant };
    enum class Input { background, albedo, light, none };
    enum class PointerMode { both, light, camera, off };
    enum class View { result, lightmap, position, blurred, baked, seams, passes };

    std::string mesh;
    double size;
    std::string albedo;
    std::string normal;
    std::string specular;
    bool flip_v;

    Profile profile;
    int passes;
    int samples;
    int lookup_dist;
    double sigma;
    Weights weights;
    int lightmap;
    bool seams;

    double translucency;
    double shine;
    double roughness;
    double exposure;
    Input input;
    Rgba background;

    double yaw;
    double pitch;
    double orbit;
    double zoom;
    Point center;

    Rgba light;
    double light_yaw;
    double light_pitch;
    double light_orbit;
    Rgba ambient;
    double fill;
    PointerMode pointer;
    View view;
    double period;

    static const ParamTable<Settings>& table();
};

}  // namespace gobo::skin
