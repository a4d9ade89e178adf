/*{
    "ISFVSN": "2",
    "DESCRIPTION": "The picture as the relief of a canvas, under a moving light",
    "GOBO_KEEPS_ALPHA": true,
    "INPUTS": [
        {"NAME": "inputImage", "TYPE": "image"},
        {"NAME": "mode", "TYPE": "long", "VALUES": [0, 1], "LABELS": ["normal", "height"], "DEFAULT": 0,
         "DESCRIPTION": "Read red, green and blue as the surface's normal, or luma as its height"},
        {"NAME": "canvas", "TYPE": "color", "DEFAULT": [1, 0.7843, 0.0784, 1],
         "DESCRIPTION": "The surface's colour"},
        {"NAME": "depth", "TYPE": "float", "DEFAULT": 1, "MIN": 0, "MAX": 8,
         "DESCRIPTION": "How steep the relief is"},
        {"NAME": "shine", "TYPE": "float", "DEFAULT": 0.6, "MIN": 0, "MAX": 2,
         "DESCRIPTION": "Strength of the highlights"},
        {"NAME": "speed", "TYPE": "float", "DEFAULT": 1, "MIN": 0, "MAX": 8,
         "DESCRIPTION": "How fast the light circles; 0 holds it still"}
    ]
}*/

const vec3 luma_weights = vec3(0.2126, 0.7152, 0.0722);

vec4 pixel_by(ivec2 pixels) {
    return texelFetch(inputImage, min(ivec2(gl_FragCoord.xy) + pixels, ivec2(RENDERSIZE) - 1), 0);
}

void main() {
    vec4 color = pixel_by(ivec2(0));
    int reach = max(1, int(min(RENDERSIZE.x, RENDERSIZE.y) / 360.0));
    vec2 fall = vec2(dot((color - pixel_by(ivec2(reach, 0))).rgb, luma_weights),
                     dot((color - pixel_by(ivec2(0, reach))).rgb, luma_weights));
    // A camera's picture is no true normal map, so its normals are kept from facing away.
    vec3 coded = vec3(2.0 * color.rg - 256.0 / 255.0, max(2.0 * color.b - 1.0, 0.0) * 0.6 + 0.4);
    vec3 normal = normalize((mode == 0 ? coded : vec3(9.0 * fall, 1.0)) * vec3(depth, depth, 1.0));

    float angle = 0.9 + 0.8 * GOBO_CLOCK;
    vec2 place = (isf_FragNormCoord - 0.5) * RENDERSIZE / max(RENDERSIZE.x, RENDERSIZE.y);
    vec3 light = normalize(vec3(0.55 * vec2(cos(angle), sin(angle)) - place, 0.6));
    float diffuse = max(dot(normal, light), 0.0);
    float specular = max(dot(normal, normalize(light + vec3(0.0, 0.0, 1.0))), 0.0);
    for (int i = 0; i < 5; ++i) specular *= specular;
    gl_FragColor = vec4(canvas.rgb * (0.12 + 0.88 * diffuse) + 0.6 * shine * specular, color.a * canvas.a);
}
