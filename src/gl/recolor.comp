// Turns Y, Cb, Cr into RGB or back. Each row holds three weights and an offset, in 1/65536 of a level.
layout(local_size_x = 32, local_size_y = 8) in;
layout(binding = 0, rgba8) readonly uniform image2D picture;
layout(binding = 1, rgba8) writeonly uniform image2D result;
uniform int rows[12];

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(at, imageSize(picture)))) return;
    vec4 color = imageLoad(picture, at);
    vec4 levels = vec4(color.rgb, 1.0 / 255.0);
    for (int i = 0; i < 3; ++i) {
        color[i] = dot(levels, vec4(rows[4 * i], rows[4 * i + 1], rows[4 * i + 2], rows[4 * i + 3])) / 65536.0;
    }
    imageStore(result, at, color);
}
