#include "expected.hpp"

namespace gobo {

Expected expected_here() {
    return {.encoders = {"libx264", "libx265", "libvpx-vp9", "aac", "libopus", "png", "mjpeg", "gif"},
            .protocols = {"rtmp", "rtmps", "srt", "udp", "tcp"},
            .desktop = "X11",
            .camera_remedy = "plug one in or, in a container, pass /dev/video0 through",
            .vcam_has_matrix = true};
}

}  // namespace gobo
