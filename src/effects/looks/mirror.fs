/*{
    "ISFVSN": "2",
    "DESCRIPTION": "A fun-house mirror",
    "CATEGORIES": ["Distortion"],
    "GOBO_KEEPS_ALPHA": true,
    "GOBO_PREMULTIPLIED": true,
    "INPUTS": [
        {"NAME": "inputImage", "TYPE": "image"},
        {"NAME": "strength", "TYPE": "float", "DEFAULT": 0.5, "MIN": 0, "MAX": 2,
         "DESCRIPTION": "How far the picture is bent; above 1 it folds over"},
        {"NAME": "waves", "TYPE": "float", "DEFAULT": 1.6, "MIN": 0.25, "MAX": 16,
         "DESCRIPTION": "Waves along the shorter side"},
        {"NAME": "speed", "TYPE": "float", "DEFAULT": 1, "MIN": 0, "MAX": 8,
         "DESCRIPTION": "How fast it moves; 0 holds it still"},
        {"NAME": "period", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 3600, "GOBO_UNIT": "seconds",
         "DESCRIPTION": "Its motion repeats after this long, for a loop that does not jump; 0 is off"}
    ]
}*/

void main() {
    vec2 sides = RENDERSIZE / min(RENDERSIZE.x, RENDERSIZE.y);
    float turn = 6.2831853 * waves;
    vec2 phase = (isf_FragNormCoord - 0.5) * sides * turn;
    vec4 time = vec4(GOBO_ANGLE(1.1), GOBO_ANGLE(0.83), GOBO_ANGLE(0.67), GOBO_ANGLE(1.27));
    // Each axis stretches along itself and sways with the other, at rates that never fall into step.
    vec2 offset = sin(phase + time.xy + vec2(2.6, 3.4)) + 0.5 * sin(phase.yx * 0.7 - time.zw);
    // The border stays put, so that nothing is taken from beyond it.
    vec2 room = min(isf_FragNormCoord, 1.0 - isf_FragNormCoord) * sides * turn;
    offset *= 1.0 - exp2(-0.9 * room);
    gl_FragColor = IMG_NORM_PIXEL(inputImage, isf_FragNormCoord + strength * offset / turn / sides);
}
