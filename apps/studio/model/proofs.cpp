#include "proofs.hpp"

#include "conformer.hpp"

namespace gobo::studio {

Proofs::~Proofs() {
    worker_.post([this] { host_.reset(); });
}

const Proofs::Proof& Proofs::get(const std::string& key, const Order& order, std::function<Frame()> picture) {
    Entry& entry = entries_[key];
    if (busy_ || entry.order == order) return entry.proof;
    busy_ = true;
    entry.order = order;
    worker_.post([this, &entry, order, picture = std::move(picture), serial = ++made_] {
        Proof proof{serial};
        try {
            proof.frame = make(order, picture());
        } catch (const std::exception& error) {
            proof.fault = error.what();
        }
        mail_.post([this, &entry, proof] {
            entry.proof = proof;
            busy_ = false;
        });
    });
    return entry.proof;
}

Frame Proofs::make(const Order& order, const Frame& picture) {
    if (!host_) host_ = make_host_();
    Conformer conform(*host_, Conformer::Fit::stretch);
    const Size own = picture.format.size;
    const bool fits = own.width <= order.room.width && own.height <= order.room.height;
    const Frame input =
        conform(picture, {.size = fits ? own : fit_within(own, order.room), .alpha = picture.format.alpha});
    BuiltLineup built(order.lineup, {}, *host_);
    // Many an effect has yet to move at time 0.
    return built.chain().start(input, {.pts = std::chrono::seconds(2)}, {.indices = true})();
}

}  // namespace gobo::studio
