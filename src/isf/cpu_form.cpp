#include "cpu_form.hpp"

namespace gobo::isf {
namespace {

class CpuEffect final : public Effect {
public:
    CpuEffect(std::shared_ptr<const Document> document, const CpuForm& form, ThreadPool& threads)
        : document_(std::move(document)),
          uniforms_(*document_),
          draw_(form.make(threads)),
          keeps_layout_(form.keeps_layout) {}

    void configure(const Values& values) override { uniforms_.configure(values); }

    std::optional<Size> tile_size() const override { return uniforms_.tile_size(); }

    FrameFormat output_format(const FrameFormat& input) const override {
        FrameFormat output = input;
        if (!keeps_layout_) {
            output.layout = Layout::rgb;
            output.tags.range = Range::full;
        }
        return output;
    }

    bool can_write_yuv420() const override { return true; }

    Frame render(const Frame& input, const FrameContext& frame_context, Needs needs) override {
        uniforms_.begin_frame(input.format.size, frame_context);
        Frame output = frames_.make(needs.format != nullptr ? *needs.format : output_format(input.format));
        draw_(uniforms_, input, output);
        return output;
    }

private:
    std::shared_ptr<const Document> document_;
    Uniforms uniforms_;
    CpuForm::Draw draw_;
    bool keeps_layout_;
    FramePool frames_;
};

}  // namespace

std::unique_ptr<Effect> make_cpu_effect(std::shared_ptr<const Document> document, const CpuForm& form,
                                        ThreadPool& threads) {
    return std::make_unique<CpuEffect>(std::move(document), form, threads);
}

}  // namespace gobo::isf
