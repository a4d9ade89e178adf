#include "on_air.hpp"
#include "system.hpp"

#include <fmt/core.h>

#include <fstream>

namespace gobo::test {
namespace {

struct Y4m {
    explicit Y4m(const std::string& path) : file(path, std::ios::binary) {
        std::string line;
        if (!std::getline(file, line) || file.eof()) return;
        for (const std::string& word : split(line, ' ')) {
            if (word[0] == 'W') size.width = std::stoi(word.substr(1));
            if (word[0] == 'H') size.height = std::stoi(word.substr(1));
            if (word == "XCOLORRANGE=FULL") range = Range::full;
            if (word.starts_with("C422")) step = {2, 1};
            if (word.starts_with("C444")) step = {1, 1};
        }
        start = file.tellg();
        chroma = {ceil_div(size.width, step.width), ceil_div(size.height, step.height)};
        frame_bytes = 6 + size.width * size.height + 2 * chroma.width * chroma.height;
        frames = static_cast<int>((file.seekg(0, std::ios::end).tellg() - start) / frame_bytes);
    }

    std::ifstream file;
    Size size;
    Size step{2, 2};
    Size chroma;
    Range range = Range::limited;
    std::streamoff start = 0;
    std::streamoff frame_bytes = 0;
    int frames = 0;
};

}  // namespace

bool Shot::shows(double x, double y, Rgba color, int tolerance) const {
    const std::size_t at =
        3 * (static_cast<int>(y * size.height) * size.width + static_cast<int>(x * size.width));
    if (at + 3 > bytes.size()) return false;
    const auto byte = [&](int channel) { return static_cast<std::uint8_t>(bytes[at + channel]); };
    return color_distance({byte(0), byte(1), byte(2)}, color) <= tolerance;
}

bool Shot::shows_f(int tolerance) const {
    return shows(0.3, 0.8, red, tolerance) && shows(0.7, 0.2, red, tolerance) &&
           shows(0.7, 0.8, blue, tolerance) && shows(0.1, 0.2, blue, tolerance);
}

OnAir::~OnAir() {
    for (const auto& [name, value] : variables_)
        set_environment(name.c_str(), value ? value->c_str() : nullptr);
}

void OnAir::set_variable(const std::string& name, const char* value) {
    const char* old = std::getenv(name.c_str());
    variables_.try_emplace(name, old != nullptr ? std::optional<std::string>(old) : std::nullopt);
    set_environment(name.c_str(), value);
}

void OnAir::draw_f(Size size) {
    std::string bytes = fmt::format("P6 {} {} 255\n", size.width, size.height);
    for (int row = 0; row < size.height; ++row) {
        for (int column = 0; column < size.width; ++column) {
            const int x = column * 10 / size.width;
            const int y = row * 10 / size.height;
            const bool inked = x >= 2 && y >= 1 && y < 9 && (x < 4 || (y < 3 && x < 8) || (y == 5 && x < 6));
            const Rgba color = inked ? red : blue;
            bytes += {static_cast<char>(color.r), static_cast<char>(color.g), static_cast<char>(color.b)};
        }
    }
    write_file(folder / "f.ppm", bytes);
}

Shot OnAir::shot(const std::string& input) {
    const std::string bytes = run(split("timeout -s KILL 60 ffmpeg -v error " + input +
                                            " -an -frames:v 1 -c:v ppm -pix_fmt rgb24 -f image2pipe -",
                                        ' '),
                                  here)
                                  .out;
    std::istringstream header(bytes);
    std::string word;
    Shot read;
    if (header >> word >> read.size.width >> read.size.height >> word)
        read.bytes = bytes.substr(1 + header.tellg());
    return read;
}

Shot OnAir::tapped() {
    Y4m tap(folder / "tap.y4m");
    if (tap.frames == 0) return {};
    std::string planes(tap.frame_bytes - 6, '\0');
    tap.file.seekg(tap.start + (tap.frames - 1) * tap.frame_bytes + 6)
        .read(planes.data(), std::ssize(planes));
    const YuvDecoder decode({.matrix = assumed_matrix(tap.size), .range = tap.range});
    const auto byte = [&](int at) { return static_cast<std::uint8_t>(planes.at(at)); };
    Shot read{tap.size};
    for (int y = 0; y < tap.size.height; ++y) {
        for (int x = 0; x < tap.size.width; ++x) {
            const int cb = tap.size.width * tap.size.height + y / tap.step.height * tap.chroma.width +
                           x / tap.step.width;
            const Rgba color = decode({byte(y * tap.size.width + x), byte(cb),
                                       byte(cb + tap.chroma.width * tap.chroma.height), 255});
            read.bytes +=
                {static_cast<char>(color.r), static_cast<char>(color.g), static_cast<char>(color.b)};
        }
    }
    return read;
}

int OnAir::tapped_frames() {
    return Y4m(folder / "tap.y4m").frames;
}

bool OnAir::tap_goes_on() {
    const int before = tapped_frames();
    return eventually([&] { return tapped_frames() >= before + 10; });
}

nlohmann::json OnAir::stats_of(const Running& run) {
    const Outcome outcome = run->stop();
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return nlohmann::json::parse(outcome.out);
}

bool OnAir::is_bound(const std::string& protocol, const std::string& port) {
    const std::string entry = fmt::format(": 0100007F:{:04X} 00000000:0000", std::stoi(port));
    return read_file("/proc/net/" + protocol).find(entry) != std::string::npos;
}

}  // namespace gobo::test
