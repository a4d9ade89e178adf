#include <mutex>

#include "conformer.hpp"
#include "fail.hpp"
#include "gl_link.hpp"
#include "gl_transfer.hpp"
#include "media.hpp"
#include "sharing.hpp"
#include "texel_formats.hpp"

namespace gobo {
namespace spout {
namespace {

FrameFormat as_rgb(const FrameFormat& format) {
    return format.is_rgb() ? format : FrameFormat{.size = format.size, .alpha = format.alpha};
}

class SpoutSink final : public Sink {
public:
    SpoutSink(std::string name, SharingOptions how)
        : name_(std::move(name)), how_(std::move(how)), takes_textures_(how_.interop) {}

    int backlog() const override { return 1; }
    std::int64_t dropped() const override { return dropped_; }

    Needs needs(bool /*chain_has_cells*/) const override {
        return {.pixels = !takes_textures_, .texture = takes_textures_};
    }

    void open(const StreamInfo& info) override {
        shared_.emplace(info.format.size);
        listing_.emplace(name_, shared_->sender_info());
        if (listing_->name() != name_)
            how_.warn(fmt::format("another Spout sender is named '{}', so this one is '{}'", name_,
                                  listing_->name()));
        name_ = listing_->name();
        shared_->guard_as(name_);
        count_.emplace(name_);
        size_ = info.format.size;
    }

    std::string describe() const override {
        return fmt::format(
            "Spout sender '{}', {}x{} bgra8, {}", name_, size_.width, size_.height,
            takes_textures_ ? "kept on the GPU if the last effect is there" : "through memory");
    }

    void write(const Frame& frame) override {
        const std::scoped_lock lock(mutex_);
        if (frame.planes[0].data == nullptr || frame.pts <= sent_until_) return;
        const Frame rgb = conform_(frame, as_rgb(frame.format));
        try {
            if (!shared_) renew();
            count(shared_->write([&](int y, std::uint8_t* texels) {
                swap_red_and_blue(rgb.planes[0].row(y), texels, size_.width);
            }));
            if (std::exchange(lost_, false)) how_.warn("the Spout sender works again");
        } catch (const Error& error) {
            shared_.reset();
            if (!std::exchange(lost_, true)) how_.warn(fmt::format("{}; trying again", error.what()));
        }
    }

    void write_texture(const Frame& frame, gl::Context& context) override {
        const std::scoped_lock lock(mutex_);
        if (!takes_textures_ || !shared_) return;
        try {
            auto& link = context.attachment<GlLink>(&shared_);
            auto& recolor = context.attachment<gl::Recolorer>(&conform_);
            if (!link) link.emplace(shared_->device(), shared_->make_twin());
            if (!frame.format.is_rgb() && !recolor) recolor.emplace(context);
            link->copy_from(
                *(frame.format.is_rgb() ? frame : (*recolor)(frame, as_rgb(frame.format))).texture);
            count(shared_->copy_from(link->texture()));
            sent_until_ = frame.pts;
        } catch (const Error& error) {
            takes_textures_ = false;
            how_.warn(interop_failure(error));
        }
    }

private:
    /// After a driver's reset. Receivers see the new handle, and follow.
    void renew() {
        takes_textures_ = false;
        shared_.emplace(size_).guard_as(name_);
        listing_->publish(shared_->sender_info());
    }

    void count(bool was_sent) { was_sent ? count_->advance() : void(++dropped_); }

    std::string name_;
    SharingOptions how_;
    Size size_;
    std::atomic<bool> takes_textures_;

    /// Between the sink's thread and the render thread.
    std::mutex mutex_;
    std::optional<SharedTexture> shared_;
    std::optional<Listing> listing_;
    std::optional<FrameCount> count_;
    Conformer conform_{make_conversion, Conformer::Fit::letterbox};
    Ticks sent_until_ = Ticks::min();
    bool lost_ = false;
    std::atomic<std::int64_t> dropped_ = 0;
};

}  // namespace
}  // namespace spout

std::unique_ptr<Sink> make_shared_sink(const std::string& name, const StopFlag& /*stop*/,
                                       const SharingOptions& how) {
    if (!name.empty()) spout::check_sender_name(name);
    return std::make_unique<spout::SpoutSink>(name.empty() ? "Gobo" : name, how);
}

}  // namespace gobo
