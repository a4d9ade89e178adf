#include "camera_bench.hpp"

#include "raw_video.hpp"

namespace gobo::test {
namespace {

constexpr int buffer_count = 30;
constexpr std::array packings{Packing::yuyv, Packing::nv12, Packing::mjpeg};

std::string row_of(Packing packing) {
    return fmt::format("camera {}", packing_name(packing));
}

std::vector<Bytes> buffers_of(const RawFormat& format, const std::string& folder,
                              const std::vector<Frame>& frames) {
    std::vector<Bytes> buffers;
    for (int i = 0; i < buffer_count; ++i) {
        if (format.packing == Packing::mjpeg) {
            const std::string jpeg = read_file(fmt::format("{}/still{:02}.jpg", folder, i + 1));
            buffers.emplace_back(jpeg.begin(), jpeg.end());
        } else {
            RawWriter{format}(frames.at(i), buffers.emplace_back(size_of(format)));
        }
    }
    return buffers;
}

Figures run_camera(const RawFormat& format, const std::vector<Bytes>& buffers) {
    NativeHost host;
    const EffectRequest ascii{"ascii"};
    Renderer renderer(make_chain({ascii}), {}, host);
    RawReader reader(format, {});
    const RawFormat sent{.packing = Packing::yuyv, .size = format.size};
    RawWriter writer(sent);
    Bytes bytes(size_of(sent));

    constexpr int passes = 4;
    Figures figures;
    std::clock_t last = 0;
    const auto lap = [&](const char* stage) {
        const std::clock_t now = std::clock();
        figures[stage] += 1000.0 * static_cast<double>(now - std::exchange(last, now)) / CLOCKS_PER_SEC /
                          (passes * buffer_count);
    };
    for (int pass = 0; pass <= passes; ++pass) {
        // The first pass only fills the pools.
        if (pass == 1) figures.clear();
        for (const Bytes& buffer : buffers) {
            last = std::clock();
            const Frame input = reader(buffer).value();
            lap("read");
            const Frame output = renderer.start(input, {})();
            lap("effect");
            writer(output, bytes);
            lap("write");
        }
    }
    return figures;
}

}  // namespace

void add_camera(const std::string& folder, const std::vector<Frame>& frames) {
    for (const Packing packing : packings) {
        add(row_of(packing), [&, format = RawFormat{.packing = packing, .size = frames[0].format.size}] {
            return run_camera(format, buffers_of(format, folder, frames));
        });
    }
}

void print_camera(Medians& medians) {
    fmt::print("\n{:<34}{:>8}{:>8}{:>8}\n", "To a virtual camera, CPU ms", "Read", "ascii", "Write");
    for (const Packing packing : packings) {
        if (Figures& row = medians[row_of(packing)]; !row.empty())
            fmt::print("{:<34}{:8.2f}{:8.2f}{:8.2f}\n", row_of(packing), row["read"], row["effect"],
                       row["write"]);
    }
}

}  // namespace gobo::test
