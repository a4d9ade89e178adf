# shellcheck shell=bash
# Builds the libraries for Windows. Source it after common.sh.

system=windows
triplet=x86_64-w64-mingw32
cc=$triplet-gcc-posix
cxx=$triplet-g++-posix
cflags='-O2 -Wa,-muse-unaligned-vector-move'
toolchain=${root:?}/cmake/mingw.cmake
vpx_target=x86_64-win64-gcc
socket_libraries='-lws2_32 -liphlpapi'
midi_api=__WINDOWS_MM__
midi_libraries=-lwinmm
# The program `ffmpeg`, and its DirectShow input, are for the tests.
ffmpeg_system=(--target-os=mingw32 --extra-ldflags=-static --enable-{w32threads,schannel,indev=dshow})
# shellcheck source=scripts/libraries.sh
source "$root/scripts/libraries.sh"
export GOBO_WINDOWS_PREFIX=$library_prefix

# Tests cost more to optimise than to run.
recipe_googletest() { source=/usr/src/googletest with_cmake -DCMAKE_CXX_FLAGS_RELEASE=-O0; }
recipe_rapidcheck() { with_cmake -DCMAKE_CXX_FLAGS_RELEASE=-O0 -DCMAKE_UNITY_BUILD=ON -DRC_INSTALL_ALL_EXTRAS=ON; }

# To link the OBS plug-in against: the names of libobs's functions, which are the same on every system.
recipe_libobs() {
    {
        echo EXPORTS
        nm -D --defined-only "/usr/lib/$(gcc -print-multiarch)/libobs.so" | awk '$2 == "T" { print $3 }'
    } >"$prefix/lib/obs.def"
    "$triplet-dlltool" -d "$prefix/lib/obs.def" -D obs.dll -l "$prefix/lib/libobs.a"
}

build_windows_libraries() {
    unpack_sources "$library_sources" "${shared_sources[@]}" glfw3 rapidcheck/trixie
    build_shared_sources
    build_library libobs
} >&2 </dev/null

build_windows_tests() {
    build_windows_libraries
    build_library googletest
    build_library rapidcheck
    build windows -DGOBO_TESTS=ON all
} >&2 </dev/null
