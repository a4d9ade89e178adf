# The Debian packages, gobo and libgobo-dev.
set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The Gobo project")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_PROGRAM_PACKAGE_NAME gobo)
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SECTION video)
set(CPACK_DEBIAN_PROGRAM_DESCRIPTION
    "Runs a camera, screen, stream or file through ASCII, dithering, ISF shaders
and other looks, into a virtual camera, stream, window, terminal or file.
It includes a filter for OBS and a frei0r plug-in.")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SHLIBDEPS ON)
# These are opened at run time, where dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PROGRAM_PACKAGE_DEPENDS "libegl1, libgl1, libgl1-mesa-dri")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_RECOMMENDS "fonts-dejavu-core, fonts-unifont, zenity | kdialog")
set(CPACK_DEBIAN_PROGRAM_PACKAGE_SUGGESTS "v4l2loopback-dkms, pipewire, pipewire-pulse, obs-studio, ffmpeg, parallel, rsync")

set(CPACK_DEBIAN_LIBRARY_PACKAGE_NAME libgobo-dev)
set(CPACK_DEBIAN_LIBRARY_PACKAGE_SECTION libdevel)
set(CPACK_DEBIAN_LIBRARY_DESCRIPTION "libgobo, with its C API, and the static C++ libraries, with headers and a CMake package.")
set(CPACK_DEBIAN_LIBRARY_PACKAGE_DEPENDS "libhwy-dev, libfmt-dev, libfreetype-dev, libmuparser-dev, libtinygltf-dev, \
libtinyobjloader-dev, libtomlplusplus-dev, libutf8proc-dev, libexif-dev, libjpeg-dev, liblcms2-dev, libpng-dev, \
libturbojpeg0-dev, pkg-config")
include(CPack)
