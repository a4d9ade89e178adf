#include <webp/demux.h>

#include <algorithm>

#include "fail.hpp"
#include "readers.hpp"

namespace gobo::pictures {
namespace {

class WebpReader final : public Reader {
public:
    explicit WebpReader(Bytes file) : file_(std::move(file)), data_{file_.data(), file_.size()} {
        format = "webp";
        const bool is_cut = end_at_last_whole_frame();
        const std::unique_ptr<WebPDemuxer, void (*)(WebPDemuxer*)> demuxer(WebPDemux(&data_),
                                                                           WebPDemuxDelete);
        if (!demuxer) fail("it is cut short or damaged");
        size_ = {static_cast<int>(WebPDemuxGetI(demuxer.get(), WEBP_FF_CANVAS_WIDTH)),
                 static_cast<int>(WebPDemuxGetI(demuxer.get(), WEBP_FF_CANVAS_HEIGHT))};
        check_frame_size(size_.width, size_.height);
        read_frame_headers(*demuxer);
        // One more frame is promised, whose failure tells of the damage.
        if (is_cut)
            durations.resize(WebPDemuxGetI(demuxer.get(), WEBP_FF_FRAME_COUNT) + 1,
                             durations.empty() ? std::chrono::milliseconds(100) : durations.back());
        const auto chunk = [&](const char* name) {
            WebPChunkIterator found{};
            WebPDemuxGetChunk(demuxer.get(), name, 1, &found);
            return ByteView(found.chunk.bytes, found.chunk.size);
        };
        if (const ByteView exif = chunk("EXIF"); !exif.empty()) read_exif(exif, metadata_);
        const ByteView profile = chunk("ICCP");
        metadata_.profile.assign(profile.begin(), profile.end());
    }

    Raster next() override {
        if (!decoder_) decoder_.reset(WebPAnimDecoderNew(&data_, nullptr));
        std::uint8_t* canvas = nullptr;
        if (int end = 0; !decoder_ || WebPAnimDecoderGetNext(decoder_.get(), &canvas, &end) == 0)
            fail("it is cut short or damaged");
        Raster raster(size_.width, size_.height, false);
        std::copy_n(canvas, raster.stride() * size_.height, raster.pixels.begin());
        raster.alpha = has_alpha;
        raster.metadata = metadata_;
        return raster;
    }

private:
    /// libwebp's decoder takes only a whole file. False unless this is an animation that is cut short.
    bool end_at_last_whole_frame() {
        WebPDemuxState state{};
        const std::unique_ptr<WebPDemuxer, void (*)(WebPDemuxer*)> demuxer(WebPDemuxPartial(&data_, &state),
                                                                           WebPDemuxDelete);
        if (!demuxer || state == WEBP_DEMUX_DONE ||
            (WebPDemuxGetI(demuxer.get(), WEBP_FF_FORMAT_FLAGS) & ANIMATION_FLAG) == 0)
            return false;
        WebPIterator frame{};
        constexpr int last = 0;
        if (WebPDemuxGetFrame(demuxer.get(), last, &frame) == 0 ||
            (frame.complete == 0 && WebPDemuxPrevFrame(&frame) == 0))
            return false;
        data_.size = frame.fragment.bytes + frame.fragment.size - data_.bytes;
        for (int byte = 0; byte < 4; ++byte)
            file_[4 + byte] = static_cast<std::uint8_t>((data_.size - 8) >> 8 * byte);
        return true;
    }

    /// A frame that is blended over an opaque canvas has alpha only to say what it leaves as it was.
    void read_frame_headers(const WebPDemuxer& demuxer) {
        bool canvas_is_clear = true;
        WebPIterator frame{};
        for (int more = WebPDemuxGetFrame(&demuxer, 1, &frame); more != 0;
             more = WebPDemuxNextFrame(&frame)) {
            const bool covers = frame.has_alpha == 0 && Size{frame.width, frame.height} == size_;
            has_alpha |=
                canvas_is_clear ? !covers : frame.has_alpha != 0 && frame.blend_method == WEBP_MUX_NO_BLEND;
            canvas_is_clear = frame.dispose_method == WEBP_MUX_DISPOSE_BACKGROUND;
            // As browsers show a frame that asks for no time.
            if (frame.num_frames > 1)
                durations.emplace_back(std::chrono::milliseconds(frame.duration > 10 ? frame.duration : 100));
        }
    }

    Bytes file_;
    WebPData data_;
    Size size_;
    PictureMetadata metadata_;
    std::unique_ptr<WebPAnimDecoder, void (*)(WebPAnimDecoder*)> decoder_{nullptr, WebPAnimDecoderDelete};
};

}  // namespace

std::unique_ptr<Reader> open_webp(Bytes file) {
    return std::make_unique<WebpReader>(std::move(file));
}

}  // namespace gobo::pictures
