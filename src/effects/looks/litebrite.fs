/*{
    "ISFVSN": "2",
    "DESCRIPTION": "Glowing round pegs on black",
    "CATEGORIES": ["Retro"],
    "GOBO_KEEPS_ALPHA": true,
    "GOBO_AUTOLIGHT": true,
    "INPUTS": [
        {"NAME": "inputImage", "TYPE": "image"},
        {"NAME": "rows", "TYPE": "long", "DEFAULT": 72, "MIN": 4, "MAX": 240,
         "DESCRIPTION": "About how many rows a 16:9 picture has; a peg is an even number of pixels, from 4"},
        {"NAME": "boost", "TYPE": "float", "DEFAULT": 0.4, "MIN": 0, "MAX": 1,
         "DESCRIPTION": "Makes the colours brighter and purer, as lit plastic is; 0 is the true colour"},
        {"NAME": "rim", "TYPE": "float", "DEFAULT": 0.3, "MIN": 0, "MAX": 1,
         "DESCRIPTION": "How much a peg dims toward its edge"}
    ],
    "PASSES": [
        {"TARGET": "pegs", "WIDTH": "ceil($WIDTH / max(4, 2 * round(sqrt($WIDTH * $HEIGHT * 9 / 16) / $rows / 2))) + 1",
         "HEIGHT": "ceil($HEIGHT / max(4, 2 * round(sqrt($WIDTH * $HEIGHT * 9 / 16) / $rows / 2)))"},
        {}
    ]
}*/

// A whole, even number of pixels, so that every peg is the same. The first pass's size has this formula too.
float pitch() {
    vec2 size = IMG_SIZE(inputImage);
    return max(4.0, 2.0 * floor(sqrt(size.x * size.y * 9.0 / 16.0) / float(rows) / 2.0 + 0.5));
}

// Rows count from the top, and the odd ones begin half a peg early.
float shift_of(float row) { return 0.5 * mod(row, 2.0); }

vec4 peg_color(vec2 peg) {
    vec2 size = IMG_SIZE(inputImage);
    vec2 centre = (peg + vec2(0.5 - shift_of(peg.y), 0.5)) * pitch();
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 16; ++i) {
        vec2 at = centre + (vec2(i & 3, i >> 2) - 1.5) * pitch() / 5.0;
        vec4 color = IMG_PIXEL(inputImage, vec2(at.x, size.y - at.y));
        sum += vec4(color.rgb * color.a, color.a);
    }
    vec3 rgb = sum.rgb / max(sum.a, 1e-6);
    float top = max(max(rgb.r, rgb.g), max(rgb.b, 1e-4));
    // Every channel moves toward the strongest by the same share, so the hue stays. Pale colours, which skin is,
    // move least.
    vec3 lack = 1.0 - rgb / top;
    float purity = max(lack.r, max(lack.g, lack.b));
    float purer = 1.0 + 3.0 * boost * smoothstep(0.35, 0.8, purity) * (1.0 - purity);
    rgb = (1.0 - lack * purer) * min(mix(top, top * (2.0 - top), boost) * (1.0 + 0.35 * boost), 1.0);
    return vec4(rgb, sum.a / 16.0);
}

void main() {
    vec2 here = vec2(gl_FragCoord.x, RENDERSIZE.y - gl_FragCoord.y);
    if (PASSINDEX == 0) {
        gl_FragColor = peg_color(floor(here));
        return;
    }
    vec2 place = here / pitch();
    place.x += shift_of(floor(place.y));
    vec4 color = texelFetch(pegs, ivec2(place.x, IMG_SIZE(pegs).y - 1.0 - floor(place.y)), 0);
    float out_by = length(fract(place) - 0.5) / 0.49;
    float covered = clamp((1.0 - out_by) * 0.49 * pitch() + 0.5, 0.0, 1.0);
    gl_FragColor = vec4(color.rgb * covered * (1.0 - rim * out_by * out_by), color.a);
}
