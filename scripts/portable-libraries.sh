# shellcheck shell=bash disable=SC2031  # build_library sets the variables of each recipe.
# Builds the libraries for the tarball, with a compiler from conda-forge that has an old glibc. Source it after common.sh.

system=portable
triplet=x86_64-conda-linux-gnu
cc=$triplet-gcc
cxx=$triplet-g++
cflags='-O2 -fPIC'
toolchain=${root:?}/cmake/portable.cmake
vpx_target=x86_64-linux-gcc
socket_libraries=-lm
midi_api=__LINUX_ALSA__
midi_libraries=-lasound
# shellcheck disable=SC2054  # Braces hold those commas.
ffmpeg_system=(
    --target-os=linux --enable-{pic,pthreads,version3,mbedtls} --disable-programs --extra-libs=-lm
    "--extra-cflags=-I$GOBO_CACHE/$system/prefix/include" "--extra-ldflags=-L$GOBO_CACHE/$system/prefix/lib"
)
# shellcheck source=scripts/libraries.sh
source "$root/scripts/libraries.sh"
export GOBO_PORTABLE_PREFIX=$library_prefix GOBO_PORTABLE_COMPILER=$library_cache/compiler
PATH=$PATH:$GOBO_PORTABLE_COMPILER/bin

# The program loads these from its host, when it first needs them: see host_library.hpp.
host_libraries=(pipewire-0.3 pulse asound {gio,gobject,glib}-2.0 fontconfig X11 xcb{,-randr,-shm,-xfixes})

recipe_host() {
    local name folder
    folder=/usr/lib/$(gcc -print-multiarch)
    cp -rL /usr/include/{EGL,GL,KHR,X11,xcb,xkbcommon,wayland-*.h,fontconfig,pulse,alsa} /usr/include/{pipewire-0.3,spa-0.2}/* \
        /usr/include/{glib,gio-unix}-2.0/* "$folder/glib-2.0/include/glibconfig.h" "$prefix/include/"
    # Libraries ask for these by name, and would get the shared ones.
    for name in stdc++ atomic; do cp "$("$CXX" -print-file-name="lib$name.a")" "$prefix/lib/"; done
    # To link against: their functions' names, and nothing that they need themselves.
    for name in "${host_libraries[@]}"; do
        rm -f "$prefix/lib/lib$name.so"
        nm -D --defined-only "$folder/lib$name.so" |
            awk '{ sub(/@.*/, "", $3) } $2 == "T" && $3 !~ /^_/ && !seen[$3]++ { print "void " $3 "(void) {}" }' |
            "$CC" -shared -fPIC -w -x c - -Wl,-soname,"lib$name.so" -o "$prefix/lib/lib$name.so"
    done
    for name in fontconfig xcb{,-randr,-shm,-xfixes}; do describe "$name" '' "-l$name"; done
    describe libpulse '' -lpulse
    describe libpipewire-0.3 '' -lpipewire-0.3
    describe gio-unix-2.0 '' '-lgio-2.0 -lgobject-2.0 -lglib-2.0'
    # GLFW loads these itself.
    for name in wayland-{client,cursor,egl} xkbcommon; do describe "$name" '' ''; done
}

recipe_zlib() {
    "$source/configure" --prefix="$prefix" --static
    make install
}

recipe_mbedtls() { with_cmake -DENABLE_{PROGRAMS,TESTING}=OFF -DMBEDTLS_FATAL_WARNINGS=OFF; }

build_portable_libraries() {
    conda_install "$GOBO_PORTABLE_COMPILER" gxx_impl_linux-64=13 sysroot_linux-64=2.28
    # GLFW speaks both X11 and Wayland from 3.4.
    unpack_sources "$library_sources" "${shared_sources[@]}" glfw3/trixie mbedtls zlib/trixie
    build_library host "${host_libraries[@]}"
    build_library zlib
    build_library mbedtls
    build_shared_sources
} >&2 </dev/null
