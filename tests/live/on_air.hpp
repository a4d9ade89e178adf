#pragma once

#include <map>
#include <memory>
#include <nlohmann/json.hpp>

#include "eventually.hpp"
#include "frames.hpp"
#include "program.hpp"

namespace gobo::test {

inline constexpr Rgba red{200, 40, 30};
inline constexpr Rgba blue{40, 50, 210};
inline constexpr Rgba black;

/// RGB bytes, as an independent reader gave them.
struct Shot {
    Size size;
    std::string bytes;

    /// Whether the pixel at these shares of the width and height is there, and near `color`.
    bool shows(double x, double y, Rgba color, int tolerance = 12) const;

    /// A letter F in red on blue, the right way round.
    bool shows_f(int tolerance = 12) const;
};

/// Runs the real program in the background, beside other programs.
class OnAir : public Cli {
protected:
    using Running = std::unique_ptr<Process>;

    ~OnAir() override;

    Running start(const std::string& arguments) {
        return std::make_unique<Process>(command(arguments), here);
    }
    Running launch(const std::string& words) { return std::make_unique<Process>(split(words, ' '), here); }
    std::string tool(const std::string& words) { return output_of(split(words, ' '), here); }

    /// Sets a variable, or with null removes it, until the test ends.
    void set_variable(const std::string& name, const char* value);

    /// Draws f.ppm, for Shot::shows_f().
    void draw_f(Size size = {160, 96});

    /// The first picture that FFmpeg reads with these input options; an empty one if it cannot.
    Shot shot(const std::string& input);

    /// The newest whole frame of tap.y4m, which a live run is writing, and how many there are.
    Shot tapped();
    int tapped_frames();
    bool tap_goes_on();

    /// Ends a run that was given --stats -, which must succeed.
    static nlohmann::json stats_of(const Running& run);

    static bool has_said(const Running& run, const std::string& words) {
        return run->errors().find(words) != std::string::npos;
    }

    /// Whether a socket is bound to this port of the loopback address. `protocol` is tcp or udp.
    static bool is_bound(const std::string& protocol, const std::string& port);

private:
    std::map<std::string, std::optional<std::string>> variables_;
};

}  // namespace gobo::test
