/*{
    "ISFVSN": "2",
    "DESCRIPTION": "Exposure, contrast, saturation and gamma",
    "CATEGORIES": ["Color"],
    "GOBO_KEEPS_ALPHA": true,
    "INPUTS": [
        {"NAME": "inputImage", "TYPE": "image"},
        {"NAME": "exposure", "TYPE": "float", "DEFAULT": 0, "MIN": -4, "MAX": 4, "GOBO_UNIT": "stops",
         "DESCRIPTION": "Brightens or darkens, as a camera would"},
        {"NAME": "contrast", "TYPE": "float", "DEFAULT": 1, "MIN": 0, "MAX": 4,
         "DESCRIPTION": "Spreads the levels about mid grey"},
        {"NAME": "saturation", "TYPE": "float", "DEFAULT": 1, "MIN": 0, "MAX": 4, "DESCRIPTION": "0 is grey"},
        {"NAME": "gamma", "TYPE": "float", "DEFAULT": 1, "MIN": 0.2, "MAX": 5,
         "DESCRIPTION": "Above 1 lifts the middle levels, and leaves black and white alone"}
    ]
}*/

const vec3 luma_weights = vec3(0.2126, 0.7152, 0.0722);

void main() {
    vec4 color = texelFetch(inputImage, ivec2(gl_FragCoord.xy), 0);
    // The levels are light to the power of 1/2.2.
    vec3 rgb = (color.rgb * exp2(exposure / 2.2) - 0.5) * contrast + 0.5;
    rgb = mix(vec3(dot(rgb, luma_weights)), rgb, saturation);
    gl_FragColor = vec4(pow(clamp(rgb, 0.0, 1.0), vec3(1.0 / gamma)), color.a);
}
