// PictureView defines IS_RGB, HAS_ALPHA and UNSCALED. A software renderer would run both sides of an `if`.

// Y, Cb, Cr and alpha, or RGBA in the first alone.
uniform sampler2D planes[4];
uniform mat3 rgb_from_yuv;
uniform float black;
// Window pixels to one of the picture's, but at least 1.
uniform float zoom;
// The share of a chroma plane that lies under the picture, which is less than all at an odd size.
uniform vec2 chroma_span;
uniform vec2 chroma_step;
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
#if UNSCALED
#define PIXEL(plane) texelFetch(planes[plane], ivec2(place * size), 0)
#define CHROMA(plane) texelFetch(planes[plane], ivec2(place * size / chroma_step), 0).r
#else
    vec2 sharp = sharpened(place, size, vec2(zoom));
    vec2 at = place * chroma_span;
    vec2 samples = vec2(textureSize(planes[1], 0));
    if (sharp_chroma) at = sharpened(at, samples, zoom * size / (samples * chroma_span));
#define PIXEL(plane) texture(planes[plane], sharp)
#define CHROMA(plane) texture(planes[plane], at).r
#endif
    vec4 pixel = PIXEL(0);
#if !IS_RGB
    pixel = vec4(rgb_from_yuv * (vec3(pixel.r, CHROMA(1), CHROMA(2)) - vec3(black, vec2(128.0 / 255.0))), 1.0);
#if HAS_ALPHA
    pixel.a = PIXEL(3).r;
#endif
#endif
    ivec2 square = ivec2(gl_FragCoord.xy) >> 3;
    float behind = chequered ? 0.16 + 0.08 * float((square.x ^ square.y) & 1) : 0.0;
    color = vec4(mix(vec3(behind), clamp(pixel.rgb, 0.0, 1.0), pixel.a), 1.0);
}
