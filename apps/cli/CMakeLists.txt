find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(gobo
    arguments.cpp batch.cpp completion.cpp console.cpp devices_command.cpp doctor_command.cpp effects_command.cpp
    main.cpp man_page.cpp max_size.cpp mistakes.cpp option_values.cpp preset_saver.cpp
    run.cpp run_arguments.cpp run_audio.cpp run_command.cpp run_report.cpp
    scatter_arguments.cpp scatter_command.cpp size_search.cpp studio_command.cpp vcam_command.cpp
    system_${GOBO_SYSTEM}.cpp)
target_link_libraries(gobo PRIVATE
    gobo_studio_view gobo_io_native gobo_io_scatter CLI11::CLI11 nlohmann_json::nlohmann_json)
gobo_compile(gobo)
target_compile_definitions(gobo PRIVATE GOBO_VERSION="${PROJECT_VERSION}")
