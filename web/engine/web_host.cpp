#include "web_host.hpp"

#include <algorithm>

#include "fail.hpp"
#include "scene.hpp"

namespace gobo::web {

std::vector<std::string> WebHost::Kept::input_names() const {
    std::vector<std::string> names;
    for (const auto& [name, picture] : *inputs) names.push_back(name);
    return names;
}

WebHost::WebHost(Kept& kept) : kept_(kept) {
    rebuild({});
}

void WebHost::rebuild(const ChainSpec& chain) {
    renderer_ = make_renderer(chain);
}

void WebHost::fade_to(const ChainSpec& chain, double seconds) {
    std::unique_ptr<Renderer> old = std::exchange(renderer_, make_renderer(chain));
    outgoing_ = fade_ ? nullptr : std::move(old);
    fade_.emplace(*this, seconds);
    if (result_.texture) fade_->set_outgoing(on_both_devices(result_));
}

Frame WebHost::faded(const Frame& input, const FrameContext& frame_context) {
    if (outgoing_) error_from([&] { fade_->set_outgoing(outgoing_->start(input, frame_context)()); });
    const std::chrono::duration<double> now = std::chrono::steady_clock::now().time_since_epoch();
    Frame mixed = (*fade_)(renderer_->start(input, frame_context)(), now.count());
    if (fade_->is_over()) {
        fade_.reset();
        outgoing_.reset();
    }
    return mixed;
}

std::unique_ptr<Renderer> WebHost::make_renderer(const ChainSpec& chain) {
    return std::make_unique<Renderer>(
        chain,
        RendererOptions{.backend = Backend::cpu, .gpu_ends = {.input = true}, .inputs = kept_.input_names()},
        *this);
}

GLuint WebHost::receive(Size size, bool alpha) {
    input_ = {};
    input_ = inputs_.make({.size = size, .alpha = alpha});
    return input_.texture->name();
}

const Frame& WebHost::receive_pixels(Size size) {
    input_ = {};
    return input_ = scenes_.make({.size = size});
}

void WebHost::receive_demo(Size size, Ticks time) {
    receive(size, false);
    if (backdrop_.format.size != size) {
        backdrop_ = scenes_.make({.size = size});
        demo::paint_backdrop(backdrop_, 0);
    }
    Frame scene = scenes_.make(backdrop_.format);
    copy_plane(backdrop_, scene, 0);
    demo::paint_foreground(scene, 0, time);
    scene.texture = input_.texture;
    scene.texture->write(scene.planes[0].data, GL_UNSIGNED_BYTE,
                         static_cast<int>(scene.planes[0].stride / 4));
    input_ = scene;
}

Frame WebHost::take() {
    return gl::Downloader().start(std::exchange(input_, {}))();
}

Frame WebHost::on_both_devices(Frame frame) {
    if (!frame.texture) frame.texture = upload_(frame).texture;
    if (frame.storage) return frame;
    Frame both = download_.start(frame)();
    both.texture = frame.texture;
    return both;
}

Frame WebHost::in_memory(const Frame& frame) {
    return frame.storage ? frame : on_both_devices(frame);
}

Frame WebHost::framed(const Frame& frame, const Fit& fit) {
    Framing framing = fit.framing;
    framing.follows &= !kept_.person_model.empty();
    if (framer_is_for_ != std::pair(framing, fit.nearest))
        framer_.emplace(framing, fit.nearest, kept_.person_model);
    framer_is_for_.emplace(framing, fit.nearest);
    return (*framer_)(frame, fit.size);
}

void WebHost::render(const Fit& fit, const FrameContext& frame_context,
                     std::shared_ptr<const AudioAnalysis> audio) {
    Frame frame = std::exchange(input_, {});
    const bool is_framed = fit.framing != Framing{};
    if (const Size size = is_framed ? frame.format.size : fit.size; fit.mirror || size != frame.format.size) {
        Frame scaled = context_.textures().make({.size = size, .alpha = frame.format.alpha});
        canvas_.copy(*frame.texture, *scaled.texture, fit.nearest, fit.mirror);
        frame = std::move(scaled);
    }
    if (is_framed) frame = in_memory(frame);
    frame.pts = frame_context.pts;
    if (is_framed) frame = framed(frame, fit);
    if (fade_ || renderer_->starts_in_memory()) frame = in_memory(frame);
    frame.pts = frame_context.pts;
    frame.audio = std::move(audio);
    // So that a chain of shaders never reads pixels.
    result_ = fade_ ? faded(frame, frame_context)
                    : renderer_->start(frame, frame_context, {.pixels = false, .texture = true})();
    if (!result_.texture) result_ = on_both_devices(result_);
}

// A canvas has row 0 at the bottom.
void WebHost::present() {
    if (!result_.texture) fail<UsageError>("nothing has been rendered yet; call start() or render() first");
    const auto [width, height] = result_.format.size;
    canvas_.read_from(*result_.texture);
    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    // Chromium puts off clearing a canvas that it has shown. After a blit alone, toBlob() finds it blank.
    glClear(GL_COLOR_BUFFER_BIT);
    glBlitFramebuffer(0, 0, width, height, 0, height, width, 0, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

const Frame& WebHost::result() {
    present();
    return result_ = on_both_devices(result_);
}

}  // namespace gobo::web
