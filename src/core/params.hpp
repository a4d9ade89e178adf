#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "color.hpp"

namespace gobo {

enum class ParamType { boolean, integer, real, choice, color, text, file, point, event };

/// The word for the type in listings, such as "bool", "int" or "float".
std::string_view type_name(ParamType type);

/// A place in a picture, from 0 to 1 from its top left.
struct Point {
    double x = 0;
    double y = 0;

    bool operator==(const Point&) const = default;
};

struct Modulator;

/// A modulator in the place of a value. Only a ChainSpec holds one: effects are given what it comes to.
struct Modulated {
    std::shared_ptr<const Modulator> modulator;

    bool operator==(const Modulated& other) const;
};

/// A choice is held as its index, and a file as its name. An event is true for one frame.
using Value = std::variant<bool, int, double, Rgba, std::string, Point, Modulated>;

/// Whether this may name an input or a mask. With a dot or a slash, it is a file.
inline bool is_plain_name(std::string_view text) {
    return !text.empty() && text.find_first_of("./\\") == std::string_view::npos;
}

/// The NAME of @NAME, which stands for a second input.
inline std::optional<std::string_view> input_name(std::string_view text) {
    return text.starts_with('@') && is_plain_name(text) ? std::optional(text.substr(1)) : std::nullopt;
}

/// All that is known about one parameter. Every front end and the manual are driven by this.
struct ParamSpec {
    std::string name;
    /// For a control, where the name is not plain enough.
    std::string label;
    ParamType type = ParamType::real;
    /// The default, as a user would type it.
    std::string initial;
    /// The default when text is the only output, if that differs.
    std::optional<std::string> initial_for_text;
    double min = 0;
    double max = 0;
    /// For text and files, these are names that are known beside whatever else it takes.
    std::vector<std::string> choices;
    /// Other words for the choices, in their order; or none.
    std::vector<std::string> aliases;
    std::string unit;
    std::string help;
    /// For a file that may be given in other ways too: whether this text is its path.
    bool (*is_path)(std::string_view text) = nullptr;
    /// For a float whose change makes the effect build something again, such as its glyphs or a buffer.
    bool structural = false;
    /// For a picture that may be given as @NAME too.
    bool takes_input = false;
    /// For a file that may be given in other ways too: throws a UsageError for text that is none of them.
    void (*check_name)(std::string_view text) = nullptr;

    /// Whether it can change on every frame at no cost. See Effect::adjust().
    bool is_continuous() const {
        using enum ParamType;
        return !structural && (type == real || type == color || type == point || type == event);
    }

    bool names_file(std::string_view text) const {
        return type == ParamType::file && !text.empty() && (is_path == nullptr || is_path(text)) &&
               !(takes_input && input_name(text));
    }

    bool is_number() const { return type == ParamType::integer || type == ParamType::real; }
    bool can_modulate() const { return is_number() || type == ParamType::color || type == ParamType::point; }

    /// Throws a UsageError that says what would be accepted.
    Value parse(std::string_view text) const;
    /// The same for a chain, where it may be a modulator.
    Value parse_setting(std::string_view text) const;
    /// The same for a value that was never text. It allocates only to throw.
    void check(const Value& value) const;
    /// What parse_setting() turns into this value.
    std::string format(const Value& value) const;
};

/// The parameter `autolight`, which every look that has it declares alike.
ParamSpec autolight_param(std::string initial = "1");

/// A value for each parameter of one effect, in the order of its specs.
using Values = std::vector<Value>;

/// An effect's parameters, each tied to the field of `Settings` that receives it.
template <class Settings>
class ParamTable {
public:
    struct Row {
        template <class Field>
        Row(Field Settings::* field, ParamSpec described)
            : spec(std::move(described)), assign([field](Settings& settings, const Value& value) {
                  using Held = std::conditional_t<std::is_enum_v<Field>, int, Field>;
                  settings.*field = static_cast<Field>(std::get<Held>(value));
              }) {}

        ParamSpec spec;
        std::function<void(Settings&, const Value&)> assign;
    };

    ParamTable(std::initializer_list<Row> rows) : rows_(rows) {}

    std::vector<ParamSpec> specs() const {
        std::vector<ParamSpec> all;
        all.reserve(rows_.size());
        for (const Row& row : rows_) all.push_back(row.spec);
        return all;
    }

    Settings read(const Values& values) const {
        Settings settings{};
        for (std::size_t i = 0; i < rows_.size(); ++i) rows_[i].assign(settings, values.at(i));
        return settings;
    }

    /// For Effect::adjust().
    void read_continuous(const Values& values, Settings& settings) const {
        for (std::size_t i = 0; i < rows_.size(); ++i) {
            if (rows_[i].spec.is_continuous()) rows_[i].assign(settings, values[i]);
        }
    }

private:
    std::vector<Row> rows_;
};

}  // namespace gobo
