#include "preview_cache.hpp"

namespace gobo::studio {

PreviewCache::~PreviewCache() {
    worker_.post([this] { host_.reset(); });
}

const PreviewCache::Preview& PreviewCache::get(const std::string& key, const Request& request,
                                               std::function<Frame()> picture) {
    Entry& entry = entries_[key];
    if (busy_ || entry.request == request) return entry.preview;
    busy_ = true;
    entry.request = request;
    worker_.post([this, &entry, request, picture = std::move(picture), serial = ++made_] {
        Preview preview{serial};
        try {
            preview.frame = make(request, picture());
        } catch (const std::exception& error) {
            preview.fault = error.what();
        }
        tasks_.post([this, &entry, preview] {
            entry.preview = preview;
            busy_ = false;
        });
    });
    return entry.preview;
}

Frame PreviewCache::make(const Request& request, const Frame& picture) {
    if (!host_) host_ = make_host_();
    Conformer conform(*host_, Conformer::Fit::stretch);
    const Size own = picture.format.size;
    const bool fits = own.width <= request.room.width && own.height <= request.room.height;
    const Frame input =
        conform(picture, {.size = fits ? own : fit_within(own, request.room), .alpha = picture.format.alpha});
    Renderer renderer(request.chain, {}, *host_);
    // Many an effect has yet to move at time 0.
    return renderer.start(input, {.pts = std::chrono::seconds(2)}, {.indices = true})();
}

}  // namespace gobo::studio
