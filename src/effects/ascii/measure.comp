// Steps 1 and 2, the count of step 3, and the light of step 4. A work group takes GROUP_WIDTH by GROUP_HEIGHT whole cells, a
// tile of samples at a time, and their votes and sums never leave shared memory.
uniform int line_threshold;
uniform int bonus;
uniform int lights;
uniform int light_gain;

// A tile, with the one sample all round that Sobel needs, is BLURRED samples a side.
const int tile = BLURRED - 2;
const ivec2 group = ivec2(GROUP_WIDTH, GROUP_HEIGHT);
const ivec2 cell_samples = cell_size / STEP;
const int group_cells = GROUP_WIDTH * GROUP_HEIGHT;
shared int lines[BLURRED * BLURRED];
shared int votes[4 * group_cells];
shared int sums[4 * group_cells];

int sample_at(ivec2 at) {
    ivec2 corner = clamp(at, ivec2(0), sample_count() - 1) * STEP;
    int sum = 0;
    for (int i = 0; i < STEP * STEP; ++i) sum += luma_of(pixel_at(corner + ivec2(i % STEP, i / STEP)));
    return sum * (64 / (STEP * STEP));
}

void find_lines(ivec2 corner) {
    blur_columns(corner - 1);
    for_group(i, BLURRED * BLURRED) {
        // Past the border, the map repeats the border.
        ivec2 at = clamp(corner - 1 + ivec2(i % BLURRED, i / BLURRED), ivec2(0), sample_count() - 1);
        ivec2 blurs = blurred(max(at - corner + 1, 0));
        lines[i] = int(blurs.y - blurs.x > line_threshold);
    }
    barrier();
}

void vote(int cell, ivec2 in_tile, ivec2 at) {
    int middle = (in_tile.y + 1) * BLURRED + in_tile.x + 1;
    ivec2 gradient = sobel(lines, middle, BLURRED);
    int direction = max(abs(gradient.x), abs(gradient.y)) < 2 ? no_direction : direction_of(gradient);
    if (direction != no_direction) atomicAdd(votes[4 * cell + direction], 1);
    if (VIEW == view_lines) shown[at.y * sample_count().x + at.x] = no_direction + lines[middle];
    if (VIEW == view_directions) shown[at.y * sample_count().x + at.x] = direction;
}

void add_pixels(int cell, ivec2 at) {
    ivec4 sum = ivec4(0);
    for (int i = 0; i < STEP * STEP; ++i) {
        ivec2 pixel = at * STEP + ivec2(i % STEP, i / STEP);
        if (all(lessThan(pixel, imageSize(source)))) sum += pixel_at(pixel);
    }
    for (int c = 0; c < 4; ++c) atomicAdd(sums[4 * cell + c], sum[c]);
}

ivec3 tilts_of(ivec2 place) {
    if (SHAPE == 0 || any(greaterThan((place + 1) * cell_size, imageSize(source)))) return ivec3(0);
    const ivec2 quarter = cell_size / 2;
    ivec4 totals;
    for (int i = 0; i < 4; ++i) {
        ivec2 corner = place * cell_size + ivec2(i & 1, i >> 1) * (cell_size - quarter);
        ivec4 sum = ivec4(0);
        for (int y = 0; y < quarter.y; ++y) {
            for (int x = 0; x < quarter.x; ++x) sum += pixel_at(corner + ivec2(x, y));
        }
        totals[i] = luma_of(sum);
    }
    ivec3 tilts = totals.w + totals.x * ivec3(-1, -1, 1) + totals.y * ivec3(1, -1, -1) + totals.z * ivec3(-1, 1, -1);
    return clamp(mul_q15(128 * sign(tilts) * (abs(tilts) / (2 * quarter.x * quarter.y)), light_gain), -255, 255);
}

void report(int cell, ivec2 place) {
    int index = place.y * grid.x + place.x;
    ivec2 covered = min(cell_size, imageSize(source) - place * cell_size);
    int area = covered.x * covered.y;
    int stroke = remembers != 0 ? memories[index].stroke : no_direction;
    ivec4 mean, tally;
    for (int i = 0; i < 4; ++i) {
        mean[i] = (sums[4 * cell + i] + area / 2) / area;
        tally[i] = votes[4 * cell + i] + (stroke == i && EDGES != 0 ? bonus : 0);
    }
    int leader = vertical;
    for (int i = 1; i < 4; ++i) {
        if (tally[i] > tally[leader]) leader = i;
    }
    int lead = tally[leader] - tally[leader ^ 1];
    if (lights != 0) mean.xyz = lit_color(mean.xyz, luma_of(mean), lit_luma(luma_of(mean), place, grid), RGB != 0);
    ivec3 tilts = tilts_of(place);
    counts[index] = Count(pack_bytes(mean), leader, lead, int[3](tilts.x, tilts.y, tilts.z));
}

void main() {
    for_group(i, 4 * group_cells) votes[i] = sums[i] = 0;
    barrier();

    const ivec2 span = group * cell_samples;
    ivec2 origin = ivec2(gl_WorkGroupID.xy) * span;
    for (int top = 0; top < span.y; top += tile) {
        for (int left = 0; left < span.x; left += tile) {
            if (EDGES != 0) find_lines(origin + ivec2(left, top));
            for_group(i, tile * tile) {
                ivec2 in_tile = ivec2(i % tile, i / tile);
                ivec2 in_group = ivec2(left, top) + in_tile;
                if (any(greaterThanEqual(in_group, min(span, sample_count() - origin)))) continue;
                int cell = in_group.y / cell_samples.y * group.x + in_group.x / cell_samples.x;
                if (EDGES != 0) vote(cell, in_tile, origin + in_group);
                add_pixels(cell, origin + in_group);
            }
            barrier();
        }
    }

    for_group(cell, group_cells) {
        ivec2 place = ivec2(gl_WorkGroupID.xy) * group + ivec2(cell % group.x, cell / group.x);
        if (all(lessThan(place, grid))) report(cell, place);
    }
}
