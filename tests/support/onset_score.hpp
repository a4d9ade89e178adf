#pragma once

#include <algorithm>

#include "audio_analyzer.hpp"
#include "drum_loop.hpp"

namespace gobo::test {

struct OnsetScore {
    /// Hits that show in their own frame or the next.
    int found = 0;
    /// Frames with an onset that no hit accounts for.
    int false_onsets = 0;
};

inline OnsetScore score_onsets(const DrumLoop& loop, int fps = 60) {
    AudioAnalyzer analyzer(drum_rate, 1);
    const std::size_t step = drum_rate / fps;
    std::vector<bool> shows;
    for (std::size_t at = 0; at + step <= loop.samples.size(); at += step) {
        analyzer.push(std::span(loop.samples).subspan(at, step));
        const auto audio = analyzer.analyze(Rate{fps}.time_of(1));
        shows.push_back(std::ranges::any_of(
            std::span(audio->history).last(std::min<std::size_t>(audio->frame_hops, audio->history.size())),
            [](const AudioAnalysis::Levels& levels) { return levels.back() > 0; }));
    }
    OnsetScore score;
    for (const double time : loop.hits) {
        const auto frame = static_cast<std::size_t>(time * fps);
        score.found += shows.at(frame) || shows.at(frame + 1) ? 1 : 0;
        // A hop may count for two frames.
        std::fill_n(shows.begin() + static_cast<std::ptrdiff_t>(frame), 3, false);
    }
    score.false_onsets = static_cast<int>(std::ranges::count(shows, true));
    return score;
}

}  // namespace gobo::test
