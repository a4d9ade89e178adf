/*{
    "ISFVSN": "2",
    "DESCRIPTION": "Four green shades on a grid of tiles",
    "CATEGORIES": ["Retro"],
    "GOBO_KEEPS_ALPHA": true,
    "GOBO_TILE": "tile",
    "GOBO_AUTOLIGHT": true,
    "INPUTS": [
        {"NAME": "inputImage", "TYPE": "image"},
        {"NAME": "tile", "TYPE": "long", "DEFAULT": 6, "MIN": 1, "MAX": 64, "GOBO_UNIT": "px",
         "DESCRIPTION": "Width and height of a tile"},
        {"NAME": "darkest", "TYPE": "color", "DEFAULT": [0.0471, 0.1255, 0.0784, 1],
         "DESCRIPTION": "The first shade"},
        {"NAME": "dark", "TYPE": "color", "DEFAULT": [0.2039, 0.4157, 0.2196, 1],
         "DESCRIPTION": "The second shade"},
        {"NAME": "light", "TYPE": "color", "DEFAULT": [0.549, 0.7216, 0.1882, 1],
         "DESCRIPTION": "The third shade"},
        {"NAME": "lightest", "TYPE": "color", "DEFAULT": [0.8863, 0.9569, 0.6039, 1],
         "DESCRIPTION": "The fourth shade"},
        {"NAME": "grid", "TYPE": "color", "DEFAULT": [0.2235, 0.3922, 0.1725, 1],
         "DESCRIPTION": "The line along each tile's top and left, from a tile of 3; 00000000 for none"},
        {"NAME": "dither", "TYPE": "bool", "DEFAULT": true,
         "DESCRIPTION": "Mix neighbouring shades in a 4x4 pattern of tiles"},
        {"NAME": "exposure", "TYPE": "float", "DEFAULT": 0, "MIN": -4, "MAX": 4, "GOBO_UNIT": "stops",
         "DESCRIPTION": "Moves the picture toward lighter or darker shades"},
        {"NAME": "contrast", "TYPE": "float", "DEFAULT": 1.35, "MIN": 0, "MAX": 4,
         "DESCRIPTION": "Spreads the picture over the shades, about mid grey"}
    ],
    "PASSES": [
        {"TARGET": "tiles", "WIDTH": "ceil($WIDTH / $tile)", "HEIGHT": "ceil($HEIGHT / $tile)"},
        {}
    ]
}*/

const vec3 luma_weights = vec3(0.2126, 0.7152, 0.0722);

// Tiles count from the top left.
ivec2 flipped(ivec2 at, vec2 size) { return ivec2(at.x, int(size.y) - 1 - at.y); }

float bayer(ivec2 at) {
    int mixed = at.x ^ at.y;
    return (float((mixed & 1) << 3 | (at.y & 1) << 2 | (mixed & 2) | (at.y & 2) >> 1) + 0.5) / 16.0;
}

vec4 tile_color(ivec2 which) {
    vec2 size = IMG_SIZE(inputImage);
    ivec2 end = min((which + 1) * tile, ivec2(size));
    vec3 sums = vec3(0.0);
    for (int y = which.y * tile; y < end.y; ++y) {
        for (int x = which.x * tile; x < end.x; ++x) {
            vec4 color = texelFetch(inputImage, flipped(ivec2(x, y), size), 0);
            sums += vec3(dot(color.rgb, luma_weights) * color.a, color.a, 1.0);
        }
    }
    float luma = sums.x / max(sums.y, 1e-6) * exp2(exposure / 2.2);
    luma += (contrast - 1.0) * (luma - 0.5);
    float shade = floor(3.0 * luma + (dither ? bayer(which) : 0.2));
    vec4 color = shade < 1.0 ? darkest : shade < 2.0 ? dark : shade < 3.0 ? light : lightest;
    return vec4(color.rgb, color.a * sums.y / sums.z);
}

void main() {
    ivec2 here = flipped(ivec2(gl_FragCoord.xy), RENDERSIZE);
    if (PASSINDEX == 0) {
        gl_FragColor = tile_color(here);
    } else {
        ivec2 which = ivec2((vec2(here) + 0.5) / float(tile));
        vec4 color = texelFetch(tiles, flipped(which, IMG_SIZE(tiles)), 0);
        bool on_line = tile > 2 && any(equal(here, which * tile));
        gl_FragColor = vec4(mix(color.rgb, grid.rgb, on_line ? grid.a : 0.0), color.a);
    }
}
