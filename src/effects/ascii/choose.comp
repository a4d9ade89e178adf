// The rest of steps 3 and 4, and the choice of step 5, an invocation to a cell.
layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 4, std430) readonly buffer Tables {
    int glyph_for_luma[256];
    int gain[512];
    int to_rgb[9];
    int tone_for_luma[256];
    int outlines[16];
    int shapes[];
};
uniform int needed;
uniform int deadband;
uniform int first_stroke;
uniform int mono;
uniform ivec4 foreground;
uniform ivec4 background;
uniform ivec4 black;
uniform int fill;
uniform int shading;
uniform int outline_step;
uniform int tilt_factors[3];
uniform int tilt_reach[3];
uniform int tilt_strides[3];

int rival(ivec2 place, int leader) {
    if (any(lessThan(place, ivec2(0))) || any(greaterThanEqual(place, grid))) return 0;
    Count other = counts[place.y * grid.x + place.x];
    return other.leader == leader ? other.lead : 0;
}

int luma_at(ivec2 place) {
    place = clamp(place, ivec2(0), grid - 1);
    return luma_of(unpack_bytes(counts[place.y * grid.x + place.x].mean));
}

bool is_long(ivec2 place, int stroke, bool was_drawn) {
    ivec2 along = ivec2(outlines[4 * stroke], outlines[4 * stroke + 1]);
    ivec2 across = ivec2(outlines[4 * stroke + 2], outlines[4 * stroke + 3]);
    int lowest = 255, highest = -255, weakest = needed;
    for (int steps = -1; steps <= 1; ++steps) {
        int rise = luma_at(place + steps * along + across) - luma_at(place + steps * along - across);
        lowest = min(lowest, rise);
        highest = max(highest, rise);
    }
    for (int steps = 1; steps <= 2; ++steps)
        weakest = min(weakest, min(rival(place + steps * along, stroke), rival(place - steps * along, stroke)));
    return max(lowest, -highest) > (was_drawn ? outline_step * 3 / 4 : outline_step) || weakest == needed;
}

ivec3 boosted(ivec3 held, bool is_stroke) {
    ivec3 color = (held - black.xyz) * 128;
    int peak = 0;
    for (int row = 0; row < 9; row += 3) {
        ivec3 terms = mul_q15(color, ivec3(to_rgb[row], to_rgb[row + 1], to_rgb[row + 2]));
        peak = max(peak, terms.x + terms.y + terms.z);
    }
    return clamp(black.xyz + mul_q15(color, gain[min(peak, 255) + (is_stroke ? 256 : 0)]), 0, 255);
}

void main() {
    ivec2 place = ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(place, grid))) return;
    int index = place.y * grid.x + place.x;
    Count count = counts[index];

    ivec2 beside = count.leader == horizontal ? ivec2(0, 1) : ivec2(1, 0);
    int odd = (place.x * beside.x + place.y * beside.y) & 1;
    int to_match = max(rival(place - beside, count.leader), rival(place + beside, count.leader)) + odd;
    int stroke = count.lead < max(to_match, needed) ? no_direction : count.leader;
    Memory memory = memories[index];
    if (SHAPE != 0 && stroke != no_direction && !is_long(place, stroke, remembers != 0 && memory.stroke == stroke))
        stroke = no_direction;

    ivec4 mean = unpack_bytes(count.mean);
    int change = 0;
    for (int c = 0; c < 3; ++c)
        change = max(change, max(abs(mean - unpack_bytes(memory.held))[c], abs(count.tilts[c] - memory.tilts[c]) >> 1));
    if (remembers == 0 || change > deadband) memory = Memory(count.mean, stroke, count.tilts);
    memory.stroke = stroke;
    memories[index] = memory;

    ivec4 held = unpack_bytes(memory.held);
    int glyph = glyph_for_luma[luma_of(held)];
    if (SHAPE != 0) {
        for (int i = 0; i < 3; ++i)
            glyph += tilt_strides[i] * clamp(mul_q15(64 * memory.tilts[i], tilt_factors[i]), -tilt_reach[i], tilt_reach[i]);
        glyph = shapes[glyph];
    }
    bool is_stroke = stroke != no_direction;
    ivec3 ink = boosted(held.xyz, is_stroke);
    ivec3 ground = blend(background.xyz, held.xyz, ivec3(fill));
    if (mono != 0) {
        ivec3 tone = ivec3(tone_for_luma[luma_of(held)]);
        ink = blend(background.xyz, foreground.xyz, 255 - (is_stroke ? ivec3(0) : blend(ivec3(shading), ivec3(0), tone)));
        ground = blend(background.xyz, foreground.xyz, blend(ivec3(0), ivec3(fill), tone));
    }
    choices[index] = Choice(pack_bytes(ivec4(ink, mean.a)), pack_bytes(ivec4(ground, mean.a)),
                            uint(is_stroke ? first_stroke + stroke : glyph));
}
