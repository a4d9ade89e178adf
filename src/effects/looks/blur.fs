/*{
    "ISFVSN": "2",
    "DESCRIPTION": "A Gaussian blur",
    "CATEGORIES": ["Color"],
    "GOBO_KEEPS_ALPHA": true,
    "INPUTS": [
        {"NAME": "inputImage", "TYPE": "image"},
        {"NAME": "radius", "TYPE": "float", "DEFAULT": 12, "MIN": 0, "MAX": 256, "GOBO_UNIT": "px",
         "DESCRIPTION": "Twice the standard deviation"}
    ],
    "PASSES": [
        {"TARGET": "means", "FLOAT": true, "WIDTH": "ceil($WIDTH / max(1, floor($radius / 3)))",
         "HEIGHT": "ceil($HEIGHT / max(1, floor($radius / 3)))"},
        {"TARGET": "across", "FLOAT": true, "WIDTH": "ceil($WIDTH / max(1, floor($radius / 3)))",
         "HEIGHT": "ceil($HEIGHT / max(1, floor($radius / 3)))"},
        {"TARGET": "blurred", "FLOAT": true, "WIDTH": "ceil($WIDTH / max(1, floor($radius / 3)))",
         "HEIGHT": "ceil($HEIGHT / max(1, floor($radius / 3)))"},
        {}
    ]
}*/

// The blur is done on means of square blocks, so its cost does not grow with the radius. Colours are
// weighted by their alpha throughout, or what is transparent would leave a dark halo.

int block_side() { return max(1, int(radius / 3.0)); }

vec4 block_mean() {
    int side = block_side();
    ivec2 corner = ivec2(gl_FragCoord.xy) * side;
    ivec2 last = ivec2(IMG_SIZE(inputImage)) - 1;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < side * side; ++i) {
        int row = int((float(i) + 0.5) / float(side));
        vec4 color = texelFetch(inputImage, min(corner + ivec2(i - row * side, row), last), 0);
        sum += vec4(color.rgb * color.a, color.a);
    }
    return sum / float(side * side);
}

vec4 gaussian(sampler2D image, ivec2 along) {
    float sigma = radius / 2.0 / float(block_side());
    // Taking means and enlarging them again blur a little by themselves.
    float variance = max(sigma * sigma - (block_side() > 1 ? 0.25 : 0.0), 1e-6);
    int reach = int(ceil(2.6 * sigma));
    ivec2 here = ivec2(gl_FragCoord.xy);
    vec4 sum = vec4(0.0);
    float total = 0.0;
    for (int i = -reach; i <= reach; ++i) {
        float weight = exp(-0.5 * float(i * i) / variance);
        sum += weight * texelFetch(image, clamp(here + i * along, ivec2(0), ivec2(RENDERSIZE) - 1), 0);
        total += weight;
    }
    return sum / total;
}

void main() {
    if (PASSINDEX == 0) gl_FragColor = block_mean();
    if (PASSINDEX == 1) gl_FragColor = gaussian(means, ivec2(1, 0));
    if (PASSINDEX == 2) gl_FragColor = gaussian(across, ivec2(0, 1));
    if (PASSINDEX == 3) {
        vec4 color = IMG_PIXEL(blurred, gl_FragCoord.xy / float(block_side()));
        gl_FragColor = vec4(color.rgb / max(color.a, 1e-6), color.a);
    }
}
