// What every kernel effect's compute shaders share. They use the same integer arithmetic as the CPU, so
// the two give the same picture. RGB is 1 for RGB frames and 0 for YUV ones.
layout(binding = 0, rgba8) readonly uniform image2D source;
layout(binding = 1, rgba8) writeonly uniform image2D target;

const int vertical = 0, horizontal = 1, rising = 2, falling = 3, no_direction = 4;

// Pixels past the border repeat the border.
ivec4 pixel_at(ivec2 at) {
    return ivec4(imageLoad(source, clamp(at, ivec2(0), imageSize(source) - 1)) * 255.0 + 0.5);
}

int luma_of(ivec4 pixel) {
    return RGB != 0 ? (54 * pixel.r + 183 * pixel.g + 19 * pixel.b + 128) >> 8 : pixel.x;
}

void put(ivec2 at, ivec3 color, int alpha) {
    imageStore(target, at, vec4(color, alpha) / 255.0);
}

#define mul_q15(value, fraction) (((value) * (fraction) + 16384) >> 15)

ivec3 blend(ivec3 from, ivec3 to, ivec3 weight) {
    return from + mul_q15(weight, ((to - from) * 257) >> 1);
}

// The 3x3 Sobel gradient around element `i` of an array with rows of `stride`.
#define sobel(a, i, stride)                                                                     \
    (ivec2(a[i + stride + 1] - a[i - stride - 1]) + ivec2(1, -1) * (a[i - stride + 1] - a[i + stride - 1]) + \
     2 * ivec2(a[i + 1] - a[i - 1], a[i + stride] - a[i - stride]))

// Four bins of 45 degrees; 12/29 is tan 22.5 degrees.
int direction_of(ivec2 gradient) {
    ivec2 size = abs(gradient);
    if (29 * size.y < 12 * size.x) return vertical;
    if (29 * size.x < 12 * size.y) return horizontal;
    return (gradient.x ^ gradient.y) < 0 ? falling : rising;
}

// Shares `count` items between the invocations of a work group.
#define for_group(i, count) \
    for (int i = int(gl_LocalInvocationIndex); i < (count); i += int(gl_WorkGroupSize.x * gl_WorkGroupSize.y))
