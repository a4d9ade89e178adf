#include "scatter_files.hpp"

#include <algorithm>
#include <deque>

#include "fail.hpp"
#include "output_file.hpp"
#include "text.hpp"

namespace gobo {
namespace {

namespace fs = std::filesystem;

std::string extension_of(const std::string& name) {
    return lower_case(fs::path(name).extension().string());
}

}  // namespace

fs::path ScatterFiles::tileset_of(const std::string& name) const {
    return fs::path(name).replace_extension(fmt::format("tiles-{}.png", levels_.value_or(0)));
}

std::string ScatterFiles::contents_of(const std::string& name, const ScatterLayout& layout) const {
    const std::string extension = extension_of(name);
    if (extension == ".csv") return as_csv(layout);
    if (extension == ".json") return as_json(layout);
    if (extension == ".svg") return as_svg(layout);
    return extension == ".png" ? as_png(layout) : as_tiled_map(layout, tileset_of(name).filename().string());
}

ScatterFiles::ScatterFiles(std::vector<std::string> names, std::optional<int> levels, bool overwrite)
    : names_(std::move(names)), levels_(levels), overwrite_(overwrite) {
    const std::array<std::string, 5> known{".csv", ".json", ".tmj", ".png", ".svg"};
    for (const std::string& name : names_) {
        if (std::ranges::count(known, extension_of(name)) == 0)
            fail<UsageError>("cannot tell the format of '{}' from its extension; {}", name,
                             suggest(extension_of(name), known));
    }
}

std::vector<std::string> ScatterFiles::all_names() const {
    std::vector<std::string> all = names_;
    for (const std::string& name : names_) {
        std::error_code unreachable;
        if (levels_ && extension_of(name) == ".tmj" && !fs::exists(tileset_of(name), unreachable))
            all.push_back(tileset_of(name).string());
    }
    return all;
}

void ScatterFiles::check() const {
    for (const std::string& name : all_names()) check_output_path(name, overwrite_);
}

void ScatterFiles::write(const ScatterLayout& layout) const {
    std::deque<OutputFile> files;
    for (const std::string& name : all_names()) {
        const bool given = files.size() < names_.size();
        files.emplace_back(name, overwrite_, OutputFile::Check::at_commit)
            .write(given ? contents_of(name, layout) : tileset_png(std::get<LevelGrid>(layout)));
    }
    FirstError error;
    for (OutputFile& file : files) error.attempt([&] { file.commit(); });
    error.rethrow();
}

}  // namespace gobo
