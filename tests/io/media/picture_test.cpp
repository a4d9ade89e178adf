// The public Engine's decoder, against FFmpeg's.

#include "checks.hpp"
#include "frames.hpp"
#include "media.hpp"
#include "picture_decoder.hpp"
#include "process.hpp"

namespace gobo::test {
namespace {

using namespace std::string_literals;

/// Smooth, and different in each corner.
std::string encoded_ramps(const std::string& codec, const std::string& pixels) {
    return output_of({"ffmpeg", "-v", "error", "-f", "lavfi", "-i",
                      "color=s=48x32,format=rgba,geq=r=5*X:g=7*Y:b=90:a=255-X", "-frames:v", "1", "-c:v",
                      codec, "-q:v", "1", "-pix_fmt", pixels, "-f", "image2pipe", "-"});
}

int decoders_differ_by(const std::string& file) {
    const Bytes bytes(file.begin(), file.end());
    const Frame ours = decode_png_or_jpeg(bytes);
    const Frame reference = decode_picture(bytes);
    return ours.format.size == reference.format.size ? max_difference(ours, reference) : 255;
}

TEST(PictureDecoder, ReadsEachKindOfPng) {
    for (const char* pixels : {"rgb24", "rgba", "gray", "ya8", "pal8", "monob"})
        EXPECT_EQ(decoders_differ_by(encoded_ramps("png", pixels)), 0) << pixels;
    EXPECT_LE(decoders_differ_by(encoded_ramps("png", "rgb48be")), 2);
}

TEST(PictureDecoder, TurnsAJpegAsItsExifSays) {
    const std::string plain = encoded_ramps("mjpeg", "yuvj444p");
    for (char orientation = 1; orientation <= 8; ++orientation) {
        const std::string exif = "\xff\xe1\0\x22"s + "Exif\0\0MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0"s +
                                 orientation + std::string(6, 0);
        const std::string file = plain.substr(0, 2) + exif + plain.substr(2);
        EXPECT_LE(decoders_differ_by(file), 4) << +orientation;
        EXPECT_EQ(decode_png_or_jpeg({file.begin(), file.end()}).format.size.width,
                  orientation < 5 ? 48 : 32);
    }
}

TEST(PictureDecoder, RefusesWhatIsCutShortOrNoPicture) {
    const std::string png = encoded_ramps("png", "rgb24");
    const std::string jpeg = encoded_ramps("mjpeg", "yuvj420p");
    for (const std::string& file :
         {png.substr(0, png.size() / 2), jpeg.substr(0, jpeg.size() - 60), ""s, "GIF89a"s})
        EXPECT_THROW(decode_png_or_jpeg({file.begin(), file.end()}), Error);
}

}  // namespace
}  // namespace gobo::test
