pkg_check_modules(ffmpeg REQUIRED IMPORTED_TARGET
    libavformat>=59.27 libavcodec libavfilter libavutil libswresample libswscale)
pkg_check_modules(turbojpeg REQUIRED IMPORTED_TARGET libturbojpeg)
pkg_check_modules(zimg REQUIRED IMPORTED_TARGET zimg)

gobo_layer(io_media
    SOURCES
        av.cpp file_formats.cpp filter_graph.cpp network.cpp pixels.cpp raw_video.cpp scaler.cpp yuv_scaler.cpp
        container.cpp decoder.cpp demuxer.cpp media_source.cpp mjpeg_decoder.cpp normalizer.cpp
        audio_file.cpp audio_track.cpp captured_audio.cpp track_analyzer.cpp
        gif_blocks.cpp picture.cpp picture_reader.cpp picture_track.cpp transparency.cpp
        pipe_reader.cpp pipe_calls_${GOBO_SYSTEM}.cpp playlist.cpp truncation.cpp
        encoder.cpp muxer.cpp packer.cpp audio_transcoder.cpp audio_writer.cpp video_codec.cpp
        apng_sink.cpp gif_sink.cpp indexed.cpp picture_sink.cpp quantizer.cpp sinks.cpp video_sink.cpp webp_sink.cpp
        y4m_sink.cpp
    PUBLIC gobo_io_common
    PRIVATE gobo_audio gobo_halftone gobo_io_pictures gobo_io_system PkgConfig::ffmpeg PkgConfig::turbojpeg
        PkgConfig::zimg)
