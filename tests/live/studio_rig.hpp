#pragma once

#include "eventually.hpp"
#include "files.hpp"
#include "frames.hpp"
#include "studio.hpp"

namespace gobo::test {

/// The studio without its window. Its state and its captures are kept in `folder`.
struct StudioRig : studio::Studio {
    using Output = studio::OutputControls::Kind;

    explicit StudioRig(const TempDir& folder, studio::Launch launch = {})
        : Studio((launch.state_file = folder / "state/studio.json", launch), [] {}) {
        outputs.folder = folder / "captures";
    }

    template <class Condition>
    bool until(Condition condition) {
        return eventually([&] { return update(), condition(); });
    }

    /// Waits for every change to have been answered, and for a picture.
    bool settles() {
        return until([&] { return chain.is_settled() && player.is_settled() && status().serial > 0; });
    }

    bool says(const std::string& words) {
        return until([&] { return said().find(words) != std::string::npos; });
    }

    std::string said() const {
        std::string all;
        for (const studio::Notice& notice : notices.all()) all += notice.text + "\n";
        return all;
    }

    /// Whether the middle of the picture comes to have this colour.
    bool shows(Rgba color, int tolerance = 3) {
        return until([&] {
            const Frame& frame = status().output;
            const Size size = frame.format.size;
            return status().serial > 0 &&
                   color_distance(color_at(frame, size.width / 2, size.height / 2), color) <= tolerance;
        });
    }

    bool turns(Output kind, bool on) {
        outputs.set(kind, on);
        return until([&] {
            return outputs.output(kind).state.phase ==
                   (on ? OutputState::Phase::on : OutputState::Phase::off);
        });
    }

    /// The path of a new snapshot.
    std::string snap() {
        notices = {};
        snapshot();
        EXPECT_TRUE(says("Saved ")) << said();
        const std::string text = said().substr(said().find("Saved ") + 6);
        return text.substr(0, text.find('\n'));
    }
};

}  // namespace gobo::test
