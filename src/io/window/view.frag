#version 330 core

// Y, Cb, Cr and alpha, or RGBA in the first alone.
uniform sampler2D planes[4];
uniform bool is_rgb;
uniform bool has_alpha;
uniform mat3 rgb_from_yuv;
uniform float black;
// Window pixels to one of the picture's, but at least 1.
uniform float zoom;
// The share of a chroma plane that lies under the picture, which is less than all at an odd size.
uniform vec2 chroma_span;
uniform bool sharp_chroma;
uniform bool chequered;

in vec2 place;
out vec4 color;

// Enlarged pixels stay square, and blend only across the one window pixel where two of them meet.
vec2 sharpened(vec2 at, vec2 size, vec2 enlargement) {
    vec2 seam = floor(at * size + 0.5);
    return (seam + clamp((at * size - seam) * enlargement, -0.5, 0.5)) / size;
}

void main() {
    vec2 size = vec2(textureSize(planes[0], 0));
    vec2 sharp = sharpened(place, size, vec2(zoom));

    vec4 pixel = texture(planes[0], sharp);
    if (!is_rgb) {
        vec2 at = place * chroma_span;
        vec2 samples = vec2(textureSize(planes[1], 0));
        if (sharp_chroma) at = sharpened(at, samples, zoom * size / (samples * chroma_span));
        vec2 chroma = vec2(texture(planes[1], at).r, texture(planes[2], at).r) - 128.0 / 255.0;
        pixel = vec4(rgb_from_yuv * vec3(pixel.r - black, chroma), has_alpha ? texture(planes[3], sharp).r : 1.0);
    }
    ivec2 square = ivec2(gl_FragCoord.xy) >> 3;
    float behind = chequered ? 0.16 + 0.08 * float((square.x ^ square.y) & 1) : 0.0;
    color = vec4(mix(vec3(behind), clamp(pixel.rgb, 0.0, 1.0), pixel.a), 1.0);
}
