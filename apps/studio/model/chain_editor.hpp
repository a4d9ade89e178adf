#pragma once

#include <map>

#include "lineup.hpp"

namespace gobo::studio {

/// The chain as the user has made it, with undo and redo. An edit shows here at once. If the engine then
/// refuses it, it is taken back without a trace. An edit that throws changes nothing.
class ChainEditor {
public:
    /// Hands a lineup to the engine, which is to answer through accept() or refuse().
    using Submit = std::function<void(const Lineup&, std::int64_t revision)>;

    /// `fallback` is what a refusal leads back to, until something else has been accepted.
    ChainEditor(Lineup fallback, Submit submit);

    const Lineup& lineup() const { return *history_.steps[history_.at]; }
    /// Null if it is not in the chain.
    const ChosenEffect* find(int id) const;

    /// Begins a new history.
    void start_with(Lineup lineup);

    void replace(Lineup lineup);
    void add(ChosenEffect effect);
    void remove(int id);
    void move(int id, std::size_t index);
    void enable(int id, bool enabled);
    void reset(int id);

    /// With `dragging`, changes to one parameter are a single step until end_drag().
    void set(int id, const std::string& parameter, const std::string& text, bool dragging = false);
    void end_drag() { dragged_.reset(); }

    /// Puts a shader's new text in the place of its old, in the history too. Values that no longer suit go
    /// back to their defaults.
    void retype(const std::shared_ptr<const EffectType>& shader);

    bool can_undo() const { return history_.at > 0; }
    bool can_redo() const { return history_.at + 1 < history_.steps.size(); }
    void undo();
    void redo();

    /// Offers the present lineup again.
    void submit();
    void accept(std::int64_t revision);
    void refuse(std::int64_t revision);

    /// Whether the engine runs what lineup() shows.
    bool is_settled() const { return pending_.empty(); }
    const Lineup& accepted() const { return *accepted_.steps[accepted_.at]; }

private:
    struct History {
        std::vector<std::shared_ptr<const Lineup>> steps;
        std::size_t at = 0;
    };

    void edit(int id, const std::function<void(Lineup&, Lineup::iterator)>& change);

    Submit submit_;
    History history_;
    History accepted_;
    std::map<std::int64_t, History> pending_;
    std::int64_t revision_ = 0;
    std::int64_t retreat_ = 0;
    std::optional<std::pair<int, std::string>> dragged_;
};

}  // namespace gobo::studio
