// Splits a texture of Y, Cb, Cr and alpha into planes. An invocation writes one word, four samples, of
// each plane that reaches its place. Shared chroma is the mean of its pixels.
layout(local_size_x = 32, local_size_y = 8) in;
layout(binding = 0, rgba8) readonly uniform image2D picture;
layout(binding = 0, std430) writeonly buffer Planes { uint words[]; };
uniform int offsets[4];
uniform int strides[4];

// The four samples of one word, as the columns of a matrix.
mat4 gather(ivec2 word, ivec2 shared_by) {
    mat4 sums = mat4(0.0);
    for (int i = 0; i < 4; ++i) {
        for (int y = 0; y < shared_by.y; ++y) {
            for (int x = 0; x < shared_by.x; ++x) {
                ivec2 at = ivec2(word.x * 4 + i, word.y) * shared_by + ivec2(x, y);
                sums[i] += imageLoad(picture, min(at, imageSize(picture) - 1));
            }
        }
    }
    return sums / float(shared_by.x * shared_by.y);
}

void store(int plane, ivec2 word, mat4 samples) {
    words[(offsets[plane] + word.y * strides[plane]) / 4 + word.x] = packUnorm4x8(transpose(samples)[plane]);
}

void main() {
    ivec2 word = ivec2(gl_GlobalInvocationID.xy);
    int height = imageSize(picture).y;
    if (word.x * 4 >= strides[0] || word.y >= height) return;
    mat4 samples = gather(word, ivec2(1));
    store(0, word, samples);
    if (ALPHA != 0) store(3, word, samples);

    if (word.x * 4 >= strides[1] || word.y * CHROMA_Y >= height) return;
    if (CHROMA_X > 1) samples = gather(word, ivec2(CHROMA_X, CHROMA_Y));
    store(1, word, samples);
    store(2, word, samples);
}
