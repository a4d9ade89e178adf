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

in vec2 place;
out vec4 color;

void main() {
    // Enlarged pixels stay square, and blend only across the one window pixel where two of them meet.
    vec2 size = vec2(textureSize(planes[0], 0));
    vec2 seam = floor(place * size + 0.5);
    vec2 sharp = (seam + clamp((place * size - seam) * zoom, -0.5, 0.5)) / size;

    vec4 pixel = texture(planes[0], sharp);
    if (!is_rgb) {
        vec2 at = place * chroma_span;
        vec2 chroma = vec2(texture(planes[1], at).r, texture(planes[2], at).r) - 128.0 / 255.0;
        pixel = vec4(rgb_from_yuv * vec3(pixel.r - black, chroma), has_alpha ? texture(planes[3], sharp).r : 1.0);
    }
    color = vec4(clamp(pixel.rgb, 0.0, 1.0) * pixel.a, 1.0);
}
