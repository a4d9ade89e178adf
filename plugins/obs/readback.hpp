#pragma once

#include "look.hpp"

namespace gobo::plugin {

/// Takes what a filter lies on from the GPU to a Look, and draws the last result. It never draws the source
/// itself. All but the destructor are called inside OBS's graphics context.
class Readback {
public:
    explicit Readback(obs_source_t* filter) : filter_(filter) {}
    ~Readback();

    /// Once for each of OBS's frames. It maps the copy that it asked for a frame ago, so it waits for no GPU.
    void exchange(Look& look, double seconds);
    /// Keeps the source as it is now, for one whose frame has the look on it already.
    void hold();
    /// Black until there is a result.
    void draw() const;

private:
    using Target = Owner<gs_texrender_t, gs_texrender_destroy>;

    std::pair<unsigned, unsigned> size() const;
    /// Gives the texture, with straight alpha, or null if it cannot be made.
    gs_texture_t* capture(Target& target, const std::function<void()>& draw_source) const;
    void submit_staged(Look& look);
    void upload(const Picture& result);

    obs_source_t* filter_;
    Target bare_;
    Owner<gs_stagesurf_t, gs_stagesurface_destroy> staging_;
    std::optional<double> staged_at_;
    Owner<gs_texture_t, gs_texture_destroy> result_;
    Target held_;
    /// One of those two.
    gs_texture_t* shown_ = nullptr;
};

}  // namespace gobo::plugin
