find_package(nlohmann_json REQUIRED)
gobo_layer(studio_model
    SOURCES
        catalog.cpp chain_editor.cpp choosing.cpp command_line.cpp devices.cpp explorer.cpp export_job.cpp
        file_kinds.cpp kernel_grid.cpp notices.cpp outputs_desk.cpp places_${GOBO_SYSTEM}.cpp player.cpp preset_keys.cpp
        proofs.cpp saved_state.cpp shader_watch.cpp shell_word_${GOBO_SYSTEM}.cpp state_file.cpp studio.cpp
    PUBLIC gobo_pipeline gobo_io_native gobo_halftone
    PRIVATE gobo_io_demo gobo_io_system nlohmann_json::nlohmann_json)
