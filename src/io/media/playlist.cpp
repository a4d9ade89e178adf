extern "C" {
#include <libavutil/avstring.h>
}

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>

#include "av.hpp"
#include "media.hpp"

namespace gobo {
namespace {

namespace fs = std::filesystem;

bool is_playlist(const fs::path& path) {
    std::string start(8, ' ');
    std::ifstream(path, std::ios::binary).read(start.data(), std::ssize(start));
    return start == "ffconcat" || start.starts_with("#EXTM3U") || start.starts_with("<?xml") ||
           start.starts_with("<MPD");
}

/// All that might be a name: HLS has whole lines, ffconcat a token after `file`, and HLS and DASH text
/// between quotes or tags.
std::vector<std::string> names_in(std::string line) {
    line.erase(line.find_last_not_of(" \t\r") + 1);
    line.erase(0, line.find_first_not_of(" \t"));
    std::vector<std::string> names{line};
    if (line.starts_with("file")) {
        const char* rest = line.c_str() + 4;
        const std::unique_ptr<char, void (*)(void*)> token(media::allocated(av_get_token(&rest, " \t")),
                                                           av_free);
        names.emplace_back(token.get());
    }
    for (std::size_t at = 0, end = 0; (end = line.find_first_of("\"<>", at)) != std::string::npos;
         at = end + 1)
        names.push_back(line.substr(at, end - at));
    return names;
}

void add_listed(const fs::path& list, std::set<fs::path>& found) {
    if (std::error_code missing; !fs::is_regular_file(list, missing) || !is_playlist(list)) return;
    std::ifstream text(list);
    for (std::string line; std::getline(text, line);) {
        for (const std::string& name : names_in(line)) {
            std::error_code missing;
            const fs::path file = fs::canonical(list.parent_path() / name, missing);
            if (fs::is_regular_file(file, missing) && found.insert(file).second) add_listed(file, found);
        }
    }
}

}  // namespace

std::vector<std::string> listed_files(const std::string& path) {
    std::set<fs::path> found;
    add_listed(path, found);
    std::vector<std::string> names(found.size());
    std::ranges::transform(found, names.begin(), [](const fs::path& file) { return file.string(); });
    return names;
}

}  // namespace gobo
