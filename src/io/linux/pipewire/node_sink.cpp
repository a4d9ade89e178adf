#include <algorithm>

#include "reconnecting_sink.hpp"
#include "video_stream.hpp"

namespace gobo {
namespace pipewire {
namespace {

/// Browsers choose YUV, and take it for BT.601 whatever its tags say. OBS and Gobo read the tags.
constexpr ColorTags yuv_tags{.matrix = Matrix::bt601, .range = Range::limited};

/// Readers disagree on how to pad the rows of planes, so I420 is offered only at widths that need no padding.
/// OBS would choose NV12 before all others, and misreads it.
std::vector<Packing> packings_for(Size size) {
    std::vector<Packing> packings{Packing::yuyv, Packing::rgba, Packing::bgrx};
    if (size.width % 8 == 0) packings.insert(packings.begin(), Packing::i420);
    // GStreamer takes the first, and guesses the matrix from the size.
    if (tags_in(nullptr, size) != yuv_tags) std::rotate(packings.begin(), packings.end() - 2, packings.end());
    return packings;
}

/// The node drives its readers, so a frame reaches them the moment that it is written.
class NodeSink final : public Sink {
public:
    explicit NodeSink(std::string name) : name_(std::move(name)), label_("the PipeWire node " + name_) {}

    bool prefers_yuv() const override { return true; }
    int backlog() const override { return 1; }
    std::int64_t dropped() const override { return dropped_; }

    std::string describe() const override {
        return fmt::format("{}, {}x{}, {} or as its reader asks", label_, size_.width, size_.height,
                           packing_name(packings_for(size_).front()));
    }

    void open(const StreamInfo& info) override {
        size_ = even_size(info.format.size);
        Pods formats;
        // Browsers cut a rate down to a whole number, and then ask for exactly that.
        std::vector rates{info.rate};
        if (info.rate.num % info.rate.den != 0) rates.push_back({std::max(info.rate.num / info.rate.den, 1)});
        for (const Rate rate : rates) {
            for (const Packing packing : packings_for(size_))
                formats.add_mode({packing, size_, rate},
                                 packing < Packing::rgba ? std::optional(yuv_tags) : std::nullopt);
        }
        Connection& connection = stream_.emplace(Descriptor()).connection;
        const std::scoped_lock lock(connection);
        if (std::ranges::count(nodes_of(connection), name_, &SharedVideo::name) > 0) {
            fail(
                "there is a PipeWire node named {0} already; give this one another name, as in -o "
                "pipewire:{0}2",
                name_);
        }
        stream_->connect(PW_DIRECTION_OUTPUT, PW_STREAM_FLAG_DRIVER,
                         {{PW_KEY_MEDIA_CLASS, "Video/Source"},
                          {PW_KEY_MEDIA_ROLE, "Camera"},
                          {PW_KEY_NODE_NAME, name_},
                          {PW_KEY_NODE_DESCRIPTION, name_ == "gobo" ? "Gobo" : name_}},
                         formats);
        connection.sync();
    }

    SinkStatus poll() override {
        const std::scoped_lock lock(stream_->connection);
        return {.reading = stream_->state(label_) == PW_STREAM_STATE_STREAMING};
    }

    void write(const Frame& frame) override {
        const std::scoped_lock lock(stream_->connection);
        if (stream_->state(label_) != PW_STREAM_STATE_STREAMING || !stream_->format) return;
        if (pw_buffer* buffer = stream_->take_buffer()) {
            fill(*buffer->buffer, frame);
            pw_stream_queue_buffer(stream_->get(), buffer);
        } else {
            ++dropped_;
        }
        // Even with nothing to send, since it is in a cycle that readers give buffers back.
        pw_stream_trigger_process(stream_->get());
    }

private:
    void fill(spa_buffer& buffer, const Frame& frame) {
        const RawFormat& format = *stream_->format;
        if (std::exchange(written_as_, format) != format) writer_.emplace(format);
        const spa_data& block = buffer.datas[0];
        if (block.data == nullptr) fail("PipeWire gave {} a buffer that is not in memory", label_);
        (*writer_)(frame, {static_cast<std::uint8_t*>(block.data), block.maxsize});
        *block.chunk = {.size = static_cast<std::uint32_t>(size_of(format)), .stride = stride_of(format)};
        if (void* header = spa_buffer_find_meta_data(&buffer, SPA_META_Header, sizeof(spa_meta_header))) {
            // On the monotonic clock, as a real camera's are.
            const std::chrono::nanoseconds now = Clock::now().time_since_epoch();
            *static_cast<spa_meta_header*>(header) = {.pts = now.count(), .seq = sequence_++};
        }
    }

    std::string name_;
    std::string label_;
    Size size_;
    std::optional<VideoStream> stream_;
    std::optional<RawFormat> written_as_;
    std::optional<RawWriter> writer_;
    std::uint64_t sequence_ = 0;
    std::int64_t dropped_ = 0;
};

}  // namespace
}  // namespace pipewire

std::unique_ptr<Sink> make_shared_sink(const std::string& name, const StopFlag& stop,
                                       const SharingOptions& how) {
    const std::string node = name.empty() ? "gobo" : name;
    return make_reconnecting_sink([=] { return std::make_unique<pipewire::NodeSink>(node); },
                                  "the PipeWire node " + node, ConnectWhen::at_open, stop, how.warn);
}

}  // namespace gobo
