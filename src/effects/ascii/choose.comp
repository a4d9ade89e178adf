// The rest of step 3 and the choice of step 4, an invocation to a cell.
layout(local_size_x = 16, local_size_y = 8) in;
layout(binding = 4, std430) readonly buffer Tables {
    int glyph_for_luma[256];
    int gain[512];
    int to_rgb[9];
};
uniform int needed;
uniform int deadband;
uniform int first_stroke;
uniform int mono;
uniform ivec4 foreground;
uniform ivec4 black;

int rival(ivec2 place, int leader) {
    if (any(lessThan(place, ivec2(0))) || any(greaterThanEqual(place, grid))) return 0;
    Count other = counts[place.y * grid.x + place.x];
    return other.leader == leader ? other.lead : 0;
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

    ivec4 mean = unpack_bytes(count.mean);
    ivec4 held = unpack_bytes(memories[index].held);
    if (remembers == 0 || any(greaterThan(abs(mean - held).xyz, ivec3(deadband)))) held = mean;
    memories[index] = Memory(pack_bytes(held), stroke);

    bool is_stroke = stroke != no_direction;
    ivec3 ink = mono != 0 ? foreground.xyz : boosted(held.xyz, is_stroke);
    int glyph = is_stroke ? first_stroke + stroke : glyph_for_luma[luma_of(held)];
    choices[index] = Choice(pack_bytes(ivec4(ink, mean.a)), uint(glyph));
}
