#include "expected.hpp"

namespace gobo {

Expected expected_here() {
    return {.encoders = {"libx264", "libvpx-vp9", "aac", "libopus", "png", "mjpeg", "gif"},
            .protocols = {"rtmp", "rtmps", "udp", "tcp"},
            .desktop = "Windows",
            .camera_remedy = "plug one in"};
}

}  // namespace gobo
