find_package(glfw3 3.3 REQUIRED)
find_package(Freetype REQUIRED)
pkg_check_modules(imgui REQUIRED IMPORTED_TARGET imgui)

# The fonts are built in, so that the studio looks the same everywhere.
set(font_folders /usr/share/fonts/opentype/inter /usr/share/fonts/truetype/fork-awesome)
find_file(GOBO_FONT_TEXT Inter-Regular.otf PATHS ${font_folders} NO_CMAKE_FIND_ROOT_PATH REQUIRED)
find_file(GOBO_FONT_BOLD Inter-SemiBold.otf PATHS ${font_folders} NO_CMAKE_FIND_ROOT_PATH REQUIRED)
find_file(GOBO_FONT_ICONS forkawesome-webfont.ttf PATHS ${font_folders} NO_CMAKE_FIND_ROOT_PATH REQUIRED)
configure_file(font_files.c.in font_files.c @ONLY)
add_library(gobo_studio_fonts STATIC ${CMAKE_CURRENT_BINARY_DIR}/font_files.c)

gobo_layer(studio_view
    SOURCES
        bars.cpp browser_panel.cpp chain_panel.cpp commands.cpp controls.cpp dialogs.cpp explorer_panel.cpp fonts.cpp
        input_queue.cpp layout.cpp native_dialog_${GOBO_SYSTEM}.cpp outputs_panel.cpp preview_panel.cpp app_window.cpp
        modulator_editor.cpp performance_bar.cpp projector.cpp
        source_panel.cpp studio_window.cpp compositor.cpp textures.cpp theme.cpp widgets.cpp
    PUBLIC gobo_studio_model
    PRIVATE
        gobo_io_system gobo_io_window gobo_studio_fonts gobo_window_glad
        PkgConfig::imgui glfw Freetype::Freetype ${CMAKE_DL_LIBS})
target_compile_definitions(gobo_studio_view PRIVATE GLFW_INCLUDE_NONE)
