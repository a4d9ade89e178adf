/*{
    "ISFVSN": "2",
    "DESCRIPTION": "Light spills from the bright parts, as through a soft lens",
    "CATEGORIES": ["Color"],
    "GOBO_KEEPS_ALPHA": true,
    "GOBO_PREMULTIPLIED": true,
    "INPUTS": [
        {"NAME": "inputImage", "TYPE": "image"},
        {"NAME": "strength", "TYPE": "float", "DEFAULT": 1.5, "MIN": 0, "MAX": 4,
         "DESCRIPTION": "How bright the spilt light is"},
        {"NAME": "threshold", "TYPE": "float", "DEFAULT": 0.45, "MIN": 0, "MAX": 1, "GOBO_UNIT": "of white",
         "DESCRIPTION": "Only what is brighter than this glows"},
        {"NAME": "radius", "TYPE": "float", "DEFAULT": 1.4, "MIN": 0.25, "MAX": 2,
         "DESCRIPTION": "How far it spreads; at 1, about a tenth of the picture's height"}
    ],
    "PASSES": [
        {"TARGET": "near", "WIDTH": "ceil($WIDTH / max(1, sqrt($WIDTH * $HEIGHT) / 240))",
         "HEIGHT": "ceil($HEIGHT / max(1, sqrt($WIDTH * $HEIGHT) / 240))"},
        {"TARGET": "near"},
        {"TARGET": "near"},
        {"TARGET": "far", "WIDTH": "ceil($WIDTH / max(1, sqrt($WIDTH * $HEIGHT) / 80))",
         "HEIGHT": "ceil($HEIGHT / max(1, sqrt($WIDTH * $HEIGHT) / 80))"},
        {"TARGET": "far"},
        {"TARGET": "near"},
        {}
    ]
}*/

// Two blurs, a tight one and a wide one, at reduced sizes. Their buffers hold the square root of the light,
// since 8 bits would show steps in a faint glow.

vec3 light_at(sampler2D image, vec2 at) {
    vec3 root = IMG_NORM_PIXEL(image, at).rgb;
    return root * root;
}

vec3 bright() {
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; ++i) {
        vec3 color = IMG_NORM_PIXEL(inputImage, isf_FragNormCoord + (vec2(i & 1, i >> 1) - 0.5) * 0.5 / RENDERSIZE).rgb;
        float peak = max(color.r, max(color.g, color.b));
        sum += color * clamp((peak - threshold) / max((1.0 - threshold) * peak, 1e-3), 0.0, 1.0);
    }
    return sum / 4.0;
}

vec3 blurred(sampler2D image, vec2 along, int reach) {
    vec3 sum = vec3(0.0);
    float total = 0.0;
    for (int i = -reach; i <= reach; ++i) {
        float weight = exp(-2.8 * float(i * i) / float(reach * reach));
        sum += weight * light_at(image, isf_FragNormCoord + float(i) * radius * along / RENDERSIZE);
        total += weight;
    }
    return sum / total;
}

void main() {
    vec3 light = vec3(0.0);
    if (PASSINDEX == 0) light = bright();
    if (PASSINDEX == 1) light = blurred(near, vec2(1.0, 0.0), 4);
    if (PASSINDEX == 2) light = blurred(near, vec2(0.0, 1.0), 4);
    if (PASSINDEX == 3) light = blurred(near, vec2(0.9, 0.0), 8);
    if (PASSINDEX == 4) light = blurred(far, vec2(0.0, 0.9), 8);
    if (PASSINDEX == 5) light = 0.5 * (light_at(near, isf_FragNormCoord) + light_at(far, isf_FragNormCoord));
    gl_FragColor = vec4(sqrt(light), 1.0);
    if (PASSINDEX == 6) {
        vec4 color = texelFetch(inputImage, ivec2(gl_FragCoord.xy), 0);
        vec3 spilt = strength * light_at(near, isf_FragNormCoord);
        // A screen blend, which never clips.
        gl_FragColor = vec4(color.rgb + (color.a - color.rgb) * spilt / (1.0 + spilt), color.a);
    }
}
