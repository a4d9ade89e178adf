/*{
    "ISFVSN": "2",
    "DESCRIPTION": "The picture in two inks, as on a poster",
    "CATEGORIES": ["Color"],
    "GOBO_KEEPS_ALPHA": true,
    "GOBO_AUTOLIGHT": true,
    "INPUTS": [
        {"NAME": "inputImage", "TYPE": "image"},
        {"NAME": "shadows", "TYPE": "color", "DEFAULT": [0.1059, 0.0588, 0.302, 1],
         "DESCRIPTION": "What black becomes"},
        {"NAME": "highlights", "TYPE": "color", "DEFAULT": [1, 0.7882, 0.5412, 1],
         "DESCRIPTION": "What white becomes"},
        {"NAME": "contrast", "TYPE": "float", "DEFAULT": 1.15, "MIN": 0, "MAX": 4,
         "DESCRIPTION": "Spreads the levels about mid grey"},
        {"NAME": "saturation", "TYPE": "float", "DEFAULT": 1, "MIN": 0, "MAX": 4,
         "DESCRIPTION": "Keeps the tones between the inks vivid; at 0 they are a plain mix"}
    ]
}*/

const vec3 luma_weights = vec3(0.2126, 0.7152, 0.0722);

void main() {
    vec4 color = texelFetch(inputImage, ivec2(gl_FragCoord.xy), 0);
    float tone = clamp(0.5 + contrast * (dot(color.rgb, luma_weights) - 0.5), 0.0, 1.0);
    // A plain mix of two inks passes through grey. This one bends toward the hue between them: each channel
    // gets to its end sooner or later, by how much of it the pair has.
    vec3 middle = 0.5 * (shadows.rgb + highlights.rgb);
    vec3 bend = 5.0 * saturation * tone * (1.0 - tone) * (middle - dot(middle, luma_weights));
    vec4 mixed = mix(shadows, highlights, tone);
    gl_FragColor = vec4(mixed.rgb + bend, color.a);
}
