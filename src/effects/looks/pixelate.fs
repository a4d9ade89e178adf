/*{
    "ISFVSN": "2",
    "DESCRIPTION": "Large square pixels",
    "CATEGORIES": ["Retro"],
    "GOBO_KEEPS_ALPHA": true,
    "GOBO_TILE": "tile",
    "GOBO_PREMULTIPLIED": true,
    "INPUTS": [
        {"NAME": "inputImage", "TYPE": "image"},
        {"NAME": "tile", "LABEL": "Pixel size", "TYPE": "long", "DEFAULT": 12, "MIN": 1, "MAX": 256, "GOBO_UNIT": "px",
         "DESCRIPTION": "Width and height of a pixel"},
        {"NAME": "bevel", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 1,
         "DESCRIPTION": "Lights each pixel's top and left and shades its other sides, like a tile"}
    ],
    "PASSES": [
        {"TARGET": "strips", "FLOAT": true, "WIDTH": "ceil($WIDTH / $tile)"},
        {"TARGET": "tiles", "FLOAT": true, "WIDTH": "ceil($WIDTH / $tile)", "HEIGHT": "ceil($HEIGHT / $tile)"},
        {}
    ]
}*/

// Tiles count from the top left.
ivec2 flipped(ivec2 at, vec2 size) { return ivec2(at.x, int(size.y) - 1 - at.y); }

// The mean of the texels that become this one, along one side.
vec4 mean(sampler2D image, ivec2 here, ivec2 along) {
    vec2 size = IMG_SIZE(image);
    ivec2 first = here * (1 + along * (tile - 1));
    ivec2 left = (ivec2(size) - first) * along;
    int count = min(tile, left.x + left.y);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < count; ++i) sum += texelFetch(image, flipped(first + i * along, size), 0);
    return sum / float(count);
}

void main() {
    ivec2 here = flipped(ivec2(gl_FragCoord.xy), RENDERSIZE);
    if (PASSINDEX == 0) gl_FragColor = mean(inputImage, here, ivec2(1, 0));
    if (PASSINDEX == 1) gl_FragColor = mean(strips, here, ivec2(0, 1));
    if (PASSINDEX == 2) {
        vec2 place = (vec2(here) + 0.5) / float(tile);
        vec4 color = texelFetch(tiles, flipped(ivec2(place), IMG_SIZE(tiles)), 0);
        vec2 within = fract(place);
        float rim = step(0.36, max(abs(within.x - 0.5), abs(within.y - 0.5))) * bevel;
        // The margin puts the pixels on the diagonal to one side, however a driver rounds.
        vec3 edge = within.x + within.y < 0.999 ? mix(color.rgb, color.aaa, 0.35) : 0.5 * color.rgb;
        gl_FragColor = vec4(mix(color.rgb, edge, rim), color.a);
    }
}
