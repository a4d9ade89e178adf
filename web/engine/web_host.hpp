#pragma once

#include "basic_host.hpp"
#include "crossfade.hpp"
#include "framer.hpp"
#include "gl_canvas.hpp"
#include "gl_transfer.hpp"
#include "pictures.hpp"
#include "renderer.hpp"

namespace gobo::web {

/// A renderer on the page's WebGL2 context, and all else that is lost with that context.
class WebHost final : public BasicHost {
public:
    /// What is done to a picture before the chain.
    struct Fit {
        Size size;
        bool nearest = false;
        bool mirror = false;
        Framing framing;
    };

    /// What outlasts a context.
    struct Kept {
        Pictures pictures;
        std::vector<std::string> warnings;
        /// Empty until the page has fetched it.
        Bytes person_model;
        std::shared_ptr<InputFrames> inputs = std::make_shared<InputFrames>();

        std::vector<std::string> input_names() const;
    };

    /// `kept` must outlive it.
    explicit WebHost(Kept& kept);

    Renderer& renderer() { return *renderer_; }

    /// Builds the chain again, so that every effect reads its files again. If it throws, the old one holds.
    void rebuild(const ChainSpec& chain);

    /// The same, and the old chain's result dissolves into the new one's.
    void fade_to(const ChainSpec& chain, double seconds);

    /// The name of a texture, for the page to fill with the next picture.
    GLuint receive(Size size, bool alpha);
    /// The same in memory, for an opaque picture that needs no scaling or mirroring.
    const Frame& receive_pixels(Size size);
    /// Makes the demo scene the next picture.
    void receive_demo(Size size, Ticks time);
    /// Gives that picture in memory, instead of rendering it.
    Frame take();

    /// Scales the picture, and runs the chain on it.
    void render(const Fit& fit, const FrameContext& frame_context,
                std::shared_ptr<const AudioAnalysis> audio);
    /// Shows the last result on the canvas, which has its size.
    void present();
    /// The last result, in memory. It is valid until the next render.
    const Frame& result();

    gl::Context& gl() override { return context_; }
    void warn(const std::string& message) override { kept_.warnings.push_back(message); }
    std::span<const std::uint8_t> person_model() override { return kept_.person_model; }
    Frame decode_picture(const Bytes& bytes, PictureUse /*use*/) override {
        return kept_.pictures.find(bytes);
    }

private:
    std::unique_ptr<Renderer> make_renderer(const ChainSpec& chain);
    Frame faded(const Frame& input, const FrameContext& frame_context);
    Frame on_both_devices(Frame frame);
    Frame in_memory(const Frame& frame);
    Frame framed(const Frame& frame, const Fit& fit);

    Kept& kept_;
    gl::Context context_{nullptr};
    gl::Uploader upload_{context_};
    gl::Downloader download_;
    gl::Canvas canvas_;
    /// Apart from the context's, whose size is the chain's.
    gl::TexturePool inputs_;
    FramePool scenes_;
    std::unique_ptr<Renderer> renderer_;
    /// While a fade lasts. One that interrupts another begins from the last picture, with no renderer.
    std::optional<Crossfade> fade_;
    std::unique_ptr<Renderer> outgoing_;
    std::optional<std::pair<Framing, bool>> framer_is_for_;
    std::optional<vision::Framer> framer_;
    Frame backdrop_;
    Frame input_;
    Frame result_;
};

}  // namespace gobo::web
