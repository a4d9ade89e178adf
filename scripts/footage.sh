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
