#include <ft2build.h>
#include FT_FREETYPE_H

#include <shlobj.h>

#include <algorithm>
#include <array>
#include <vector>

#include "installed_fonts.hpp"
#include "text.hpp"
#include "win32.hpp"

namespace gobo {
namespace {

namespace fs = std::filesystem;

/// Consolas and Courier New in bold, then Windows' fonts for symbols, Japanese, Korean and Chinese.
constexpr std::array preferred{"consolab.ttf", "courbd.ttf",   "seguisym.ttf",
                               "msgothic.ttc", "malgunbd.ttf", "msyhbd.ttc"};

/// Windows names fonts and hides their files, which FreeType needs; so this looks in the folders.
class FontFolders final : public InstalledFonts {
public:
    FontFolders() {
        FT_Library library = nullptr;
        FT_Init_FreeType(&library);
        library_.reset(library);
        for (const fs::path& folder :
             {win32::known_folder(FOLDERID_Fonts),
              win32::known_folder(FOLDERID_LocalAppData) / L"Microsoft\\Windows\\Fonts"}) {
            std::error_code missing;
            for (const fs::path& file : fs::directory_iterator(folder, missing)) {
                const std::string extension = lower_case(file.extension().string());
                if (extension == ".ttf" || extension == ".otf" || extension == ".ttc") files_.push_back(file);
            }
        }
        std::ranges::sort(files_, {}, [](const fs::path& file) {
            const std::string name = lower_case(file.filename().string());
            return std::pair(std::ranges::find(preferred, name), name);
        });
    }

    std::optional<FontFile> find(char32_t glyph) override {
        for (std::size_t i = 0; i < files_.size(); ++i) {
            if (i == faces_.size()) {
                FT_Face opened = nullptr;
                FT_New_Face(library_.get(), files_[i].string().c_str(), 0, &opened);
                faces_.emplace_back(opened);
            }
            FT_Face face = faces_[i].get();
            if (face != nullptr && !FT_HAS_COLOR(face) && FT_Get_Char_Index(face, glyph) != 0)
                return FontFile{files_[i].string()};
        }
        return std::nullopt;
    }

private:
    win32::Owner<FT_Library, FT_Done_FreeType> library_;
    std::vector<fs::path> files_;
    /// Of the first files, as far as any search has gone. Null for one that is no font.
    std::vector<win32::Owner<FT_Face, FT_Done_Face>> faces_;
};

}  // namespace

std::unique_ptr<InstalledFonts> InstalledFonts::open() {
    return std::make_unique<FontFolders>();
}

}  // namespace gobo
