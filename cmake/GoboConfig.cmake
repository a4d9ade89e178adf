# find_package(Gobo [COMPONENTS gobo halftone engine]) gives Gobo::gobo, which is the C API's shared library, and
# Gobo::halftone and Gobo::engine. With no components, it gives all that are installed. gobo alone needs no other
# package, and halftone only Highway.
include(CMakeFindDependencyMacro)

if(EXISTS ${CMAKE_CURRENT_LIST_DIR}/gobo.cmake)
    include(${CMAKE_CURRENT_LIST_DIR}/gobo.cmake)
    set(Gobo_gobo_FOUND TRUE)
endif()

if(NOT Gobo_FIND_COMPONENTS STREQUAL "gobo")
    find_dependency(hwy)
    include(${CMAKE_CURRENT_LIST_DIR}/halftone.cmake)
    set(Gobo_halftone_FOUND TRUE)
endif()

if(EXISTS ${CMAKE_CURRENT_LIST_DIR}/engine.cmake AND (NOT Gobo_FIND_COMPONENTS OR "engine" IN_LIST Gobo_FIND_COMPONENTS))
    find_dependency(Threads)
    find_dependency(fmt)
    find_dependency(Freetype)
    find_dependency(PNG)
    find_dependency(PkgConfig)
    pkg_check_modules(utf8proc QUIET IMPORTED_TARGET libutf8proc)
    pkg_check_modules(muparser QUIET IMPORTED_TARGET muparser)
    pkg_check_modules(mesh_readers QUIET IMPORTED_TARGET tinygltf tinyobjloader)
    pkg_check_modules(metadata_readers QUIET IMPORTED_TARGET lcms2 libexif libjpeg)
    pkg_check_modules(turbojpeg QUIET IMPORTED_TARGET libturbojpeg)
    pkg_check_modules(toml QUIET IMPORTED_TARGET tomlplusplus)
    if(utf8proc_FOUND AND muparser_FOUND AND mesh_readers_FOUND AND metadata_readers_FOUND AND turbojpeg_FOUND
       AND toml_FOUND)
        include(${CMAKE_CURRENT_LIST_DIR}/engine.cmake)
        set(Gobo_engine_FOUND TRUE)
    endif()
endif()

foreach(gobo_component IN LISTS Gobo_FIND_COMPONENTS)
    if(Gobo_FIND_REQUIRED_${gobo_component} AND NOT Gobo_${gobo_component}_FOUND)
        set(Gobo_FOUND FALSE)
        set(Gobo_NOT_FOUND_MESSAGE "Gobo's component '${gobo_component}' is missing. It has gobo, halftone, and engine, \
for which pkg-config must find lcms2, libexif, libjpeg, libturbojpeg, libutf8proc, muparser, tinygltf, \
tinyobjloader and tomlplusplus.")
    endif()
endforeach()
