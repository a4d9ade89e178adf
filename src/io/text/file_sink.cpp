#include <algorithm>
#include <array>
#include <filesystem>

#include "ansi.hpp"
#include "fail.hpp"
#include "frame_files.hpp"
#include "html.hpp"
#include "plain.hpp"
#include "svg_sink.hpp"
#include "text.hpp"
#include "text_sinks.hpp"
#include "typesetter.hpp"

namespace gobo {
namespace text {
namespace {

constexpr int max_half_block_columns = 240;

struct Format {
    std::string_view extension;
    std::string_view description;
    void (*encode)(const Page&, std::string&);
};

constexpr std::array file_formats{
    Format{".txt", "plain UTF-8 text", encode_plain},
    Format{".ans", "ANSI text in true colour", encode_ansi},
    Format{".html", "HTML text", encode_html},
};

Size half_block_size(Size own) {
    const int width = std::min(own.width, max_half_block_columns);
    return {width, std::max(1, (own.height * width + own.width / 2) / own.width)};
}

class FileSink final : public Sink {
public:
    FileSink(const Format& format, const std::string& path, bool overwrite, Host& host)
        : format_(format), files_(path, overwrite), typesetter_(host, false) {}

    bool is_text() const override { return true; }
    Needs needs(bool has_cells) const override { return {.pixels = !has_cells, .cells = has_cells}; }
    std::optional<std::int64_t> frame_limit() const override { return files_.frame_limit(); }
    void open(const StreamInfo& info) override { files_.open(info.live); }
    std::string describe() const override {
        return fmt::format("'{}' ({})", files_.path().string(), format_.description);
    }

    void write(const Frame& frame) override {
        const CellGrid* grid = frame.cells.get();
        format_.encode(grid != nullptr ? typesetter_.characters(*grid, {grid->columns, grid->rows})
                                       : typesetter_.half_blocks(frame, half_block_size(frame.format.size)),
                       bytes_);
        files_.write(bytes_);
    }

    void commit() override { files_.commit(); }
    std::string commit_partial() override { return files_.commit_partial().string(); }

private:
    Format format_;
    FrameFiles files_;
    Typesetter typesetter_;
    std::string bytes_;
};

}  // namespace
}  // namespace text

std::vector<std::string> text_extensions() {
    std::vector<std::string> extensions;
    extensions.reserve(text::file_formats.size() + 1);
    for (const text::Format& format : text::file_formats) extensions.emplace_back(format.extension);
    extensions.emplace_back(".svg");
    return extensions;
}

std::unique_ptr<Sink> make_text_file_sink(const std::string& path, bool overwrite, Host& host) {
    const std::string extension = lower_case(std::filesystem::path(path).extension().string());
    if (extension == ".svg") return text::make_svg_sink(path, overwrite);
    for (const text::Format& format : text::file_formats) {
        if (format.extension == extension)
            return std::make_unique<text::FileSink>(format, path, overwrite, host);
    }
    fail<UsageError>("'{}' is not a text format; {}", path, suggest(extension, text_extensions()));
}

}  // namespace gobo
