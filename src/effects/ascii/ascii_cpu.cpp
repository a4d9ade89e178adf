#include <algorithm>

#include "ascii.hpp"
#include "ascii_steps.hpp"
#include "kernel/row_writer.hpp"

namespace gobo {
namespace {

class AsciiCpu final : public Ascii {
public:
    explicit AsciiCpu(const Services& services)
        : Ascii(services), threads_(services.threads), scratch_(threads_.size()) {}

private:
    void adopt(const AsciiPlan& plan, const FrameFormat& output, bool forget) override {
        const auto [columns, rows] = plan.grid;
        const auto reset = [&plan](CellPlane& plane, int count, std::int16_t value) {
            plane.resize(plan.grid.width, count);
            plane.fill(value);
        };
        reset(cells_.leader, rows + 2, no_direction);
        reset(cells_.lead, rows + 2, 0);
        for (CellPlane& mean : cells_.mean) reset(mean, rows, 255);
        for (int c = 0; c < 3; ++c) {
            reset(cells_.tilt[c], rows, 0);
            cells_.ink[c].resize(columns, rows);
            cells_.ground[c].resize(columns, rows);
        }
        cells_.luma.resize(columns, rows);
        cells_.glyph.resize(columns, rows);
        if (plan.shows_samples()) cells_.shown.resize(plan.samples.width, plan.samples.height);
        if (forget) {
            // Further from any colour than the widest deadband.
            for (CellPlane& held : cells_.held) reset(held, rows, -256);
            for (CellPlane& held : cells_.held_tilt) reset(held, rows, 0);
            reset(cells_.stroke, rows, no_direction);
        }
        for (int plane = 0; plane < output.plane_count(); ++plane) tiles_[plane].fill(plan, output, plane);
    }

    Frame run(const AsciiPlan& plan, const Frame& input, const FrameFormat& format, bool pixels) override {
        if (plan.lighting) cells_.curves.update(*plan.lighting, plan.grid);
        const int least = least_band(format.size.width * plan.cell.height);
        threads_.for_bands(plan.grid.height, least, [&](int begin, int end, int worker) {
            if (plan.edges) return count_votes(plan, input, begin, end, cells_, scratch_[worker]);
            for (int row = begin; row < end; ++row) take_means(plan, input, row, cells_, scratch_[worker]);
        });

        Frame output = pixels ? frames_.make(format) : Frame{.format = format};
        threads_.for_bands(
            plan.grid.height, pixels ? least : plan.grid.height, [&](int begin, int end, int worker) {
                AsciiScratch& scratch = scratch_[worker];
                for (int row = begin; row < end; ++row) {
                    choose_cells(plan, row, cells_, scratch);
                    if (plan.view != AsciiSettings::View::result) {
                        draw_view(plan, row, RowWriter(input, output, RowWriter::color, scratch.bytes));
                        continue;
                    }
                    for (int plane = 0; pixels && plane < format.plane_count(); ++plane) {
                        draw_cells(plan, tiles_[plane], cells_, row, input, output, plane, scratch);
                    }
                }
            });
        return output;
    }

    Channels view_color(const AsciiPlan& plan, int x, int y) const {
        if (plan.shows_samples()) return plan.view_colors[cells_.shown[y / plan.step][x / plan.step]];
        const int column = x / plan.cell.width;
        const int row = y / plan.cell.height;
        if (plan.view == AsciiSettings::View::votes) return plan.view_colors[cells_.stroke[row][column]];
        Channels mean{};
        for (int c = 0; c < 3; ++c) mean[c] = cells_.held[c][row][column];
        return mean;
    }

    void draw_view(const AsciiPlan& plan, int row, const RowWriter& writer) const {
        const Size size = plan.format.size;
        for (int y = row * plan.cell.height; y < std::min((row + 1) * plan.cell.height, size.height); ++y) {
            for (int x = 0; x < size.width; ++x) {
                const Channels color = view_color(plan, x, y);
                for (int c = 0; c < 3; ++c) writer.row(y, c)[x] = color[c];
            }
            writer.finish(y);
        }
    }

    void read_choices(const AsciiPlan& plan, std::span<CellChoice> choices) override {
        auto choice = choices.begin();
        for (int row = 0; row < plan.grid.height; ++row) {
            for (int column = 0; column < plan.grid.width; ++column, ++choice) {
                for (int c = 0; c < 3; ++c) {
                    choice->ink[c] = cells_.ink[c][row][column];
                    choice->ground[c] = cells_.ground[c][row][column];
                }
                choice->ink[3] = choice->ground[3] = cells_.mean[3][row][column];
                choice->glyph = cells_.glyph[row][column];
            }
        }
    }

    Frame draw(const AsciiPlan& plan, std::span<const CellChoice> choices, const Frame& input,
               const FrameFormat& format) override {
        Frame output = frames_.make(format);
        const int least = least_band(format.size.width * plan.cell.height);
        threads_.for_bands(plan.grid.height, least, [&](int begin, int end, int worker) {
            for (int row = begin; row < end; ++row) {
                for (int column = 0; column < plan.grid.width; ++column) {
                    const CellChoice& choice = choices[row * plan.grid.width + column];
                    for (int c = 0; c < 3; ++c) {
                        cells_.ink[c][row][column] = choice.ink[c];
                        cells_.ground[c][row][column] = choice.ground[c];
                    }
                    cells_.glyph[row][column] = static_cast<std::int16_t>(choice.glyph);
                }
                for (int plane = 0; plane < format.plane_count(); ++plane)
                    draw_cells(plan, tiles_[plane], cells_, row, input, output, plane, scratch_[worker]);
            }
        });
        return output;
    }

    void take_samples(const Frame& input, FrameSamples& samples) override { samples.take(input); }
    Frame in_memory(const Frame& input) override { return input; }

    ThreadPool& threads_;
    std::vector<AsciiScratch> scratch_;
    AsciiCells cells_;
    std::array<PlaneTiles, 4> tiles_;
    FramePool frames_;
};

}  // namespace

std::unique_ptr<Effect> make_ascii_cpu(const Services& services) {
    return std::make_unique<AsciiCpu>(services);
}

}  // namespace gobo
