# Which platform files and folders are built: NAME_${GOBO_SYSTEM}.cpp, and NAME_${GOBO_DESKTOP}.cpp.
if(WIN32)
    set(GOBO_SYSTEM windows)
    set(GOBO_DESKTOP windows)
    set(GOBO_SYSTEM_FOLDER windows/win32)
    set(GOBO_DEVICE_FOLDERS windows/gdi windows/camera_dll windows/dshow windows/spout)
    set(GOBO_WINDOWS_MACROS NOMINMAX UNICODE _UNICODE _WIN32_WINNT=0x0A00 _FILE_OFFSET_BITS=64)
    add_compile_definitions(${GOBO_WINDOWS_MACROS})
    enable_language(RC)
    # All is linked statically, and CMake does not know that FreeType needs zlib.
    set(CMAKE_FIND_LIBRARY_SUFFIXES .a)
    string(PREPEND CMAKE_CXX_STANDARD_LIBRARIES "-lz ")
else()
    set(GOBO_SYSTEM posix)
    set(GOBO_DESKTOP x11)
    set(GOBO_SYSTEM_FOLDER linux/posix)
    set(GOBO_DEVICE_FOLDERS linux/x11 linux/v4l2 linux/portal linux/pipewire)
endif()

# NEON alone, which every 64-bit Arm has. The kernels keep vectors in arrays, which SVE's types do not allow. The
# second macro keeps Highway 1.0 from asking for the crypto extension, which a Raspberry Pi 4 lacks.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
    add_compile_definitions(HWY_COMPILE_ONLY_STATIC TOOLCHAIN_MISS_SYS_AUXV_H)
endif()
