/*{
    "ISFVSN": "2",
    "DESCRIPTION": "A bulging lens that splits colours",
    "CATEGORIES": ["Distortion"],
    "GOBO_KEEPS_ALPHA": true,
    "GOBO_PREMULTIPLIED": true,
    "INPUTS": [
        {"NAME": "inputImage", "TYPE": "image"},
        {"NAME": "strength", "TYPE": "float", "DEFAULT": 0.45, "MIN": -1, "MAX": 2,
         "DESCRIPTION": "How much further out the corners are taken from; below 0 pinches"},
        {"NAME": "fringe", "TYPE": "float", "DEFAULT": 0.08, "MIN": 0, "MAX": 1,
         "DESCRIPTION": "How much more blue is bent than green, and green than red"},
        {"NAME": "zoom", "TYPE": "float", "DEFAULT": 1, "MIN": 0.25, "MAX": 4,
         "DESCRIPTION": "Enlarges the result; raise it to lose the border"},
        {"NAME": "center", "TYPE": "point2D", "DEFAULT": [0.5, 0.5], "MIN": [0, 0], "MAX": [1, 1],
         "DESCRIPTION": "The point that stays where it is"}
    ]
}*/

vec4 bent(vec2 from_centre, float by) {
    vec2 at = center + from_centre * (1.0 + by);
    vec2 inside = clamp(min(at, 1.0 - at) * RENDERSIZE + 0.5, 0.0, 1.0);
    return IMG_NORM_PIXEL(inputImage, at) * inside.x * inside.y;
}

void main() {
    vec2 from_centre = (isf_FragNormCoord - center) / zoom;
    // The square of the distance, which is 1 at the corners.
    vec2 pixels = 2.0 * from_centre * RENDERSIZE;
    float bend = strength * dot(pixels, pixels) / dot(RENDERSIZE, RENDERSIZE);
    vec4 red = bent(from_centre, bend * (1.0 - fringe));
    vec4 green = bent(from_centre, bend);
    vec4 blue = bent(from_centre, bend * (1.0 + fringe));
    gl_FragColor = vec4(red.r, green.g, blue.b, max(red.a, max(green.a, blue.a)));
}
