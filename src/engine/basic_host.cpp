#include "basic_host.hpp"

#include <filesystem>
#include <fstream>

#include "convert.hpp"
#include "fail.hpp"
#include "network.hpp"
#include "resampler.hpp"

namespace gobo {
namespace {

Conversion make_resampling(const FrameFormat& from, const FrameFormat& to) {
    struct Buffers {
        FramePool pool;
        Resampler resample;
    };
    return [from, to, kept = std::make_shared<Buffers>()](Frame frame) {
        frame.format = from;
        if (from.is_rgb() && to.layout == Layout::yuv422) {
            frame = reformat(frame, {from.size, Layout::yuv444, false, to.tags}, kept->pool);
        } else if (from.size == to.size && from.is_rgb() != to.is_rgb()) {
            return reformat(frame, to, kept->pool);
        }
        return kept->resample(frame, {}, to, Filter::linear);
    };
}

}  // namespace

gl::Context& BasicHost::gl() {
    fail("it needs OpenGL, which this program does not give Gobo");
}

Bytes BasicHost::asset(const std::string& name) {
    return read_regular_file(name, max_asset_mebibytes, "a file that an effect reads");
}

Bytes read_regular_file(const std::string& name, unsigned most_mebibytes, std::string_view kind) {
    std::error_code error;
    // Opening a pipe or a device could block, or switch a camera on.
    if (!std::filesystem::is_regular_file(name, error)) {
        fail("cannot read '{}': {}; give the path of a file", name,
             error ? error.message() : "it is not a regular file");
    }
    const std::uintmax_t size = std::filesystem::file_size(name, error);
    if (error) fail("cannot read '{}': {}", name, error.message());
    if (size > std::uintmax_t{most_mebibytes} << 20) {
        fail("'{}' is past the limit of {} MiB for {}", name, most_mebibytes, kind);
    }
    Bytes bytes(size);
    // As a path, the name is UTF-8 on Windows too, whatever the code page of the program that hosts Gobo.
    if (!std::ifstream(std::filesystem::path(name), std::ios::binary)
             .read(reinterpret_cast<char*>(bytes.data()), std::ssize(bytes))) {
        fail("cannot read '{}'; check its permissions", name);
    }
    return bytes;
}

Frame BasicHost::decode_picture(const Bytes& /*bytes*/, PictureUse /*use*/) {
    fail("this program gives Gobo no way to decode a picture");
}

std::vector<Frame> BasicHost::read_animation(const std::string& name) {
    const Bytes bytes = asset(name);
    return {at_origin("'" + name + "'", [&] { return decode_picture(bytes, PictureUse::color); })};
}

std::span<const std::uint8_t> BasicHost::person_model() {
    return vision::builtin_model();
}

Conversion BasicHost::conversion(const FrameFormat& from, const FrameFormat& to) {
    return plan_conversion(from, to, make_resampling);
}

}  // namespace gobo
