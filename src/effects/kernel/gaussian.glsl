// Two Gaussian blurs, of radii NARROW and WIDE, over a square of BLURRED samples a side in shared memory.
// The shader that follows defines sample_at().
layout(local_size_x = 16, local_size_y = 16) in;
uniform int narrow_weights[NARROW + 1];
uniform int wide_weights[WIDE + 1];

const int loaded_side = BLURRED + 2 * WIDE;
shared int loaded[loaded_side * loaded_side];
// After the vertical pass: the narrow blur in the low half, and the wide one in the high half.
shared int columns[loaded_side * BLURRED];

// Luma with six fractional bits.
int sample_at(ivec2 at);

// The whole work group calls this, for the square whose top left sample is `corner`.
void blur_columns(ivec2 corner) {
    for_group(i, loaded_side * loaded_side) {
        loaded[i] = sample_at(corner - WIDE + ivec2(i % loaded_side, i / loaded_side));
    }
    barrier();
    for_group(i, loaded_side * BLURRED) {
        int middle = i + WIDE * loaded_side;
        int centre = loaded[middle];
        ivec2 sums = ivec2(centre);
        for (int tap = 1; tap <= WIDE; ++tap) {
            int bend = loaded[middle - tap * loaded_side] + loaded[middle + tap * loaded_side] - 2 * centre;
            if (tap <= NARROW) sums.x += mul_q15(bend, narrow_weights[min(tap, NARROW)]);
            sums.y += mul_q15(bend, wide_weights[tap]);
        }
        columns[i] = sums.x + (sums.y << 16);
    }
    barrier();
}

ivec2 halves(int word) {
    int low = bitfieldExtract(word, 0, 16);
    return ivec2(low, (word - low) >> 16);
}

// The narrow and the wide blur at a place in the square.
ivec2 blurred(ivec2 at) {
    int middle = at.y * loaded_side + at.x + WIDE;
    int centre = columns[middle];
    ivec2 sums = halves(centre);
    for (int tap = 1; tap <= WIDE; ++tap) {
        ivec2 bend = halves(columns[middle - tap] + columns[middle + tap] - 2 * centre);
        if (tap <= NARROW) sums.x += mul_q15(bend.x, narrow_weights[min(tap, NARROW)]);
        sums.y += mul_q15(bend.y, wide_weights[tap]);
    }
    return sums;
}
