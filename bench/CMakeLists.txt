find_package(benchmark REQUIRED)

function(gobo_bench name)
    cmake_parse_arguments(arg "" "" "SOURCES;LINK" ${ARGN})
    add_executable(bench_${name} ${arg_SOURCES})
    target_link_libraries(bench_${name} PRIVATE ${arg_LINK} gobo_engine gobo_effects gobo_test_support benchmark::benchmark)
    target_compile_options(bench_${name} PRIVATE ${GOBO_WARNINGS})
endfunction()

gobo_bench(gpu SOURCES gpu_bench.cpp LINK gobo_io_egl)
if(GOBO_MEDIA)
    pkg_check_modules(caca REQUIRED IMPORTED_TARGET caca)
    gobo_bench(cpu SOURCES cpu_bench.cpp LINK gobo_io_native PkgConfig::caca)
endif()
