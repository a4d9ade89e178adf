// rtsp_camera PORT PATTERN: an IP camera at rtsp://127.0.0.1:PORT/cam that shows one of videotestsrc's
// patterns.

#include <gst/rtsp-server/rtsp-server.h>

#include <string>

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    gst_init(nullptr, nullptr);
    GstRTSPServer* server = gst_rtsp_server_new();
    gst_rtsp_server_set_address(server, "127.0.0.1");
    gst_rtsp_server_set_service(server, argv[1]);
    GstRTSPMediaFactory* factory = gst_rtsp_media_factory_new();
    const std::string pipeline =
        "( videotestsrc is-live=true pattern=" + std::string(argv[2]) +
        " ! video/x-raw,format=I420,width=160,height=96,framerate=30/1,colorimetry=1:4:0:0"
        " ! jpegenc ! rtpjpegpay name=pay0 )";
    gst_rtsp_media_factory_set_launch(factory, pipeline.c_str());
    gst_rtsp_media_factory_set_protocols(factory, GST_RTSP_LOWER_TRANS_TCP);
    gst_rtsp_mount_points_add_factory(gst_rtsp_server_get_mount_points(server), "/cam", factory);
    if (gst_rtsp_server_attach(server, nullptr) == 0) return 1;
    g_main_loop_run(g_main_loop_new(nullptr, FALSE));
}
