// Step 5, or a view of an earlier one, an invocation to a pixel.
layout(local_size_x = 32, local_size_y = 8) in;
// For each pixel of each glyph, a byte each of weight, chroma weight and alpha.
layout(binding = 5, std430) readonly buffer Atlas { uint atlas[]; };
uniform ivec4 view_colors[6];

void main() {
    ivec2 at = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(at, imageSize(source)))) return;
    int index = at.y / CELL_HEIGHT * grid.x + at.x / CELL_WIDTH;
    int alpha = ALPHA != 0 ? pixel_at(at).a : 255;

    if (VIEW == view_result) {
        Choice choice = choices[index];
        ivec4 texel = unpack_bytes(atlas[(int(choice.glyph) * CELL_HEIGHT + at.y % CELL_HEIGHT) * CELL_WIDTH + at.x % CELL_WIDTH]);
        put(at, blend(unpack_bytes(choice.ground).xyz, unpack_bytes(choice.ink).xyz, texel.xyy), (texel.z * alpha + 127) / 255);
    } else if (VIEW == view_means) {
        put(at, unpack_bytes(memories[index].held).xyz, alpha);
    } else if (VIEW == view_votes) {
        put(at, view_colors[memories[index].stroke].xyz, alpha);
    } else {
        put(at, view_colors[shown[at.y / STEP * sample_count().x + at.x / STEP]].xyz, alpha);
    }
}
