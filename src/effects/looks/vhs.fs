/*{
    "ISFVSN": "2",
    "DESCRIPTION": "A worn video tape: smeared colour, unsteady lines and tracking noise",
    "CATEGORIES": ["Retro"],
    "GOBO_KEEPS_ALPHA": true,
    "GOBO_PREMULTIPLIED": true,
    "INPUTS": [
        {"NAME": "inputImage", "TYPE": "image"},
        {"NAME": "bleed", "TYPE": "float", "DEFAULT": 0.6, "MIN": 0, "MAX": 1,
         "DESCRIPTION": "How far colour smears to the right"},
        {"NAME": "wobble", "TYPE": "float", "DEFAULT": 0.4, "MIN": 0, "MAX": 1,
         "DESCRIPTION": "How far the lines wander sideways"},
        {"NAME": "noise", "TYPE": "float", "DEFAULT": 0.35, "MIN": 0, "MAX": 1,
         "DESCRIPTION": "Grain and white dropouts"},
        {"NAME": "tracking", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0, "MAX": 1,
         "DESCRIPTION": "A band of torn lines that rolls by, and the tear at the bottom"},
        {"NAME": "speed", "TYPE": "float", "DEFAULT": 1, "MIN": 0, "MAX": 8,
         "DESCRIPTION": "How fast it moves; 0 holds it still"},
        {"NAME": "period", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 3600, "GOBO_UNIT": "seconds",
         "DESCRIPTION": "Its motion repeats after this long, for a loop that does not jump; 0 is off"}
    ],
    "PASSES": [
        {"TARGET": "tape", "WIDTH": "ceil($WIDTH / max(1, sqrt($WIDTH * $HEIGHT) / 440))",
         "HEIGHT": "ceil($HEIGHT / max(1, sqrt($WIDTH * $HEIGHT) / 440))"},
        {}
    ]
}*/

const vec3 luma_weights = vec3(0.2126, 0.7152, 0.0722);

uint scramble(uint bits) {
    bits = (bits ^ bits >> 15) * 0x9e3779b1u;
    bits = (bits ^ bits >> 13) * 0x85ebca77u;
    return bits ^ bits >> 16;
}

// From −1 to 1, and smooth along `place`.
float wander(float place, uint seed) {
    uint cell = uint(int(floor(place)));
    vec2 ends = vec2(ivec2(scramble(seed + cell) >> 16, scramble(seed + cell + 1u) >> 16)) / 32768.0 - 1.0;
    return mix(ends.x, ends.y, smoothstep(0.0, 1.0, fract(place)));
}

vec4 played() {
    // The margin keeps a frame that falls exactly on a step from rounding to either side.
    uint tape_seed = scramble(uint(GOBO_SEED) + 1u);
    uint field = scramble(uint(int(floor(GOBO_CLOCK * 15.0 + 0.01))) + tape_seed);
    uint line = scramble(field + uint(int(gl_FragCoord.y)));
    float height = isf_FragNormCoord.y;

    // The band is off the picture for more than half of the time.
    float band = tracking * (1.0 - smoothstep(0.0, 0.035, abs(height + 0.1 - 2.6 * fract(0.085 - GOBO_RATE(0.06, 1.0) * GOBO_CLOCK))));
    float tear = tracking * (1.0 - smoothstep(0.0, 0.03, height));
    float chance = float(int(line >> 16)) / 32768.0 - 1.0;
    float sway = wander(5.0 * height + 1.3 * GOBO_CLOCK, tape_seed);
    // Through a loop, it fades into what comes before its start.
    if (GOBO_LOOP > 0.0) sway = mix(sway, wander(5.0 * height + 1.3 * (GOBO_CLOCK - GOBO_LOOP), tape_seed), GOBO_CLOCK / GOBO_LOOP);
    float shift = wobble * (2.0 * sway + 0.9 * wander(70.0 * height, field)) +
                  band * (5.0 + 9.0 * chance) + tear * (24.0 + 10.0 * chance);
    vec2 texel = vec2(1.0 / RENDERSIZE.x, 0.0);
    vec2 at = isf_FragNormCoord - shift * texel;

    // Luma is soft, with the overshoot of a player's sharpening. Colour has far less bandwidth, and comes late.
    vec4 here = 0.5 * (IMG_NORM_PIXEL(inputImage, at + 0.4 * texel) + IMG_NORM_PIXEL(inputImage, at - 0.4 * texel));
    vec4 before = IMG_NORM_PIXEL(inputImage, at - 2.2 * texel);
    float luma = dot(here.rgb + 0.35 * (here.rgb - before.rgb), luma_weights);
    vec4 smeared = here;
    for (int i = 1; i <= 5; ++i) smeared += IMG_NORM_PIXEL(inputImage, at - bleed * (2.6 * float(i) - 1.0) * texel);
    vec3 chroma = (smeared.rgb - dot(smeared.rgb, luma_weights)) / max(smeared.a, 1e-3) * here.a;

    float grain = wander(0.4 * gl_FragCoord.x, line);
    float dropout = smoothstep(0.55, 0.9, wander(0.05 * gl_FragCoord.x, line + 4096u)) * step(1.0 - 0.004 * noise - 1.1 * band, chance);
    float stain = noise * 0.04 * wander(0.015 * gl_FragCoord.x, scramble(field + uint(int(gl_FragCoord.y) >> 1) + 8192u));
    vec3 added = vec3(0.065, 0.05, 0.08) + (0.08 * noise + 0.2 * band + 0.2 * tear) * grain + stain * vec3(1.0, -0.4, 0.8);
    return vec4(mix(0.9 * luma + 1.1 * chroma + added * here.a, here.aaa, 0.8 * dropout), here.a);
}

void main() {
    gl_FragColor = PASSINDEX == 0 ? played() : IMG_THIS_PIXEL(tape);
}
