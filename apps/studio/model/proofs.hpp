#pragma once

#include <map>

#include "lineup.hpp"
#include "mailbox.hpp"
#include "worker.hpp"

namespace gobo::studio {

/// Single pictures through chains that are not on air, made in the background as they are asked for.
class Proofs {
public:
    struct Order {
        Lineup lineup;
        /// Tells this picture from others, without their pixels being compared.
        std::int64_t picture_number = 0;
        /// The picture is scaled to fit this, unless it does.
        Size room;

        bool operator==(const Order&) const = default;
    };

    struct Proof {
        /// Counts the proofs that have been made. At 0 there is none yet.
        std::int64_t serial = 0;
        /// In RGB, if there is no fault.
        std::optional<Frame> frame;
        std::string fault;
    };

    Proofs(Mailbox& mail, HostMaker make_host) : mail_(mail), make_host_(std::move(make_host)) {}
    ~Proofs();

    /// The latest under this key. If that is not what `order` asks for, and no other is being made, it is
    /// begun: so only what is still asked for is ever made. `picture` is called on another thread.
    const Proof& get(const std::string& key, const Order& order, std::function<Frame()> picture);

private:
    struct Entry {
        std::optional<Order> order;
        Proof proof;
    };

    Frame make(const Order& order, const Frame& picture);

    Mailbox& mail_;
    HostMaker make_host_;
    std::map<std::string, Entry> entries_;
    std::int64_t made_ = 0;
    bool busy_ = false;
    /// The worker's own.
    std::unique_ptr<Host> host_;
    Worker worker_;
};

}  // namespace gobo::studio
