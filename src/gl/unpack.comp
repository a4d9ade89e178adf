// Weaves planes of Y, Cb, Cr and alpha into one texture. Shared chroma is repeated, so that packing the
// texture again gives the same bytes.
layout(local_size_x = 32, local_size_y = 8) in;
layout(binding = 0, rgba8) writeonly uniform image2D picture;
layout(binding = 0, std430) readonly buffer Planes { uint words[]; };
uniform int offsets[4];
uniform int strides[4];

float fetch(int plane, ivec2 at) {
    int address = offsets[plane] + at.y * strides[plane] + at.x;
    return unpackUnorm4x8(words[address >> 2])[address & 3];
}

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(at, imageSize(picture)))) return;
    ivec2 chroma = at / ivec2(CHROMA_X, CHROMA_Y);
    imageStore(picture, at, vec4(fetch(0, at), fetch(1, chroma), fetch(2, chroma), ALPHA != 0 ? fetch(3, at) : 1.0));
}
