#include "compositor.hpp"

#include <backends/imgui_impl_opengl3.h>

#include <algorithm>
#include <cmath>
#include <string_view>
#include <utility>

#include "software_gl.hpp"

namespace gobo::studio {
namespace {

template <class Item>
std::size_t hash_of(const ImVector<Item>& items) {
    return std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(items.Data), static_cast<std::size_t>(items.size_in_bytes())});
}

Rect extent_of(const ImDrawList& list) {
    const Rect none(FLT_MAX, FLT_MAX, -FLT_MAX, -FLT_MAX);
    Rect drawn = none;
    Rect allowed = none;
    for (const ImDrawVert& vertex : list.VtxBuffer) drawn.include({vertex.pos, vertex.pos});
    for (const ImDrawCmd& command : list.CmdBuffer) {
        allowed.include(Rect(command.ClipRect));
        if (command.UserCallback != nullptr) drawn.include(Rect(command.ClipRect));
    }
    return {greater(drawn.min, allowed.min), lesser(drawn.max, allowed.max)};
}

}  // namespace

Compositor::Compositor(const GladGLContext& gl)
    : gl_(gl), is_software_(is_software_renderer(reinterpret_cast<const char*>(gl.GetString(GL_RENDERER)))) {
    gl_.GenFramebuffers(1, &framebuffer_);
    gl_.GenTextures(1, &pixels_);
}

void Compositor::invalidate(const Rect& area) {
    if (area.is_empty()) return;
    Rect whole = area;
    whole.clip_to({0, 0, max_side, max_side});
    whole = {floored(whole.min), {std::ceil(whole.max.x), std::ceil(whole.max.y)}};
    const auto overlaps = [&](const Rect& other) { return other.overlaps(whole); };
    for (auto met = std::ranges::find_if(spoiled_, overlaps); met != spoiled_.end();
         met = std::ranges::find_if(spoiled_, overlaps)) {
        whole.include(*met);
        spoiled_.erase(met);
    }
    spoiled_.push_back(whole);
}

void Compositor::resize(Size size) {
    size_ = size;
    // Stored just as a window is, in BGRA and from the top, the pixels are copied to it and not drawn. That
    // is several times as fast in software.
    gl_.BindTexture(GL_TEXTURE_2D, pixels_);
    gl_.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, size.width, size.height, 0, GL_BGRA, GL_UNSIGNED_BYTE, nullptr);
    gl_.FramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, pixels_, 0);
    if (is_software_ && gl_.MESA_framebuffer_flip_y != 0)
        gl_.FramebufferParameteriMESA(GL_FRAMEBUFFER, GL_FRAMEBUFFER_FLIP_Y_MESA, GL_TRUE);
    invalidate_all();
}

void Compositor::compare(const ImDrawData& data) {
    std::map<std::size_t, Rect> before = std::exchange(painted_, {});
    for (int i = 0; i < data.CmdListsCount; ++i) {
        const ImDrawList* list = data.CmdLists[i];
        const std::size_t hash =
            (hash_of(list->VtxBuffer) * 31 + hash_of(list->IdxBuffer)) * 31 + hash_of(list->CmdBuffer);
        if (!painted_.insert(before.extract(hash)).inserted)
            invalidate(painted_.insert_or_assign(hash, extent_of(*list)).first->second);
    }
    for (const auto& [hash, area] : before) invalidate(area);
}

void Compositor::repaint(ImDrawData& data, const Rect& area) {
    const ImVec4 behind = ImGui::ColorConvertU32ToFloat4(color::stage);
    gl_.Enable(GL_SCISSOR_TEST);
    gl_.Scissor(static_cast<int>(area.min.x), size_.height - static_cast<int>(area.max.y),
                static_cast<int>(area.width()), static_cast<int>(area.height()));
    gl_.ClearColor(behind.x, behind.y, behind.z, 1);
    gl_.Clear(GL_COLOR_BUFFER_BIT);
    gl_.Disable(GL_SCISSOR_TEST);

    std::vector<std::pair<ImDrawCmd*, ImVec4>> clips;
    for (int i = 0; i < data.CmdListsCount; ++i) {
        for (ImDrawCmd& command : data.CmdLists[i]->CmdBuffer) {
            Rect clip(command.ClipRect);
            clip.clip_to(area);
            clips.emplace_back(
                &command, std::exchange(command.ClipRect, {clip.min.x, clip.min.y, clip.max.x, clip.max.y}));
        }
    }
    ImGui_ImplOpenGL3_RenderDrawData(&data);
    for (const auto& [command, clip] : clips) command->ClipRect = clip;
}

bool Compositor::paint(ImDrawData& data) {
    const Size size{static_cast<int>(data.DisplaySize.x), static_cast<int>(data.DisplaySize.y)};
    gl_.BindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    if (size != size_) resize(size);
    compare(data);
    for (const Rect& area : spoiled_) repaint(data, area);
    return !std::exchange(spoiled_, {}).empty();
}

void Compositor::copy_to_window() {
    const auto [width, height] = size_;
    gl_.BindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    gl_.BlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
}

}  // namespace gobo::studio
