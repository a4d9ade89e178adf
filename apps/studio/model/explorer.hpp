#pragma once

#include "gobo/halftone.hpp"
#include "kernel_grid.hpp"
#include "proofs.hpp"

namespace gobo::studio {

/// Several dither kernels side by side on one picture, of which one is being edited.
class Explorer {
public:
    enum class Picture { ramp, greys, hues, source };

    static constexpr std::size_t most_kernels = 6;

    Explorer(Mailbox& mail, HostMaker make_host);

    /// With no kernels, the present ones stay.
    void restore(const std::vector<std::string>& kernels, const std::vector<Chain::Assignment>& params);

    /// Each is a name, or weights. One that is being edited may not be valid.
    const std::vector<std::string>& kernels() const { return kernels_; }
    std::size_t selected() const { return selected_; }
    void select(std::size_t index);
    /// A copy of the selected one.
    void add();
    void remove(std::size_t index);

    /// Makes the selected one this. Throws if it is no kernel.
    void start_from(const std::string& kernel);

    /// Of the selected one, if it has weights.
    const std::optional<KernelGrid>& grid() const { return grid_; }
    void edit(const KernelGrid& grid);

    /// A dither effect that holds what the kernels share, such as the palette.
    const ChosenEffect& settings() const { return settings_; }
    void set(const std::string& parameter, const std::string& text);
    /// The parameters of settings() that are set here.
    static const std::vector<std::string>& shared_parameters();

    /// Those, with the selected kernel.
    std::vector<Chain::Assignment> choice() const;

    /// All that has changed since the last call is one step for undo().
    void end_step();
    void undo();
    void redo();

    /// `source` is used, with its number, when the picture is that.
    const Proofs::Proof& proof(std::size_t index, Size room, const Frame& source, std::int64_t source_number);

    /// Those of the latest proof, if they are 256 or fewer.
    const halftone::Palette& colors() const { return colors_; }

    /// Whether the latest proof of the selected one has no fault.
    bool works() const { return works_; }

    Picture picture = Picture::ramp;

private:
    struct Step {
        std::vector<std::string> kernels;
        std::size_t selected = 0;
        std::optional<KernelGrid> grid;
        ChosenEffect settings;
    };

    void go_to(std::size_t step);

    std::vector<Step> steps_;
    std::size_t at_ = 0;
    bool works_ = true;
    std::vector<std::string> kernels_{"floyd-steinberg", "atkinson", "blue-noise", "maze"};
    std::size_t selected_ = 0;
    std::optional<KernelGrid> grid_;
    ChosenEffect settings_;
    halftone::Palette colors_;
    Proofs proofs_;
};

}  // namespace gobo::studio
