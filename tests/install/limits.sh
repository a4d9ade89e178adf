#!/usr/bin/env bash
# limits.sh GOBO: gives it an input just past each limit, with 1 GB of address space. It fails unless each is refused
# with the limit's name, and prints how long that took.
set -euo pipefail
gobo=$(realpath -- "$1")
work=$(mktemp -d)
trap 'rm -rf -- "$work"' EXIT
cd "$work"

repeat() { awk -v count="$1" -v text="$2" 'BEGIN { for (i = 0; i < count; i++) printf text, i }'; }
ffmpeg -v error -f lavfi -i color=s=16386x16 -frames:v 1 wide.png
ffmpeg -v error -f lavfi -i color=white:s=4000x2502,format=gray,lut=255 -frames:v 1 white.png
printf 'YUV4MPEG2 W16000 H9000 F30:1 C420jpeg\nFRAME\n' >huge.y4m
{ printf '/*{"PASSES": [' && repeat 64 '{},' && echo '{}]}*/ void main() {}'; } >passes.fs
{ echo '/*{}*/ void main() {}' && repeat 131072 '//%6d\n'; } >long.fs
{ echo 'version = 1' && repeat 65 '[[effect]]\nname = "sobel"\n'; } >many.toml
{ echo 'version = 1' && repeat 131072 '#%6d\n'; } >long.toml
{ echo 'GIMP Palette' && repeat 131072 '#%6d\n'; } >long.gpl
repeat 4097 '%06x\n' >many.hex
{ printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\n' && repeat 5000001 'f 1/1 2/2 3/3\n'; } >many.obj
{ head -6 many.obj && echo 'v 1 1 0' && repeat 2500001 'f 1/1 2/2 4/1 3/3\n'; } >quads.obj
read -ra effects <<<"$(repeat 65 '-e sobel ')"

failed=0
# refused LIMIT WHAT ARGUMENT...
refused() {
    local began=${EPOCHREALTIME/[.,]/} status=0
    (ulimit -v 1048576 && exec "$gobo" "${@:3}") >/dev/null 2>message || status=$?
    printf '%5d ms  %s\n' $(((${EPOCHREALTIME/[.,]/} - began) / 1000)) "$2"
    if [[ $status != [12] ]] || ! tr -d , <message | grep -qE "(limit of|from 0 to) $1"; then
        echo "    gave $status: $(cat message)"
        failed=1
    fi
}

refused 16384 'a side, by --size' run demo --size 16385x16 -o null
refused 16384 'a side, in a picture' run wide.png -o null
refused 135 'megapixels, by --size' run demo --size 16000x9000 -o null
refused 135 'megapixels, in a video' run huge.y4m -o null
refused 64 'effects, as arguments' run demo "${effects[@]}" -o null
refused 64 'effects, in a preset' run demo --preset many.toml -o null
refused 64 'passes' run demo -e passes.fs -o null
refused '1 MiB' 'a shader' run demo -e long.fs -o null
refused '1 MiB' 'a preset' run demo --preset long.toml -o null
refused '1 MiB' 'a text palette' run demo -e dither palette=long.gpl -o null
refused 4096 'colours' run demo -e dither palette=many.hex -o null
refused '5 million' 'triangles' run -e skin mesh=many.obj -o null
refused '5 million' 'triangles, as quads' run -e skin mesh=quads.obj -o null
refused 10000000 'points, by --count' scatter --size 8000x8000 --count 10000001
refused '10 million' 'points, from a map' scatter white.png
exit $failed
