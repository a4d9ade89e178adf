# shellcheck shell=bash
# Set-up that the scripts share. It prints to standard error alone and reads no input, so that
# scripts/run can stand in a pipe.

root=$(CDPATH='' cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)
export GOBO_CACHE=${GOBO_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/gobo}
# So that another checkout of the same sources finds these compiles.
export CCACHE_BASEDIR=$root CCACHE_NOHASHDIR=1

# shellcheck disable=SC2034  # Each script names the lists that it needs.
{
    engine_packages=(
        g++ cmake ninja-build ccache pkg-config python3-glad python3-flatbuffers
        libfmt-dev libhwy-dev libutf8proc-dev libfreetype-dev libtomlplusplus-dev libmuparser-dev nlohmann-json3-dev
        libglm-dev libtinygltf-dev libtinyobjloader-dev libexif-dev libjpeg-dev liblcms2-dev libpng-dev libturbojpeg0-dev
        libkissfft-dev libegl-dev libegl1 libegl-mesa0 libgl1-mesa-dri fonts-dejavu-core
    )
    # It fetches the model that finds people. Any npm will do.
    command -v npm >/dev/null || engine_packages+=(npm)
    program_packages=(
        "${engine_packages[@]}" libcli11-dev libfontconfig-dev fonts-unifont
        libavcodec-dev libavfilter-dev libavformat-dev libavutil-dev libswresample-dev libswscale-dev libzimg-dev
        libavif-dev libheif-dev libtiff-dev libwebp-dev
        libpipewire-0.3-dev libglib2.0-dev libglfw3-dev liblo-dev libx11-dev libxcb-{randr0,shm0,xfixes0}-dev
        libasound2-dev libpulse-dev librtmidi-dev libimgui-dev fonts-inter fonts-fork-awesome libobs-dev frei0r-plugins-dev
    )
    test_library_packages=(libgtest-dev libgmock-dev librapidcheck-dev)
    pipewire_packages=(pipewire wireplumber dbus gstreamer1.0-{tools,pipewire,plugins-base,plugins-good} liblo-tools
        pipewire-{pulse,jack} pulseaudio-utils)
    quick_test_packages=(
        "${program_packages[@]}" "${test_library_packages[@]}"
        ffmpeg libvterm-dev liblo-tools libgstrtspserver-1.0-dev glslang-tools
        python3-pil libavif-bin libheif-examples libtiff-tools librsvg2-bin colord-data libgs-common
    )
    # After Debian 12, libheif's codecs are packages of their own, and Ubuntu's libheif brings neither.
    if ! grep -qs bookworm /etc/os-release; then
        program_packages+=(libheif-plugin-libde265)
        quick_test_packages+=(libheif-plugin-{libde265,x265})
    fi
    test_packages=(
        "${quick_test_packages[@]}" "${pipewire_packages[@]}"
        xdg-desktop-portal python3-gi xvfb xauth xdotool x11-apps x11-xserver-utils openbox libgl1 libglx-mesa0
        parallel rsync openssh-{client,server} bash-completion zsh bsdutils man-db desktop-file-utils
        melt python3-numpy tiled qemu-system-x86 busybox-static cpio make gcc-12 libelf-dev v4l-utils
    )
    web_packages=("${engine_packages[@]}" dpkg-dev)
    static_packages=("${program_packages[@]}" dpkg-dev make meson nasm autoconf automake libtool zip)
    windows_packages=("${static_packages[@]}" g++-mingw-w64-x86-64-posix g++-mingw-w64-i686-win32 libz-mingw-w64-dev)
    portable_packages=("${static_packages[@]}" patchelf xz-utils
        lib{wayland,xkbcommon,xcursor,xi,xinerama,xrandr}-dev)
    wine_packages=("${windows_packages[@]}" "${test_packages[@]}" wine wine64 unzip)
    sanitizer_packages=(clang-19 libclang-rt-19-dev llvm-19)
    format_packages=(git clang-format-19 shellcheck flake8 mypy python3-numpy)
    tidy_packages=(clang-tidy-22)
    browser_packages=(chromium ffmpeg unzip xfonts-base)
    bench_packages=("${test_packages[@]}" libbenchmark-dev libcaca-dev python3-pil chafa time frei0r-plugins)
}

die() {
    echo "$0: $*" >&2
    exit 1
}

# missing PACKAGE...: prints those that are not installed.
missing() {
    local installed package
    installed=$(dpkg-query -W -f '${db:Status-Status} ${Package}\n')
    for package; do grep -qxF "installed $package" <<<"$installed" || echo "$package"; done
}

# need PACKAGE...: by Debian's names.
need() {
    if ! command -v apt-get >/dev/null; then
        [ -e "$root/build/release/bin/gobo" ] ||
            echo "There is no apt here. docs/install.md lists what to install, under \"Without apt\"."
        return 0
    fi
    local wanted sudo=()
    mapfile -t wanted < <(missing "$@")
    [ ${#wanted[@]} -gt 0 ] || return 0
    if [ "$(id -u)" -ne 0 ]; then
        command -v sudo >/dev/null || die "as root, run: apt-get install ${wanted[*]}"
        sudo=(sudo)
    fi
    echo "Installing ${wanted[*]}"
    "${sudo[@]}" apt-get update -qq
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${wanted[@]}"
} >&2 </dev/null

# conda_install FOLDER PACKAGE...: from conda-forge, with whichever of its installers is here.
conda_install() {
    local folder=$1 installer
    shift
    [ "$(cat "$folder/installed" 2>/dev/null)" != "$*" ] || return 0
    installer=$(type -P micromamba mamba conda | sed -n 1p) || true
    [ -n "$installer" ] || die "$* must come from conda-forge, with micromamba, mamba or conda. micromamba is one file" \
        "to put on your PATH: https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html"
    echo "Installing $*"
    "$installer" create -q -y -p "$folder" --override-channels -c conda-forge "$@"
    echo "$*" >"$folder/installed"
} >&2 </dev/null

# The peer that the person model is held to. Its test skips without this.
use_onnx_runtime() {
    conda_install "$GOBO_CACHE/onnxruntime" 'onnxruntime=*=*cpu' onnx python-flatbuffers
    export GOBO_ONNX_PYTHON=$GOBO_CACHE/onnxruntime/bin/python
}

# build PRESET [-DOPTION=VALUE]... TARGET...: GOBO_WERROR=ON makes warnings errors.
build() (
    local folder=$root/build/$1 options=(--preset "$1" --log-level=WARNING)
    shift
    while [[ $1 == -D* ]]; do
        options+=("$1")
        shift
    done
    options+=("-DCMAKE_COMPILE_WARNING_AS_ERROR=${GOBO_WERROR:-OFF}")
    if command -v ccache >/dev/null; then options+=(-DCMAKE_CXX_COMPILER_LAUNCHER=ccache); fi

    # Two of these scripts may be joined by a pipe.
    mkdir -p "$folder"
    exec 9>"$folder/.lock"
    flock 9
    cd "$root" || exit
    # Scripts share a folder, and CMake keeps what each has set. So it runs only for an option that it lacks.
    local option stale=false
    [ "$(cat "$folder/.presets" 2>/dev/null)" = "$(cksum <CMakePresets.json)" ] || stale=true
    for option in "${options[@]}"; do
        [[ $option != -D* ]] || sed -E 's/^([^:=]*):[A-Z]+=/-D\1=/' "$folder/CMakeCache.txt" 2>/dev/null |
            grep -xF -- "$option" >/dev/null || stale=true
    done
    if $stale; then
        rm -f "$folder/.presets"
        cmake "${options[@]}" >/dev/null
        cksum <CMakePresets.json >"$folder/.presets"
    fi
    if [[ $(ninja -C "$folder" -n "$@") != *"no work to do"* ]]; then ninja -C "$folder" -j "$(nproc)" "$@"; fi
) >&2 </dev/null

# unpack_sources FOLDER PACKAGE[/RELEASE]...: leaves Debian's source of each in FOLDER/PACKAGE, and lists their versions
# in FOLDER/versions. It has package lists of its own, so that the machine's stay as they are.
unpack_sources() (
    local folder=$1 package work
    shift
    [ "$(cat "$folder/unpacked" 2>/dev/null)" != "$*" ] || return 0
    echo "Fetching the sources of $*"
    work=$(mktemp -d)
    trap 'rm -rf -- "$work"' EXIT
    cd "$work" || exit
    mkdir -p lists/partial none
    local own wanted=() uri
    own=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    # shellcheck disable=SC2016  # These are apt's variables.
    apt-get indextargets --format '$(REPO_URI) $(RELEASE) main' 'Origin: Debian' 'Component: main' >releases
    uri=$(awk -v own="$own" '$2 == own { print $1; exit }' releases)
    local apt=(apt-get -qq -o "Dir::Etc::sourcelist=$work/sources.list" -o "Dir::Etc::sourceparts=$work/none"
        -o "Dir::State::lists=$work/lists" -o "Dir::Cache=$work" -o "APT::Sandbox::User=$(id -un)")
    fetch() {
        sort -u releases | sed 's|^|deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] |' >sources.list
        "${apt[@]}" update
        "${apt[@]}" source --only-source "$@" >/dev/null
    }
    # These come first, or apt would take a newer release's.
    for package; do [[ $package == */* ]] || wanted+=("$package"); done
    fetch "${wanted[@]}"
    wanted=()
    for package; do
        [[ $package == */* ]] || continue
        wanted+=("$package")
        echo "$uri ${package#*/} main" >>releases
    done
    [ ${#wanted[@]} -eq 0 ] || fetch "${wanted[@]}"

    rm -rf -- "$folder"
    mkdir -p "$folder"
    for package in "${@%/*}"; do
        mv "$package"-*/ "$folder/$package"
        echo "$package $(dpkg-parsechangelog -l "$folder/$package/debian/changelog" -S Version)" >>"$folder/versions"
    done
    echo "$*" >"$folder/unpacked"
) >&2 </dev/null
