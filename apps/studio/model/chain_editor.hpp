#pragma once

#include <map>

#include "chain_edit.hpp"

namespace gobo::studio {

/// The chain as the user has made it, with undo and redo. An edit shows here at once. If the engine then
/// refuses it, it is taken back without a trace. An edit that throws changes nothing.
class ChainEditor {
public:
    /// What an edit is to the history. A drag of one parameter is one step until end_drag(), and so is a run
    /// of remote edits.
    enum class Gesture { single, drag, remote };

    /// Hands a chain to the engine, which is to answer through accept() or refuse().
    using Submit = std::function<void(const ChainSpec&, std::int64_t revision, Gesture)>;

    /// `fallback` is what a refusal leads back to, until something else has been accepted.
    ChainEditor(ChainSpec fallback, Submit submit);

    const ChainSpec& spec() const { return *history_.steps[history_.at]; }

    /// Begins a new history, in which undo leads back through `earlier`, from its end.
    void start_with(ChainSpec spec, std::vector<ChainSpec> earlier = {});

    void apply(std::span<const ChainEdit> edits, Gesture gesture = Gesture::single);
    void apply(const ChainEdit& change, Gesture gesture = Gesture::single) { apply({&change, 1}, gesture); }
    void end_drag() {
        if (gesture_ == Gesture::drag) gesture_ = Gesture::single;
    }

    /// This changes the history too, and is no step of its own. A step whose values do not fit keeps the old
    /// shader.
    void reload(const edit::Reload& shader);

    bool can_undo() const { return history_.at > 0; }
    bool can_redo() const { return history_.at + 1 < history_.steps.size(); }
    void undo();
    void redo();

    /// Offers the present chain again.
    void submit() { offer(spec(), Gesture::single); }
    void accept(std::int64_t revision);
    void refuse(std::int64_t revision);

    /// Whether the engine runs what spec() shows.
    bool is_settled() const { return pending_.empty(); }
    const ChainSpec& accepted() const { return *accepted_.steps[accepted_.at]; }

private:
    struct History {
        std::vector<std::shared_ptr<const ChainSpec>> steps;
        std::size_t at = 0;
    };

    void offer(const ChainSpec& chain, Gesture gesture);

    Submit submit_;
    History history_;
    History accepted_;
    std::map<std::int64_t, History> pending_;
    std::int64_t revision_ = 0;
    std::int64_t retreat_ = 0;
    /// What made the last step, and for a drag, of which effect and parameter.
    Gesture gesture_ = Gesture::single;
    std::pair<int, std::size_t> dragged_;
};

}  // namespace gobo::studio
