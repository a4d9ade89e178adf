# Its C++ form is one header.
find_path(GOBO_KISSFFT_FOLDER kissfft.hh PATH_SUFFIXES kissfft REQUIRED)

gobo_layer(audio SOURCES audio_analyzer.cpp band_meter.cpp PUBLIC gobo_core)
target_include_directories(gobo_audio SYSTEM PRIVATE ${GOBO_KISSFFT_FOLDER})
gobo_vectorise(audio_analyzer.cpp band_meter.cpp)
