/*{
    "ISFVSN": "2",
    "DESCRIPTION": "Round dots of ink at screen angles, as in print",
    "CATEGORIES": ["Retro"],
    "GOBO_KEEPS_ALPHA": true,
    "GOBO_AUTOLIGHT": true,
    "INPUTS": [
        {"NAME": "inputImage", "TYPE": "image"},
        {"NAME": "color", "TYPE": "long", "VALUES": [0, 1], "LABELS": ["mono", "cmyk"], "DEFAULT": 1,
         "DESCRIPTION": "One ink, or cyan, magenta and yellow under it"},
        {"NAME": "spacing", "LABEL": "Dot spacing", "TYPE": "float", "DEFAULT": 8, "MIN": 3, "MAX": 64, "GOBO_UNIT": "px",
         "DESCRIPTION": "From one dot to the next"},
        {"NAME": "angle", "TYPE": "float", "DEFAULT": 45, "MIN": 0, "MAX": 90, "GOBO_UNIT": "degrees",
         "DESCRIPTION": "Of the ink's screen; the colours keep their usual angles to it"},
        {"NAME": "ink", "TYPE": "color", "DEFAULT": [0.102, 0.0863, 0.0941, 1],
         "DESCRIPTION": "The one ink, or the black of the four"},
        {"NAME": "paper", "TYPE": "color", "DEFAULT": [1, 0.9765, 0.9255, 1],
         "DESCRIPTION": "Behind the dots; 00000000 is transparent"}
    ],
    "PASSES": [
        {"TARGET": "inks", "WIDTH": "ceil($WIDTH / 3)", "HEIGHT": "ceil($HEIGHT / 3)"},
        {"GOBO_BACKGROUND": "paper"}
    ]
}*/

const vec3 luma_weights = vec3(0.2126, 0.7152, 0.0722);

// The radius, in spacings, at which dots cover this share of the paper. They touch at π/4, and close at 0.71.
vec4 radius_for(vec4 share) {
    vec4 overlap = max(share - 0.785, 0.0) / 0.215;
    return sqrt(share / 3.1416) + 0.16 * overlap * overlap * overlap;
}

// The radii of cyan, magenta, yellow and black.
vec4 separated() {
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 4; ++i) {
        vec4 texel = IMG_PIXEL(inputImage, (isf_FragNormCoord * IMG_SIZE(inputImage)) + (vec2(i & 1, i >> 1) - 0.5) * 0.3 * spacing);
        sum += vec4(texel.rgb * texel.a, texel.a);
    }
    vec3 rgb = sum.rgb / max(sum.a, 1e-6);
    if (color == 0) {
        float luma = dot(rgb, luma_weights);
        return radius_for(vec4(dot(ink.rgb, luma_weights) > mix(0.5, dot(paper.rgb, luma_weights), paper.a) ? luma : 1.0 - luma));
    }
    // Black is kept for the shadows, since its dots would soil a face.
    float peak = max(rgb.r, max(rgb.g, rgb.b));
    float black = (1.0 - peak) * smoothstep(0.1, 0.75, 1.0 - peak);
    return radius_for(clamp(vec4(1.0 - rgb / max(1.0 - black, 0.05), black), 0.0, 1.0));
}

// How much of this pixel a screen's dot covers. Each dot has one size, from the picture at its centre.
float covered(vec2 here, float degrees, int which) {
    vec2 way = vec2(cos(radians(degrees)), sin(radians(degrees)));
    vec2 offset = (fract(vec2(dot(here, way), here.y * way.x - here.x * way.y) / spacing) - 0.5) * spacing;
    vec2 centre = gl_FragCoord.xy - vec2(offset.x * way.x - offset.y * way.y, offset.x * way.y + offset.y * way.x);
    vec2 size = IMG_SIZE(inks);
    float radius = texelFetch(inks, ivec2(clamp(centre / RENDERSIZE * size, vec2(0.0), size - 1.0)), 0)[which] * spacing;
    return clamp(radius * 1.04 - length(offset) + 0.45, 0.0, min(2.0 * radius, 1.0));
}

void main() {
    if (PASSINDEX == 0) {
        gl_FragColor = separated();
        return;
    }
    vec2 here = gl_FragCoord.xy - 0.5 * RENDERSIZE;
    // The colours filter the paper's light, or white light where that is clear.
    vec3 sheet = mix(vec3(1.0), paper.rgb, paper.a);
    vec3 rgb = sheet;
    float bare = 1.0;
    // A loop of no turns is what a software renderer really skips.
    for (int i = 0; i < color; ++i) {
        vec3 dots = vec3(covered(here, angle - 30.0, 0), covered(here, angle + 30.0, 1), covered(here, angle - 45.0, 2));
        rgb *= mix(vec3(1.0), vec3(0.0, 0.86, 0.98), dots.x) * mix(vec3(1.0), vec3(1.0, 0.1, 0.8), dots.y) * mix(vec3(1.0), vec3(1.0, 0.98, 0.1), dots.z);
        bare = (1.0 - dots.x) * (1.0 - dots.y) * (1.0 - dots.z);
    }
    float black = covered(here, angle, 3);
    float clear = bare * (1.0 - black) * (1.0 - paper.a);
    rgb = (mix(rgb, ink.rgb, black) - clear * sheet) / max(1.0 - clear, 1e-3);
    gl_FragColor = vec4(rgb, (1.0 - clear) * texelFetch(inputImage, ivec2(gl_FragCoord.xy), 0).a);
}
