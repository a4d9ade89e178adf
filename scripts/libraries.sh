# shellcheck shell=bash
# Builds static libraries from Debian's sources, into GOBO_CACHE. windows-libraries.sh and portable-libraries.sh
# source it, each after saying what they are for.

: "${root:?}" "${system:?}" "${triplet:?}" "${cc:?}" "${cxx:?}" "${cflags:?}" "${toolchain:?}"
: "${vpx_target:?}" "${socket_libraries?}" "${ffmpeg_system:?}" "${midi_api:?}" "${midi_libraries:?}"
library_cache=$GOBO_CACHE/$system
library_sources=$library_cache/sources
library_prefix=$library_cache/prefix

# FFmpeg's parts. Each one more is time in every build from nothing, and code that reads strangers' files.
ffmpeg_parts=(
    --enable-decoder={h264,hevc,vp8,vp9,libvpx_vp8,libvpx_vp9,libdav1d,prores,mjpeg,mpeg1video,mpeg2video,mpeg4}
    --enable-decoder={dnxhd,hap,qtrle,ffv1,huffyuv,utvideo,rawvideo,v210}
    --enable-decoder={png,apng,gif,webp,bmp,targa,exr,ppm,pgm,pbm,pam,psd,qoi,dds,dpx,pcx,sgi,jpeg2000}
    --enable-decoder={aac,aac_latm,opus,vorbis,mp2float,mp3float,flac,alac,ac3,eac3}
    --enable-decoder=pcm_{u8,s16le,s16be,s24le,s24be,s32le,f32le,alaw,mulaw}
    --enable-encoder={libx264,libvpx_vp9,libvpx_vp8,prores_ks,ffv1,png,apng,mjpeg,gif,rawvideo,wrapped_avframe,aac,libopus}
    --enable-parser={h264,hevc,vp8,vp9,av1,mjpeg,mpegvideo,mpeg4video,png,gif,webp,bmp,pnm,dnxhd}
    --enable-parser={aac,aac_latm,opus,vorbis,mpegaudio,flac,ac3}
    --enable-demuxer={mov,matroska,avi,flv,live_flv,mpegts,mpegps,hls,rtsp,h264,hevc,mjpeg,mpjpeg,ivf,yuv4mpegpipe}
    --enable-demuxer={gif,apng,image2,mp3,wav,aac,flac,ogg}
    --enable-demuxer=image_{png,jpeg,webp,bmp,exr,gif,ppm,pgm,pbm,pam,psd,qoi,dds,dpx,pcx,sgi,j2k}_pipe
    --enable-muxer={mp4,mov,matroska,webm,flv,mpegts,rtsp,gif,apng,yuv4mpegpipe,rawvideo}
    --enable-bsf={extract_extradata,h264_mp4toannexb,hevc_mp4toannexb,aac_adtstoasc,vp9_superframe}
    --enable-protocol={file,pipe,http,https,tls,tcp,udp,rtp,rtmp,rtmps,crypto}
    --enable-filter={scale,zscale,tonemap,format,bwdif,transpose,hflip,vflip,setparams}
)

recipe_x264() {
    "$source/configure" --prefix="$prefix" --host="$triplet" --cross-prefix="$triplet-" --enable-{static,pic} --disable-cli \
        --bit-depth=8 --disable-opencl --disable-interlaced
    make install
}

recipe_libvpx() {
    CROSS=$triplet- "$source/configure" --prefix="$prefix" --target="$vpx_target" --enable-pic --enable-realtime-only \
        --enable-vp9-highbitdepth --disable-{examples,tools,docs,unit-tests,webm-io,libyuv,avx512} \
        --extra-cflags="$CFLAGS" --disable-optimizations
    make install
}

recipe_opus() {
    "$source/configure" --prefix="$prefix" --host="$triplet" --disable-{shared,doc,extra-programs,stack-protector} \
        --disable-{maintainer-mode,dependency-tracking,hardening} CFLAGS="$CFLAGS -D_FORTIFY_SOURCE=0"
    sed -i 's/-D_FORTIFY_SOURCE=2//' Makefile
    make install
}

recipe_zimg() {
    cp -r "$source/." .
    autoreconf -i
    ./configure --prefix="$prefix" --host="$triplet" --disable-{shared,dependency-tracking} \
        ax_cv_check_cxxflags___mavx512f__mavx512cd__mavx512vl__mavx512bw__mavx512dq=no
    make install
}

# shellcheck disable=SC2191  # They are options, and no indices.
recipe_dav1d() {
    local options=(--prefix="$prefix" --libdir=lib --default-library=static -Doptimization=2 -Denable_{tools,tests}=false)
    local cross=$source/package/crossfiles/$triplet.meson
    if [ -e "$cross" ]; then
        CC=gcc CXX=g++ CFLAGS='' meson setup . "$source" "${options[@]}" --cross-file "$cross"
    else
        meson setup . "$source" "${options[@]}"
    fi
    ninja install
}

recipe_ffmpeg() {
    "$source/configure" --prefix="$prefix" --arch=x86_64 --cross-prefix="$triplet-" --cc="$CC" \
        --pkg-config=pkg-config --pkg-config-flags=--static --optflags=-O2 \
        --disable-{everything,autodetect,doc,debug,postproc,ffprobe,ffplay,avx512,avx512icl} \
        --enable-{gpl,zlib,libx264,libvpx,libopus,libzimg,libdav1d} \
        "${ffmpeg_parts[@]}" "${ffmpeg_system[@]}"
    make install
}

with_cmake() {
    cmake -G Ninja -S "$source" -B . --toolchain "$toolchain" -DCMAKE_INSTALL_PREFIX="$prefix" \
        -DCMAKE_INSTALL_LIBDIR=lib -DCMAKE_BUILD_TYPE=Release \
        -DCMAKE_C{,XX}_FLAGS_RELEASE='-O2 -DNDEBUG' -DBUILD_{SHARED_LIBS,TESTING}=OFF "$@"
    ninja install
}
recipe_fmtlib() { with_cmake -DFMT_{DOC,TEST}=OFF; }
recipe_freetype() { with_cmake -DFT_DISABLE_{BZIP2,PNG,HARFBUZZ,BROTLI}=ON; }
recipe_glfw3() { with_cmake -DGLFW_BUILD_{DOCS,EXAMPLES,TESTS}=OFF; }
recipe_highway() { with_cmake -DHWY_ENABLE_{CONTRIB,EXAMPLES,TESTS}=OFF; }
recipe_libpng1.6() { with_cmake -DPNG_{SHARED,EXECUTABLES,TESTS}=OFF; }
recipe_utf8proc() { with_cmake && sed -i '/^Cflags/s/$/ -DUTF8PROC_STATIC/' "$prefix/lib/pkgconfig/libutf8proc.pc"; }

recipe_liblo() {
    source=$source/cmake with_cmake -DWITH_{TOOLS,TESTS,EXAMPLES,CPP_TESTS}=OFF -DWITH_STATIC=ON -DTHREADING=OFF
    rm -f "$prefix"/{lib/liblo.{dll.a,so*},bin/liblo.dll}
    describe liblo '' "-llo $socket_libraries"
}

# describe NAME CFLAGS LIBS: for pkg-config, with a version that meets any demand.
describe() {
    printf 'Name: %s\nDescription: %s\nVersion: 99\nCflags: -I%s %s\nLibs: -L%s %s\n' \
        "$1" "$1" "$prefix/include" "$2" "$prefix/lib" "$3" >"$prefix/lib/pkgconfig/$1.pc"
}

# archive NAME CFLAGS: makes a library of the C++ on standard input.
archive() {
    # shellcheck disable=SC2086  # They are lists of words.
    $CXX $CXXFLAGS -std=c++20 -w -I"$prefix/include" $2 -x c++ -c - -o "$1.o"
    "$triplet-ar" rcs "$prefix/lib/lib$1.a" "$1.o"
    describe "$1" "$2" "-l$1"
}

recipe_muparser() {
    cp "$source"/include/*.h "$prefix/include/"
    printf "#include \"$source/src/muParser%s.cpp\"\n" '' Base Bytecode Callback Error TokenReader |
        archive muparser '-DMUPARSER_STATIC -U_UNICODE'
}

recipe_rtmidi() {
    cp "$source/RtMidi.h" "$prefix/include/"
    echo "#include \"$source/RtMidi.cpp\"" | archive rtmidi "-D$midi_api"
    describe rtmidi '' "-lrtmidi $midi_libraries"
}

recipe_kissfft() { cp /usr/include/kissfft/kissfft.hh "$prefix/include/"; }

recipe_plugin_headers() { cp -rL /usr/include/{frei0r.h,obs,simde} "$prefix/include/"; }

recipe_imgui() {
    mkdir -p "$prefix/include/imgui/backends"
    cp -L "$source"/*.h "$source"/misc/{cpp,freetype}/*.h "$prefix/include/imgui/"
    cp "$source"/backends/imgui_impl_{glfw,opengl3}*.h "$prefix/include/imgui/backends/"
    printf "#include \"$source/%s.cpp\"\n" imgui{,_draw,_tables,_widgets} misc/{cpp/imgui_stdlib,freetype/imgui_freetype} \
        backends/imgui_impl_{opengl3,glfw} |
        CXXFLAGS="$CXXFLAGS -I$source -I$prefix/include/freetype2" archive imgui "-I$prefix/include/imgui"
}

# These are whole in Debian's -dev packages. /usr/include itself would bring this machine's C library along.
recipe_headers() {
    cp -rL /usr/include/{CLI,glm,nlohmann,tiny_gltf.h,tiny_obj_loader.h,toml++} "$prefix/include/"
    local name
    for name in CLI11 glm nlohmann_json; do
        mkdir -p "$prefix/lib/cmake/$name"
        echo "add_library($name::$name INTERFACE IMPORTED)
            target_include_directories($name::$name INTERFACE $prefix/include)" >"$prefix/lib/cmake/$name/${name}Config.cmake"
    done
    printf '#define TOML_IMPLEMENTATION\n#include <toml++/toml.h>\n' | archive tomlplusplus -DTOML_HEADER_ONLY=0
    printf '#define TINYOBJLOADER_IMPLEMENTATION\n#include <tiny_obj_loader.h>\n' | archive tinyobjloader ''
    printf '#include <%s>\n#define TINYGLTF_IMPLEMENTATION\n' nlohmann/json.hpp tiny_gltf.h |
        archive tinygltf '-DTINYGLTF_NO_STB_IMAGE -DTINYGLTF_NO_STB_IMAGE_WRITE'
}

recipe_libjpeg-turbo() {
    cmake -G Ninja -S "$source" -B . --toolchain "$toolchain" -DENABLE_SHARED=OFF -DREQUIRE_SIMD=ON \
        -DCMAKE_POSITION_INDEPENDENT_CODE=ON -DCMAKE_C_FLAGS_RELEASE=-O2 -DCMAKE_INSTALL_PREFIX="$prefix"
    ninja turbojpeg-static
    # It holds all of libjpeg too.
    cp libturbojpeg.a "$prefix/lib/"
    cp jconfig.h "$source"/{jerror,jmorecfg,jpeglib,turbojpeg}.h "$prefix/include/"
    describe libturbojpeg '' -lturbojpeg
    describe libjpeg '' -lturbojpeg
}

recipe_lcms2() {
    cp "$source/include/lcms2.h" "$prefix/include/"
    "$CC" -O2 -w -I"$source/include" -c "$source"/src/*.c
    "$triplet-ar" rcs "$prefix/lib/liblcms2.a" ./*.o
    describe lcms2 '' -llcms2
}

recipe_libwebp() {
    with_cmake -DWEBP_BUILD_{ANIM_UTILS,CWEBP,DWEBP,GIF2WEBP,IMG2WEBP,VWEBP,WEBPINFO,WEBPMUX,EXTRAS}=OFF
    describe libwebp '' '-lwebp -lsharpyuv'
}

recipe_tiff() {
    with_cmake -Dtiff-{tools,tests,contrib,docs}=OFF -D{cxx,jbig,lerc,libdeflate,lzma,webp,zstd,jpeg12}=OFF \
        -DJPEG_LIBRARY="$prefix/lib/libturbojpeg.a"
    describe libtiff-4 '' '-ltiff -lturbojpeg -lz'
}

recipe_libavif() {
    with_cmake -DAVIF_CODEC_DAV1D=SYSTEM -DAVIF_LIBYUV=OFF
    describe libavif '' '-lavif -ldav1d'
}

recipe_libde265() {
    with_cmake -DENABLE_{SDL,DECODER,ENCODER}=OFF -DCMAKE_CXX_FLAGS="$CXXFLAGS -DLIBDE265_STATIC_BUILD"
    describe libde265 -DLIBDE265_STATIC_BUILD -lde265
}

recipe_libheif() {
    with_cmake -DWITH_{EXAMPLES,GDK_PIXBUF,X265,AOM_DECODER,AOM_ENCODER,OpenH264_DECODER,LIBSHARPYUV}=OFF \
        -DENABLE_PLUGIN_LOADING=OFF -DCMAKE_DISABLE_FIND_PACKAGE_{Doxygen,TIFF,JPEG,PNG}=ON \
        -DCMAKE_CXX_FLAGS_RELEASE='-O1 -DNDEBUG' -DCMAKE_CXX_FLAGS="$CXXFLAGS -DLIBDE265_STATIC_BUILD"
    describe libheif -DLIBHEIF_STATIC_BUILD '-lheif -lde265'
}

recipe_libexif() {
    mkdir -p "$prefix/include/libexif"
    cp "$source"/libexif/*.h "$prefix/include/libexif/"
    echo '#include <stdint.h>' >"$prefix/include/libexif/_stdint.h"
    echo '#define GETTEXT_PACKAGE "libexif"' >config.h
    "$CC" -O1 -w -I. -I"$prefix/include" -I"$source" -c "$source"/libexif/{,*/}*.c
    "$triplet-ar" rcs "$prefix/lib/libexif.a" ./*.o
    describe libexif '' -lexif
}

# build_library NAME [INPUT]...: runs its recipe, unless that, its source and the inputs are as they were last time.
build_library() {
    local name=$1 source=$library_sources/$1 prefix=$library_prefix work=$library_cache/work/$1 key
    key=$({ declare -f "recipe_$name" && cat "$toolchain" && sed -n "/^$name /p" "$library_sources/versions"
        echo "${@:2}"; } | cksum)
    [ "$(cat "$prefix/built/$name" 2>/dev/null)" != "$key" ] || return 0
    echo "Building $name for the $system build"
    rm -rf -- "$work"
    mkdir -p "$work" "$prefix"/{built,include,lib/pkgconfig}
    (
        cd "$work" || exit
        MAKEFLAGS=-j$(nproc)
        export CC=$cc CXX=$cxx PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig MAKEFLAGS
        export CFLAGS=$cflags CXXFLAGS=$cflags
        "recipe_$name"
    ) >"$work.log" 2>&1 &
    # In a condition, the recipe would go on past a failure.
    wait $! || { tail -20 "$work.log" && die "$name did not build; see $work.log"; }
    echo "$key" >"$prefix/built/$name"
    # CMake remembers what pkg-config has said.
    rm -rf -- "$work" "$work.log" "$root/build/$system/CMakeCache.txt"
}

# Gobo uses Debian 13's dav1d, picture libraries, liblo and RtMidi, 14's libavif, and the libpng of 12's last point release.
# shellcheck disable=SC2034  # For those who source this.
shared_sources=(
    ffmpeg fmtlib freetype highway imgui libexif libjpeg-turbo libvpx muparser opus utf8proc x264 zimg
    libpng1.6/bookworm libavif/forky {dav1d,lcms2,libde265,libheif,liblo,libwebp,rtmidi,tiff}/trixie
)

build_shared_sources() {
    # Side by side, since a configure script keeps only one core busy.
    local name others
    for name in fmtlib freetype glfw3 highway libpng1.6 libjpeg-turbo libexif utf8proc liblo muparser imgui headers \
        lcms2 libwebp tiff libde265 libheif rtmidi kissfft plugin_headers; do
        build_library $name
    done &
    others=$!
    for name in x264 libvpx opus zimg dav1d libavif; do build_library $name; done
    build_library ffmpeg "${ffmpeg_parts[@]}" "${ffmpeg_system[@]}" "$(cat "$library_prefix"/built/{x264,libvpx,opus,zimg,dav1d})"
    wait $others
}

gobo_version() { sed -n 's/^project(Gobo VERSION \([^ ]*\).*/\1/p' "$root/CMakeLists.txt"; }

# stage_licences FOLDER README PACKAGE...: writes the licences and Gobo's source into the folder. It prints that README,
# and then the version of each library and of each of these installed packages.
stage_licences() (
    local stage=$1 licence source version package commit
    cd "$root" || exit
    mkdir -p "$stage/licences"
    cp LICENSE "$stage/licences/gobo.txt"
    cp src/vision/model-notice.txt "$stage/licences/mediapipe.txt"
    # Debian's copyright files leave the long licences to a folder of their own.
    for licence in GPL-2 GPL-3 LGPL-2.1 LGPL-3 Apache-2.0; do
        cp "/usr/share/common-licenses/$licence" "$stage/licences/$licence.txt"
    done
    zip -qr "$stage/gobo-$(gobo_version)-source.zip" CMakeLists.txt CMakePresets.json LICENSE README.md \
        apps cmake docs/*.md examples include plugins scripts src web/engine
    commit=$(git describe --always --dirty --abbrev=12 2>/dev/null || echo unknown)
    sed "s/@VERSION@/$(gobo_version)/; s/@COMMIT@/$commit/" "$2"
    {
        grep -vE '^rapidcheck ' "$library_sources/versions" | while read -r source version; do
            cp "$library_sources/$source/debian/copyright" "$stage/licences/$source.txt"
            echo "$source $version"
        done
        for package in lib{cli11,glm,kissfft,tinygltf,tinyobjloader,tomlplusplus}-dev nlohmann-json3-dev python3-glad \
            fonts-{inter,fork-awesome} libobs-dev frei0r-plugins-dev "${@:3}"; do
            source=$(dpkg-query -W -f '${source:Package}' "$package")
            cp "/usr/share/doc/$package/copyright" "$stage/licences/$source.txt"
            dpkg-query -W -f '${source:Package} ${source:Version}\n' "$package"
        done
    } | sort | sed 's/^/    /'
)
