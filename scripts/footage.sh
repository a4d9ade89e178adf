# shellcheck shell=bash
# The benchmarks' footage. Source it after common.sh.

# find_clip [CLIP]: prints its whole path. The default is the webcam clip in GOBO_TEST_DATA.
find_clip() {
    local clip=${1:-${GOBO_TEST_DATA:+$GOBO_TEST_DATA/real/webcam_head_720p.264}}
    [ -f "$clip" ] || die "give a clip of natural footage as CLIP, or set GOBO_TEST_DATA"
    realpath -- "$clip"
}

# loop_clip CLIP FRAMES WIDTH:HEIGHT OUTPUT: forward and then backward, so that looping a short clip makes no cuts.
loop_clip() {
    ffmpeg -nostdin -v error -i "file:$1" -an -frames:v "$2" -filter_complex \
        "trim=end_frame=150,split[a][b];[b]reverse[r];[a][r]concat,loop=-1:300,setpts=N/30/TB,
         scale=$3:flags=lanczos,setsar=1,format=yuv420p" -r 30 "$4"
}

# write_grade FILE: a .cube of 33 a side, with more contrast, teal shadows and warm highlights.
write_grade() {
    LC_ALL=C awk 'function curve(x) { return x + 0.6 * x * (1 - x) * (2 * x - 1) }
        BEGIN {
            print "LUT_3D_SIZE 33"
            for (b = 0; b <= 1; b += 1 / 32) for (g = 0; g <= 1; g += 1 / 32) for (r = 0; r <= 1; r += 1 / 32) {
                y = 0.21 * r + 0.72 * g + 0.07 * b
                warm = 1.6 * y * (1 - y) * (y + 0.6 * (r - b) - 0.66)
                printf "%.5f %.5f %.5f\n", curve(r) + warm, curve(g) - 0.1 * warm, curve(b) - 0.8 * warm
            }
        }' >"$1"
}
