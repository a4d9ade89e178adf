/*{
    "ISFVSN": "2",
    "DESCRIPTION": "Flat colours with black outlines",
    "GOBO_KEEPS_ALPHA": true,
    "GOBO_PREMULTIPLIED": true,
    "INPUTS": [
        {"NAME": "inputImage", "TYPE": "image"},
        {"NAME": "levels", "TYPE": "long", "DEFAULT": 5, "MIN": 2, "MAX": 16,
         "DESCRIPTION": "Levels of brightness"},
        {"NAME": "passes", "TYPE": "long", "DEFAULT": 1, "MIN": 1, "MAX": 4,
         "DESCRIPTION": "Passes of a box blur, which calms camera noise"},
        {"NAME": "saturation", "TYPE": "float", "DEFAULT": 1.3, "MIN": 0, "MAX": 4,
         "DESCRIPTION": "0 is grey"},
        {"NAME": "threshold", "TYPE": "float", "DEFAULT": 0.01, "MIN": 0, "MAX": 1, "GOBO_UNIT": "of white",
         "DESCRIPTION": "A change of level is outlined only where luma is this steep; 0 outlines them all"},
        {"NAME": "outline", "TYPE": "color", "DEFAULT": [0, 0, 0, 1],
         "DESCRIPTION": "The lines; 00000000 for none"}
    ],
    "PASSES": [
        {"TARGET": "across", "WIDTH": "ceil($WIDTH / max(2, floor(sqrt($WIDTH * $HEIGHT) / 320)))",
         "HEIGHT": "ceil($HEIGHT / max(2, floor(sqrt($WIDTH * $HEIGHT) / 320)))"},
        {"TARGET": "calm", "WIDTH": "ceil($WIDTH / max(2, floor(sqrt($WIDTH * $HEIGHT) / 320)))",
         "HEIGHT": "ceil($HEIGHT / max(2, floor(sqrt($WIDTH * $HEIGHT) / 320)))"},
        {}
    ]
}*/

// The first two passes blur at a reduced size, and leave luma and two colour differences.

const vec3 luma_weights = vec3(0.2126, 0.7152, 0.0722);

// n passes of a box two texels wide have the binomial weights.
vec4 boxes(sampler2D image, vec2 along) {
    vec4 sum = vec4(0.0);
    float weight = 1.0;
    for (int i = 0; i <= passes; ++i) {
        vec2 by = (float(i) - 0.5 * float(passes)) * along / RENDERSIZE;
        sum += weight * IMG_NORM_PIXEL(image, isf_FragNormCoord + by);
        weight *= float(passes - i) / float(i + 1);
    }
    return sum / exp2(float(passes));
}

float luma_at(vec2 at) {
    vec4 color = IMG_NORM_PIXEL(calm, at);
    return color.r / max(color.a, 1e-3);
}

float level_of(float luma) { return min(floor(luma * float(levels)), float(levels - 1)); }

void main() {
    if (PASSINDEX == 0) {
        gl_FragColor = boxes(inputImage, vec2(1.0, 0.0));
    } else if (PASSINDEX == 1) {
        vec4 color = boxes(across, vec2(0.0, 1.0));
        float luma = dot(color.rgb, luma_weights);
        gl_FragColor = vec4(luma, 0.5 * saturation * (color.rb - luma) + 128.0 / 255.0, color.a);
    } else {
        vec4 here = IMG_THIS_PIXEL(calm);
        vec3 plain = (here.rgb - vec3(0.0, vec2(128.0 / 255.0))) / max(here.a, 1e-3);
        // An outline is two thirds of a texel of the reduced picture wide.
        vec2 texel = 0.67 / IMG_SIZE(calm);
        float left = luma_at(isf_FragNormCoord - vec2(texel.x, 0.0));
        float below = luma_at(isf_FragNormCoord - vec2(0.0, texel.y));
        float level = level_of(plain.r);
        bool changes = level != level_of(left) || level != level_of(below);
        float steepness = length(vec2(left, below) - plain.r);
        float ink = changes && steepness >= threshold ? outline.a : 0.0;

        float luma = (level + 0.6) / (float(levels) - 0.3);
        float step = 0.4 / float(levels);
        vec2 apart = floor(2.0 * plain.gb / step + 0.5) * step;
        vec3 rgb = luma + vec3(apart.x, -dot(apart, luma_weights.rb) / luma_weights.g, apart.y);
        gl_FragColor = vec4(mix(rgb, outline.rgb, ink), 1.0) * here.a;
    }
}
