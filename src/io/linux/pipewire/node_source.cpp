#include <algorithm>

#include "name_match.hpp"
#include "screen.hpp"
#include "screen_cast.hpp"
#include "video_stream.hpp"

namespace gobo {
namespace pipewire {
namespace {

using namespace std::chrono_literals;

constexpr auto link_limit = 5s;

class NodeSource final : public Source {
public:
    using Test = std::function<bool(const SharedVideo&)>;

    NodeSource(std::string label, const Test& is_wanted, const SourceOptions& options, const StopFlag& stop,
               const Descriptor& socket = Descriptor())
        : label_(std::move(label)), options_(options), stop_(stop), stream_(socket) {
        const std::scoped_lock lock(stream_.connection);
        const std::vector<SharedVideo> nodes = nodes_of(stream_.connection);
        const auto node = std::ranges::find_if(nodes, is_wanted);
        if (node == nodes.end()) fail("{} is gone", label_);

        Pods formats;
        if (!node->modes.empty()) formats.add_mode(best_mode(node->modes, options));
        formats.add_any_mode(wanted_camera_size(options), options.rate.value_or(Rate{}));
        // Left to itself, the session manager would link the default camera once this node had gone.
        stream_.connect(PW_DIRECTION_INPUT, PW_STREAM_FLAG_AUTOCONNECT | PW_STREAM_FLAG_DONT_RECONNECT,
                        {{PW_KEY_MEDIA_CATEGORY, "Capture"},
                         {PW_KEY_TARGET_OBJECT, node->serial},
                         {"node.dont-fallback", "true"},
                         {PW_KEY_NODE_NAME, "gobo-input"}},
                        formats);
        stream_.connection.wait(link_limit, [&] {
            stream_.state(label_);
            return stop || stream_.format;
        });
        if (!stream_.format) {
            fail(
                "nothing has linked Gobo to {}; start the session manager with: systemctl --user start "
                "wireplumber",
                label_);
        }
        mode_ = {stream_.format->packing, stream_.format->size, stream_.rate};
        info_ = {.format = RawReader(*stream_.format, options).format(), .rate = stream_.rate};
    }

    const StreamInfo& info() const override { return info_; }
    std::string describe() const override { return fmt::format("{}, {}", label_, gobo::describe(mode_)); }
    std::int64_t dropped() const override { return dropped_; }

    std::optional<Item> read() override {
        const std::scoped_lock lock(stream_.connection);
        std::optional<Frame> frame;
        const auto ready = [&] { return stop_ || (frame = take()); };
        // A linked node may rest for as long as it likes: a screen cast does, while nothing moves.
        while (!stream_.connection.wait(link_limit, ready)) {
            if (!reader_ || stream_.state(label_) != PW_STREAM_STATE_STREAMING) {
                fail("{} has sent no picture for {} s", label_, link_limit.count());
            }
        }
        if (!frame) return std::nullopt;
        frame->pts = from_clock(Clock::now() - began_);
        frame->duration = info_.rate.time_of(1);
        return frame;
    }

private:
    std::optional<Frame> take() {
        stream_.state(label_);
        pw_buffer* newest = nullptr;
        while (pw_buffer* buffer = pw_stream_dequeue_buffer(stream_.get())) {
            if (pw_buffer* older = std::exchange(newest, buffer)) {
                pw_stream_queue_buffer(stream_.get(), older);
                dropped_ += reader_ ? 1 : 0;
            }
        }
        if (newest == nullptr) return std::nullopt;
        std::optional<Frame> frame = stream_.format ? unpack(*newest->buffer) : std::nullopt;
        pw_stream_queue_buffer(stream_.get(), newest);
        return frame;
    }

    static std::span<const std::uint8_t> bytes_of(const spa_data& block) {
        if (block.data == nullptr || (block.chunk->flags & SPA_CHUNK_FLAG_CORRUPTED) != 0) return {};
        const std::uint32_t offset = std::min(block.chunk->offset, block.maxsize);
        return {static_cast<const std::uint8_t*>(block.data) + offset,
                std::min(block.chunk->size, block.maxsize - offset)};
    }

    std::optional<Frame> unpack(const spa_buffer& buffer) {
        const std::span blocks(buffer.datas, buffer.n_datas);
        if (blocks.empty() || bytes_of(blocks[0]).empty()) return std::nullopt;
        RawFormat format = *stream_.format;
        if (format.packing != Packing::mjpeg) format.stride = blocks[0].chunk->stride;
        if (std::exchange(read_as_, format) != format) reader_.emplace(format, options_);
        if (blocks.size() == 1) return (*reader_)(bytes_of(blocks[0]));
        joined_.clear();
        for (const spa_data& plane : blocks) std::ranges::copy(bytes_of(plane), std::back_inserter(joined_));
        return (*reader_)(joined_);
    }

    std::string label_;
    SourceOptions options_;
    const StopFlag& stop_;
    VideoStream stream_;
    CameraMode mode_;
    StreamInfo info_;
    Clock::time_point began_ = Clock::now();
    std::optional<RawFormat> read_as_;
    std::optional<RawReader> reader_;
    std::vector<std::uint8_t> joined_;
    std::int64_t dropped_ = 0;
};

std::string choose_node(const std::string& name) {
    const std::vector<SharedVideo> nodes = list_shared_videos();
    if (nodes.empty()) fail("nothing offers video through PipeWire; start that program first");
    const std::vector<SharedVideo> found =
        name.empty() ? nodes : match_name(nodes, name, [](const SharedVideo& node) {
            return std::vector{node.name, node.description};
        });
    if (found.size() == 1) return found.front().name;
    std::vector<std::string> names;
    std::ranges::transform(found.empty() ? nodes : found, std::back_inserter(names), &SharedVideo::name);
    if (found.empty()) fail("there is no PipeWire node '{}'; {}", name, suggest(name, names));
    fail("more than one PipeWire node fits; write pipewire:NAME, and {}", suggest("", names));
}

}  // namespace
}  // namespace pipewire

Input shared_input(const std::string& name, const SourceOptions& options, const SharingOptions& /*how*/) {
    const std::string node = pipewire::choose_node(name);
    const std::string label = "the PipeWire node " + node;
    const auto is_wanted = [node](const SharedVideo& other) { return other.name == node; };
    return {
        .name = label, .timing = Timing::immediate, .comes_back = true, .open = [=](const StopFlag& stop) {
            return std::make_unique<pipewire::NodeSource>(label, is_wanted, options, stop);
        }};
}

std::optional<Input> screen_cast_input(const SourceOptions& options) {
    const char* wayland = std::getenv("WAYLAND_DISPLAY");
    if (wayland == nullptr || *wayland == '\0') return std::nullopt;
    /// The user is asked once, however often the input is opened.
    struct Answer {
        std::optional<ScreenCast> cast;
        std::exception_ptr refusal;
    };
    const auto open = [options, answer = std::make_shared<Answer>()](const StopFlag& stop) {
        if (answer->refusal) std::rethrow_exception(answer->refusal);
        try {
            if (!answer->cast) answer->cast.emplace(stop);
        } catch (const Error&) {
            if (!stop) answer->refusal = std::current_exception();
            throw;
        }
        const auto is_wanted = [&](const SharedVideo& node) { return node.id == answer->cast->node(); };
        return std::make_unique<pipewire::NodeSource>("the screen cast", is_wanted, options, stop,
                                                      answer->cast->connect());
    };
    return Input{.name = "the screen", .timing = Timing::immediate, .comes_back = true, .open = open};
}

}  // namespace gobo
