find_package(hwy REQUIRED)
pkg_check_modules(ffmpeg REQUIRED IMPORTED_TARGET libavcodec libavfilter libavformat libavutil)

set(awkward ${PROJECT_BINARY_DIR}/awkward)
set(maker ${PROJECT_SOURCE_DIR}/tests/support/make-awkward.sh)
# The stamp comes last, so that a run that is interrupted is made again.
add_custom_command(OUTPUT ${awkward}.stamp
    COMMAND ${maker} ${awkward}
    COMMAND ${CMAKE_COMMAND} -E touch ${awkward}.stamp
    DEPENDS ${maker}
    COMMENT "Making the awkward media files"
    VERBATIM)
add_custom_target(awkward_files DEPENDS ${awkward}.stamp)

gobo_test(io_media
    SOURCES awkward_test.cpp picture_test.cpp raw_video_test.cpp rematrix_test.cpp sink_test.cpp audio_test.cpp
        capture_test.cpp source_test.cpp stream_test.cpp tools.cpp yuv_scaler_test.cpp
    LINK gobo_api gobo_io_media hwy::hwy PkgConfig::ffmpeg)
target_compile_definitions(test_io_media PRIVATE GOBO_AWKWARD_DIR="${awkward}")
add_dependencies(test_io_media awkward_files)
