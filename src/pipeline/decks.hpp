#pragma once

#include <array>

#include "lineup.hpp"
#include "worker.hpp"

namespace gobo {

/// Two render threads, each with a chain and a GL context of its own. One is on air. A new chain is built on
/// the other, and draws a frame there, before they change places: so no file, compile or first draw ever
/// holds up the picture. Any thread may call these, and none of them waits.
class Decks {
public:
    struct Job {
        Frame input;
        Moment moment;
        Needs needs;
        /// Whether the rows are shared between threads.
        bool shared = false;
        /// See Chain::forget().
        bool afresh = false;
    };

    /// All that one effect has cost since its chain was built.
    struct Cost {
        int id = 0;
        Place place = Place::cpu;
        double milliseconds = 0;
        std::int64_t frames = 0;
    };

    struct Result {
        Frame output;
        std::vector<Cost> costs;
        std::chrono::nanoseconds took{};
    };

    /// Hears why a lineup was refused, or "" once it is on air.
    using Verdict = std::function<void(const std::string& fault)>;

    /// `changed` is called after each change. It has the new chain's first picture if the decks have swapped.
    Decks(HostMaker make_host, const ChainOptions& options,
          std::function<void(std::optional<Frame>)> changed);
    ~Decks();

    /// One that is overtaken by a later call before its turn gets no verdict. `anew` builds the chain again
    /// even if only values differ.
    void load(Lineup lineup, bool anew, Verdict verdict);

    /// Sets an event for the next frame.
    void fire(int id, const std::string& event);

    /// Not valid until a lineup has been accepted.
    std::future<Result> render(Job job);

private:
    struct Deck {
        // The worker's own.
        std::unique_ptr<Host> host;
        std::optional<BuiltLineup> built;
        std::vector<int> ids;
        Worker worker;

        Result render(const Job& job);
    };

    void build(const Lineup& lineup);

    HostMaker make_host_;
    ChainOptions options_;
    std::function<void(std::optional<Frame>)> changed_;
    std::array<Deck, 2> decks_;

    std::mutex mutex_;
    Deck* on_air_ = nullptr;
    std::optional<Job> last_job_;

    std::atomic<std::int64_t> newest_ = 0;
    std::atomic<bool> anew_ = false;
    /// The loader's own.
    std::optional<Lineup> loaded_;
    Worker loader_;
};

}  // namespace gobo
