/*{
    "ISFVSN": "2",
    "DESCRIPTION": "Old film, under a vignette that closes in and draws back",
    "CATEGORIES": ["Retro"],
    "GOBO_KEEPS_ALPHA": true,
    "INPUTS": [
        {"NAME": "inputImage", "TYPE": "image"},
        {"NAME": "vignette", "TYPE": "float", "DEFAULT": 0.7, "MIN": 0, "MAX": 1,
         "DESCRIPTION": "How far the dark closes in"},
        {"NAME": "grain", "TYPE": "float", "DEFAULT": 0.35, "MIN": 0, "MAX": 1,
         "DESCRIPTION": "Strength of the grain, scratches and flicker"},
        {"NAME": "saturation", "TYPE": "float", "DEFAULT": 0.2, "MIN": 0, "MAX": 4,
         "DESCRIPTION": "0 is grey"},
        {"NAME": "tint", "TYPE": "color", "DEFAULT": [0.8784, 1, 0.9216, 1],
         "DESCRIPTION": "Multiplies the picture"},
        {"NAME": "steps", "TYPE": "float", "DEFAULT": 10, "MIN": 1, "MAX": 60, "GOBO_UNIT": "a second",
         "DESCRIPTION": "How often the vignette and the grain change"},
        {"NAME": "speed", "TYPE": "float", "DEFAULT": 1, "MIN": 0, "MAX": 8,
         "DESCRIPTION": "How fast it moves; 0 holds it still"},
        {"NAME": "period", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 3600, "GOBO_UNIT": "seconds",
         "DESCRIPTION": "Its motion repeats after this long, for a loop that does not jump; 0 is off"}
    ]
}*/

const vec3 luma_weights = vec3(0.2126, 0.7152, 0.0722);

uint scramble(uint bits) {
    bits = (bits ^ bits >> 15) * 0x9e3779b1u;
    bits = (bits ^ bits >> 13) * 0x85ebca77u;
    return bits ^ bits >> 16;
}

float chance(uint bits) { return float(int(scramble(bits) >> 8)) / 16777216.0; }

void main() {
    // The margin keeps a frame that falls exactly on a step from rounding to either side.
    float tick = floor(GOBO_CLOCK * steps + 0.01);
    uint reel = scramble(uint(int(tick)) + scramble(uint(GOBO_SEED) + 1u));

    vec4 color = texelFetch(inputImage, ivec2(gl_FragCoord.xy), 0);
    vec3 rgb = clamp(mix(vec3(dot(color.rgb, luma_weights)), color.rgb, saturation), 0.0, 1.0);
    rgb = mix(rgb, rgb * rgb * (3.0 - 2.0 * rgb), 0.75) * tint.rgb;

    ivec2 speck = ivec2(gl_FragCoord.xy / max(1.0, floor(min(RENDERSIZE.x, RENDERSIZE.y) / 360.0)));
    uint noise = scramble(reel + uint(speck.x + 16384 * speck.y));
    float specks = float(int(noise & 255u) + int(noise >> 8 & 255u) - 255) / 255.0;
    float scratch = max(0.0, 1.0 - 700.0 * abs(isf_FragNormCoord.x - 2.0 * chance(reel + 1u)));
    float flicker = chance(reel + 2u) - 0.5;
    rgb = rgb * (1.0 + grain * (0.25 * flicker - 1.2 * scratch)) + grain * specks * (0.12 + 0.3 * rgb);

    float reach = mix(1.0, 0.64, vignette) + 0.12 * vignette * sin(GOBO_RATE(1.3, 6.2831853) * tick / steps);
    float dark = smoothstep(0.2 * reach, reach, length(isf_FragNormCoord - 0.5));
    rgb *= 1.0 - min(1.0, 2.0 * vignette) * dark * (2.0 - dark);
    gl_FragColor = vec4(rgb, color.a);
}
