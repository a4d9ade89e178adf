#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "ansi.hpp"
#include "pacer.hpp"
#include "terminal.hpp"
#include "text.hpp"
#include "text_sinks.hpp"
#include "tty.hpp"
#include "typesetter.hpp"

namespace gobo {
namespace text {
namespace {

/// Half blocks are cells of this many pixels.
constexpr Size pixel_pair{1, 2};

bool is_indexed(const TermOptions& options) {
    if (options.colors != TermColors::detect) return options.colors == TermColors::indexed;
    return !tty::has_true_color(options.fd);
}

/// The most tiles, each `span` columns wide, that fit the screen and have the shape of `picture`; but no
/// more than a frame can hold at `cell_width` pixels a column. The result fills its room one way and
/// fits it the other, so a picture of the result's own shape gives the same result again.
Size fit(Size picture, Size screen, int cell_width, int span) {
    const std::int64_t columns = std::max(1, std::min(screen.width, max_side / cell_width) / span);
    const std::int64_t row_pixels = columns * span * cell_width * 2 * cell_width;
    const std::int64_t rows =
        std::min<std::int64_t>({screen.height, max_side / (2 * cell_width), max_pixels / row_pixels});
    // The picture's sides in tiles, times a common factor. A terminal's cell is twice as tall as wide.
    const std::int64_t across = picture.width * 2;
    const std::int64_t down = picture.height * span;
    const auto scaled = [](std::int64_t side, std::int64_t to, std::int64_t from) {
        return static_cast<int>(std::max<std::int64_t>(1, (2 * side * to + from) / (2 * from)));
    };
    if (across * rows >= down * columns) return {static_cast<int>(columns), scaled(down, columns, across)};
    return {scaled(across, rows, down), static_cast<int>(rows)};
}

Size above_prompt(Size screen) {
    return {screen.width, std::max(1, screen.height - 1)};
}

class TermSink final : public Sink {
public:
    TermSink(const TermOptions& options, Host& host, const StopFlag& stop)
        : stop_(stop),
          paced_(options.paced),
          indexed_(is_indexed(options)),
          terminal_(options.fd, stop),
          typesetter_(host, indexed_) {}

    bool is_text() const override { return true; }
    Needs needs(bool has_cells) const override { return {.pixels = !has_cells, .cells = has_cells}; }
    std::int64_t dropped() const override { return dropped_; }

    Size preferred_size(Size own, std::optional<Size> chain_cell) const override {
        const Size cell = chain_cell.value_or(pixel_pair);
        const Size screen = terminal_.size();
        const Size tiles = fit(own, still_ ? above_prompt(screen) : screen, cell.width, 1);
        const int rows = std::max(1, tiles.height * 2 * cell.width / cell.height);
        return {tiles.width * cell.width, rows * cell.height};
    }

    int backlog() const override { return 1; }

    void open(const StreamInfo& info) override {
        still_ = info.still;
        live_ = info.live;
    }

    std::string describe() const override {
        const Size screen = terminal_.size();
        return fmt::format("terminal of {}x{}, {}{}", screen.width, screen.height,
                           indexed_ ? "256 colours" : "true colour", paced_ ? "" : ", unpaced");
    }

    void write(const Frame& frame) override {
        const bool first = !std::exchange(started_, true);
        only_frame_ = first || still_ ? std::optional(frame) : std::nullopt;
        if (still_) return;
        if (first) terminal_.take_over();
        if (paced_ && !live_) {
            const auto due = pacer_.schedule(frame.pts, frame.duration, Clock::now());
            if (!due) {
                ++dropped_;
                return;
            }
            sleep_until(*due, stop_);
        }
        const Clock::time_point began = Clock::now();
        const Size screen = terminal_.size();
        terminal_.write(painter_.paint(typeset(frame, screen), screen));
        pacer_.drew(Clock::now() - began);
    }

    void finish() override {
        if (paced_ && !live_ && !only_frame_) sleep_until(pacer_.end(), stop_);
        terminal_.give_back();
        if (!only_frame_) return;
        std::string lines;
        encode_ansi(typeset(*only_frame_, above_prompt(terminal_.size())), lines);
        only_frame_.reset();
        terminal_.write(lines);
    }

private:
    const Page& typeset(const Frame& frame, Size screen) {
        if (const CellGrid* grid = frame.cells.get()) {
            const Size picture{grid->columns * grid->cell.width, grid->rows * grid->cell.height};
            // Characters cannot be enlarged: repeating them would only double the strokes.
            const int span = span_of(*grid);
            const Size room{std::min(screen.width, grid->columns * span), screen.height};
            return typesetter_.characters(*grid, fit(picture, room, grid->cell.width, span));
        }
        const Size tiles = fit(frame.format.size, screen, pixel_pair.width, 1);
        return typesetter_.half_blocks(frame, {tiles.width, tiles.height * pixel_pair.height});
    }

    const StopFlag& stop_;
    bool paced_;
    bool indexed_;
    Terminal terminal_;
    Typesetter typesetter_;
    ScreenPainter painter_;
    Pacer pacer_;
    std::atomic<bool> still_ = false;
    std::atomic<std::int64_t> dropped_ = 0;
    /// Then frames come when they are due.
    bool live_ = false;
    bool started_ = false;
    /// What finish() leaves printed: a still, or the first frame until a second one comes.
    std::optional<Frame> only_frame_;
};

}  // namespace
}  // namespace text

std::unique_ptr<Sink> make_term_sink(const TermOptions& options, Host& host, const StopFlag& stop) {
    return std::make_unique<text::TermSink>(options, host, stop);
}

}  // namespace gobo
