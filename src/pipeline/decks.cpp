#include "decks.hpp"

#include <algorithm>

#include "clock.hpp"

namespace gobo {

Decks::Decks(HostMaker make_host, const ChainOptions& options,
             std::function<void(std::optional<Frame>)> changed)
    : make_host_(std::move(make_host)), options_(options), changed_(std::move(changed)) {}

Decks::~Decks() {
    ++newest_;
    loader_.post([] {}).wait();
    for (Deck& deck : decks_) {
        deck.worker
            .post([&deck] {
                deck.built.reset();
                deck.host.reset();
            })
            .wait();
    }
}

void Decks::load(Lineup lineup, bool anew, Verdict verdict) {
    if (anew) anew_ = true;
    loader_.post([this, lineup = std::move(lineup), verdict = std::move(verdict), number = ++newest_] {
        if (number != newest_) return;
        try {
            if (!anew_.exchange(false) && loaded_ && is_adjustment(*loaded_, lineup)) {
                on_air_->worker.post([&] { on_air_->built->adjust(lineup); }).get();
                changed_(std::nullopt);
            } else {
                build(lineup);
            }
        } catch (const std::exception& error) {
            return verdict(error.what());
        }
        loaded_ = lineup;
        verdict("");
    });
}

void Decks::build(const Lineup& lineup) {
    Deck& deck = on_air_ == &decks_[0] ? decks_[1] : decks_[0];
    const auto rehearse = [&]() -> std::optional<Frame> {
        std::unique_lock lock(mutex_);
        std::optional<Job> job = last_job_;
        lock.unlock();
        if (!job) return std::nullopt;
        job->shared = job->afresh = false;
        job->moment.pointer.reset();
        return deck.render(*job).output;
    };
    const auto prepare = [&] {
        if (!deck.host) deck.host = make_host_();
        // Bypassed effects draw once too, so that switching them on is as smooth.
        Lineup all_on = lineup;
        deck.ids.clear();
        for (ChosenEffect& effect : all_on) {
            effect.request.enabled = true;
            deck.ids.push_back(effect.id);
        }
        deck.built.emplace(all_on, options_, *deck.host);
        std::optional<Frame> first = rehearse();
        if (all_on == lineup) return first;
        deck.built->adjust(lineup);
        return rehearse();
    };
    const auto clear = [](Deck& idle) { idle.worker.post([&idle] { idle.built.reset(); }); };

    std::optional<Frame> first;
    try {
        first = deck.worker.post(prepare).get();
    } catch (...) {
        clear(deck);
        throw;
    }
    {
        const std::scoped_lock lock(mutex_);
        if (Deck* old = std::exchange(on_air_, &deck)) clear(*old);
    }
    changed_(first);
}

void Decks::fire(int id, const std::string& event) {
    loader_.post([this, id, event] {
        if (on_air_ == nullptr) return;
        const auto at = std::ranges::find(on_air_->ids, id);
        if (at == on_air_->ids.end()) return;
        on_air_->worker.post([&] { on_air_->built->chain().set(at - on_air_->ids.begin(), event, "true"); })
            .get();
        changed_(std::nullopt);
    });
}

std::future<Decks::Result> Decks::render(Job job) {
    const std::scoped_lock lock(mutex_);
    last_job_ = job;
    if (on_air_ == nullptr) return {};
    return on_air_->worker.post([deck = on_air_, job = std::move(job)] { return deck->render(job); });
}

Decks::Result Decks::Deck::render(const Job& job) {
    Chain& chain = built->chain();
    if (job.afresh) chain.forget();
    chain.threads().share(job.shared);
    const Clock::time_point began = Clock::now();
    Result result{chain.start(job.input, job.moment, job.needs)()};
    result.took = Clock::now() - began;
    for (const EffectTime& time : chain.times()) {
        const std::size_t index = result.costs.size();
        const std::int64_t frames = chain.stages()[index].frames;
        result.costs.push_back(
            {ids[index], time.place, time.milliseconds * static_cast<double>(frames), frames});
    }
    return result;
}

}  // namespace gobo
