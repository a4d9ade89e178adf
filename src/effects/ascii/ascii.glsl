// What the three passes of `ascii` share. AsciiPlan describes the steps.
const ivec2 cell_size = ivec2(CELL_WIDTH, CELL_HEIGHT);
const int view_result = 0, view_lines = 1, view_directions = 2, view_votes = 3, view_means = 4;
uniform ivec2 grid;

// Colours are four bytes in a word.
struct Count { uint mean; int leader; int lead; int tilts[3]; };
struct Memory { uint held; int stroke; int tilts[3]; };
struct Choice { uint ink; uint ground; uint glyph; };
layout(binding = 0, std430) buffer Counts { Count counts[]; };
layout(binding = 1, std430) buffer Memories { Memory memories[]; };
layout(binding = 2, std430) buffer Choices { Choice choices[]; };
// Only for views of samples: each one's place in view_colors.
layout(binding = 3, std430) buffer Shown { int shown[]; };

// Whether `memories` holds anything yet.
uniform int remembers;

uint pack_bytes(ivec4 bytes) {
    return uint(bytes.x | bytes.y << 8 | bytes.z << 16 | bytes.w << 24);
}

ivec4 unpack_bytes(uint word) {
    return ivec4(uvec4(word) >> uvec4(0, 8, 16, 24) & 255u);
}

ivec2 sample_count() {
    return (imageSize(source) + STEP - 1) / STEP;
}
