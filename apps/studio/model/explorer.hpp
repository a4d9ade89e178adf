#pragma once

#include "gobo/halftone.hpp"
#include "kernel_grid.hpp"
#include "preview_cache.hpp"

namespace gobo::studio {

/// Several dither kernels side by side on one picture, of which one is being edited.
class Explorer {
public:
    enum class Picture { ramp, greys, hues, source };

    static constexpr std::size_t most_kernels = 6;

    Explorer(TaskQueue& tasks, HostMaker make_host);

    /// With no kernels, the present ones stay. `params` is JSON, as params() gives it.
    void restore(const std::vector<std::string>& kernels, const std::string& params);

    /// Each is a name, or weights. One that is being edited may not be valid.
    const std::vector<std::string>& kernels() const { return now_.kernels; }
    std::size_t selected() const { return now_.selected; }
    void select(std::size_t index);
    /// A copy of the selected one.
    void add();
    void remove(std::size_t index);

    /// Makes the selected one this. Throws if it is no kernel.
    void start_from(const std::string& kernel);

    /// Of the selected one, if it has weights.
    const std::optional<KernelGrid>& grid() const { return now_.grid; }
    void edit(const KernelGrid& grid);

    /// A dither effect that holds what the kernels share, such as the palette.
    const EffectSpec& settings() const { return now_.settings[0]; }
    std::string params() const;
    void set(const std::string& parameter, const Value& value);
    /// The parameters of settings() that are set here.
    static const std::vector<std::string>& shared_parameters();

    /// Those, with the selected kernel.
    std::vector<std::pair<std::string, Value>> choice() const;

    /// All that has changed since the last call is one step for undo().
    void end_step();
    void undo();
    void redo();

    /// `source` is used, with its number, when the picture is that.
    const PreviewCache::Preview& preview(std::size_t index, Size room, const Frame& source,
                                         std::int64_t source_number);

    /// Those of the latest preview, if they are 256 or fewer.
    const halftone::Palette& colors() const { return colors_; }

    /// Whether the latest preview of the selected one has no fault.
    bool works() const { return works_; }

    Picture picture = Picture::ramp;

private:
    struct Step {
        std::vector<std::string> kernels{"floyd-steinberg", "atkinson", "blue-noise", "maze"};
        std::size_t selected = 0;
        std::optional<KernelGrid> grid;
        ChainSpec settings = make_chain({{"dither"}});
    };

    Step now_;
    std::vector<Step> steps_;
    std::size_t at_ = 0;
    bool works_ = true;
    halftone::Palette colors_;
    PreviewCache previews_;
};

}  // namespace gobo::studio
