gobo_layer(studio_model
    SOURCES
        audio_choice.cpp catalog.cpp chain_editor.cpp command_line.cpp devices.cpp explorer.cpp export_job.cpp
        midi_bindings.cpp normalize.cpp
        file_kinds.cpp kernel_grid.cpp notices.cpp output_controls.cpp places_${GOBO_SYSTEM}.cpp player.cpp preset_keys.cpp
        preview_cache.cpp saved_state.cpp shell_word_${GOBO_SYSTEM}.cpp state_file.cpp studio.cpp studio_performance.cpp
    PUBLIC gobo_pipeline gobo_io_native gobo_halftone
    PRIVATE gobo_io_demo gobo_io_system)
