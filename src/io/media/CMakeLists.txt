pkg_check_modules(ffmpeg REQUIRED IMPORTED_TARGET
    libavformat>=59.27 libavcodec libavfilter libavutil libswresample libswscale)
find_package(hwy REQUIRED)
find_package(PNG REQUIRED)

gobo_layer(io_media
    SOURCES
        av.cpp conversion.cpp filter_graph.cpp nearest.cpp network.cpp pixels.cpp raw_video.cpp
        rematrix.cpp unpack.cpp
        container.cpp decoder.cpp demuxer.cpp listener.cpp media_source.cpp normalizer.cpp picture_reader.cpp
        pipe_reader.cpp pipe_calls_${GOBO_SYSTEM}.cpp
        encoder.cpp muxer.cpp packer.cpp sound_transcoder.cpp sound_writer.cpp video_codec.cpp
        gif_sink.cpp indexed.cpp picture_sink.cpp quantizer.cpp sinks.cpp video_sink.cpp y4m_sink.cpp
    PUBLIC gobo_io_port
    PRIVATE gobo_halftone gobo_io_system hwy::hwy PkgConfig::ffmpeg PNG::PNG)
gobo_vectorise(rematrix.cpp unpack.cpp)
