#include "cube_file.hpp"
#include "effect.hpp"
#include "fail.hpp"

namespace gobo {
namespace {

class Lut final : public Effect {
public:
    explicit Lut(const Services& services) : services_(services) {}

    void configure(const Values& values) override {
        const auto& file = std::get<std::string>(values.at(0));
        if (file.empty()) {
            table_ = {};
            return;
        }
        const Bytes bytes = services_.host.asset(file);
        table_ = at_origin(fmt::format("the LUT '{}'", file), [&] {
            return parse_cube({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
        });
    }

    bool can_write_yuv420() const override { return true; }

    Frame render(const Frame& input, const FrameContext& /*context*/, Needs needs) override {
        Frame output = frames_.make(needs.format != nullptr ? *needs.format : input.format);
        apply_table(table_, input, output, services_.threads);
        return output;
    }

private:
    Services services_;
    ColorTable table_;
    FramePool frames_;
};

}  // namespace

EffectType lut_effect() {
    return {.name = "lut",
            .description = "A colour grade from a .cube file",
            .group = "Color",
            .params = {{.name = "file",
                        .label = "LUT",
                        .type = ParamType::file,
                        .help = "A .cube file, 1D or 3D, of up to 129 a side; with none, the colours stay"}},
            .make_cpu = [](const Services& services) { return std::make_unique<Lut>(services); }};
}

}  // namespace gobo
