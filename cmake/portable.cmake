# The toolchain for the tarball. scripts/portable-libraries.sh makes both folders.
set(CMAKE_SYSTEM_NAME Linux)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER $ENV{GOBO_PORTABLE_COMPILER}/bin/x86_64-conda-linux-gnu-gcc)
set(CMAKE_CXX_COMPILER $ENV{GOBO_PORTABLE_COMPILER}/bin/x86_64-conda-linux-gnu-g++)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# The host's libraries must not bind to those inside the program, and are themselves bound at each first call.
foreach(kind IN ITEMS EXE MODULE SHARED)
    set(CMAKE_${kind}_LINKER_FLAGS_INIT
        "-pthread -static-libstdc++ -static-libgcc -Wl,--exclude-libs,ALL,-z,lazy,--gc-sections")
endforeach()
set(CMAKE_CXX_STANDARD_LIBRARIES_INIT "-L$ENV{GOBO_PORTABLE_PREFIX}/lib -lz -ldl -lrt")

set(CMAKE_FIND_ROOT_PATH $ENV{GOBO_PORTABLE_PREFIX} $ENV{GOBO_PORTABLE_COMPILER}/x86_64-conda-linux-gnu/sysroot)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(ENV{PKG_CONFIG_LIBDIR} $ENV{GOBO_PORTABLE_PREFIX}/lib/pkgconfig)
set(PKG_CONFIG_ARGN --static)
