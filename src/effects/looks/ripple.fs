/*{
    "ISFVSN": "2",
    "DESCRIPTION": "Rings on water, spreading from the pointer",
    "CATEGORIES": ["Distortion"],
    "GOBO_KEEPS_ALPHA": true,
    "GOBO_PREMULTIPLIED": true,
    "INPUTS": [
        {"NAME": "inputImage", "TYPE": "image"},
        {"NAME": "center", "TYPE": "point2D", "DEFAULT": [0.5, 0.5], "MIN": [0, 0], "MAX": [1, 1], "GOBO_POINTER": true,
         "DESCRIPTION": "Where the rings begin. In a window it follows the pointer"},
        {"NAME": "strength", "TYPE": "float", "DEFAULT": 0.6, "MIN": 0, "MAX": 2,
         "DESCRIPTION": "How far the picture is bent"},
        {"NAME": "waves", "TYPE": "float", "DEFAULT": 9, "MIN": 0.25, "MAX": 64,
         "DESCRIPTION": "Waves along the shorter side"},
        {"NAME": "decay", "TYPE": "float", "DEFAULT": 1.4, "MIN": 0, "MAX": 16,
         "DESCRIPTION": "How soon the rings fade as they spread"},
        {"NAME": "shine", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0, "MAX": 2,
         "DESCRIPTION": "Strength of the highlights"},
        {"NAME": "speed", "TYPE": "float", "DEFAULT": 1, "MIN": 0, "MAX": 8,
         "DESCRIPTION": "How fast it moves; 0 holds it still"},
        {"NAME": "period", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 3600, "GOBO_UNIT": "seconds",
         "DESCRIPTION": "Its motion repeats after this long, for a loop that does not jump; 0 is off"}
    ]
}*/

void main() {
    vec2 sides = RENDERSIZE / min(RENDERSIZE.x, RENDERSIZE.y);
    vec2 from_centre = (isf_FragNormCoord - center) * sides;
    float distance = length(from_centre);
    float turn = 6.2831853 * waves;
    // The water's slope, which is level at the very centre.
    float height = strength * exp(-decay * distance) * min(1.0, 0.4 * turn * distance);
    vec2 slope = height * sin(turn * distance - GOBO_ANGLE(5.0)) * from_centre / max(distance, 1e-6);

    vec4 color = IMG_NORM_PIXEL(inputImage, isf_FragNormCoord + 1.5 * slope / turn / sides);
    float facing = dot(slope, vec2(-0.6, 0.8));
    float glint = max(facing, 0.0);
    vec3 lit = color.rgb * (1.0 + 0.5 * shine * facing) + 1.5 * shine * glint * glint * glint * color.a;
    gl_FragColor = vec4(lit, color.a);
}
