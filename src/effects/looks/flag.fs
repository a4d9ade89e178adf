/*{
    "ISFVSN": "2",
    "DESCRIPTION": "The picture on a waving flag",
    "CATEGORIES": ["Distortion"],
    "GOBO_KEEPS_ALPHA": true,
    "GOBO_PREMULTIPLIED": true,
    "INPUTS": [
        {"NAME": "inputImage", "TYPE": "image"},
        {"NAME": "strength", "TYPE": "float", "DEFAULT": 0.6, "MIN": 0, "MAX": 2,
         "DESCRIPTION": "Depth of the waves"},
        {"NAME": "waves", "TYPE": "float", "DEFAULT": 2.2, "MIN": 0.25, "MAX": 8,
         "DESCRIPTION": "Waves along the flag"},
        {"NAME": "zoom", "TYPE": "float", "DEFAULT": 0.8, "MIN": 0.25, "MAX": 4,
         "DESCRIPTION": "Its size; 1 fills the frame when it lies flat"},
        {"NAME": "shine", "TYPE": "float", "DEFAULT": 0.4, "MIN": 0, "MAX": 2,
         "DESCRIPTION": "Strength of the highlights"},
        {"NAME": "background", "TYPE": "color", "DEFAULT": [0, 0, 0, 1],
         "DESCRIPTION": "Fills what the triangles leave; 00000000 is transparent"},
        {"NAME": "speed", "TYPE": "float", "DEFAULT": 1, "MIN": 0, "MAX": 8,
         "DESCRIPTION": "How fast it moves; 0 holds it still"},
        {"NAME": "period", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 3600, "GOBO_UNIT": "seconds",
         "DESCRIPTION": "Its motion repeats after this long, for a loop that does not jump; 0 is off"}
    ],
    "PASSES": [
        {"GOBO_TRIANGLES": "2 * 64 * 24", "GOBO_BACKGROUND": "background"}
    ]
}*/

in vec2 lighting;

void main() {
    vec4 color = IMG_THIS_PIXEL(inputImage);
    color.rgb = color.rgb * lighting.x + lighting.y * color.a;
    // The outermost pixel fades into the background, which smooths the hem.
    vec2 inside = min(isf_FragNormCoord, 1.0 - isf_FragNormCoord) / fwidth(isf_FragNormCoord);
    float covered = clamp(min(inside.x, inside.y) + 0.5, 0.0, 1.0);
    gl_FragColor = mix(vec4(background.rgb * background.a, background.a), color, covered);
}
