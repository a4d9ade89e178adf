/*{
    "ISFVSN": "2",
    "DESCRIPTION": "The picture cut into triangles that fly apart",
    "CATEGORIES": ["Distortion"],
    "GOBO_KEEPS_ALPHA": true,
    "GOBO_PREMULTIPLIED": true,
    "INPUTS": [
        {"NAME": "inputImage", "TYPE": "image"},
        {"NAME": "boom", "TYPE": "float", "DEFAULT": 0.2, "MIN": 0, "MAX": 2,
         "DESCRIPTION": "How far the triangles fly and tumble"},
        {"NAME": "shrink", "TYPE": "float", "DEFAULT": 0.05, "MIN": 0, "MAX": 2,
         "DESCRIPTION": "At the height of a burst, 1 shrinks them to nothing and 2 turns them inside out"},
        {"NAME": "rows", "TYPE": "long", "DEFAULT": 9, "MIN": 1, "MAX": 120,
         "DESCRIPTION": "Rows of triangles along the shorter side"},
        {"NAME": "shine", "TYPE": "float", "DEFAULT": 0.6, "MIN": 0, "MAX": 2,
         "DESCRIPTION": "Strength of the highlights"},
        {"NAME": "background", "TYPE": "color", "DEFAULT": [0, 0, 0, 1],
         "DESCRIPTION": "Fills what the triangles leave; 00000000 is transparent"},
        {"NAME": "speed", "TYPE": "float", "DEFAULT": 1, "MIN": 0, "MAX": 8,
         "DESCRIPTION": "How fast they close up and burst again; 0 holds them apart"},
        {"NAME": "period", "TYPE": "float", "DEFAULT": 0, "MIN": 0, "MAX": 3600, "GOBO_UNIT": "seconds",
         "DESCRIPTION": "Its motion repeats after this long, for a loop that does not jump; 0 is off"}
    ],
    "PASSES": [
        {"GOBO_TRIANGLES": "2 * $rows * min(1024, ceil($rows * max($WIDTH, $HEIGHT) / min($WIDTH, $HEIGHT)))",
         "GOBO_BACKGROUND": "background"}
    ]
}*/

flat in vec2 lighting;

void main() {
    vec4 color = IMG_THIS_PIXEL(inputImage);
    gl_FragColor = vec4(color.rgb * lighting.x + lighting.y * color.a, color.a);
}
