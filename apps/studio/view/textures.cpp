#include "textures.hpp"

#include <bit>

namespace gobo::studio {

ImTextureID Textures::of(const PreviewCache::Preview& preview) {
    Held& held = held_[&preview];
    if (held.name == 0) gl_.GenTextures(1, &held.name);
    if (std::exchange(held.serial, preview.serial) != preview.serial) {
        compositor_.invalidate({ImGui::GetItemRectMin(), ImGui::GetItemRectMax()});
        const Frame& frame = *preview.frame;
        gl_.BindTexture(GL_TEXTURE_2D, held.name);
        gl_.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
        gl_.TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
        gl_.PixelStorei(GL_UNPACK_ROW_LENGTH, static_cast<GLint>(frame.planes[0].stride / 4));
        gl_.TexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, frame.format.size.width, frame.format.size.height, 0,
                       GL_RGBA, GL_UNSIGNED_BYTE, frame.planes[0].data);
        gl_.PixelStorei(GL_UNPACK_ROW_LENGTH, 0);
    }
    return std::bit_cast<ImTextureID>(std::uintptr_t{held.name});
}

}  // namespace gobo::studio
