#include "outputs.hpp"

#include <algorithm>
#include <filesystem>

#include "cameras.hpp"
#include "expected.hpp"
#include "fail.hpp"
#include "reconnecting_sink.hpp"
#include "sharing.hpp"
#include "text.hpp"
#include "window.hpp"

namespace gobo {
namespace {

using Kind = Endpoint::Kind;

class NullSink final : public Sink {
public:
    bool prefers_yuv() const override { return true; }
    void open(const StreamInfo& /*info*/) override {}
    std::string describe() const override { return "null: nothing is written"; }
    void write(const Frame& /*frame*/) override {}
};

std::unique_ptr<Sink> make_file_sink(const std::string& name, const EncodeOptions& options, Host& host,
                                     const Warn& warn) {
    const std::string extension = lower_case(std::filesystem::path(name).extension().string());
    std::vector<std::string> known = media_extensions();
    if (std::ranges::count(known, extension) > 0) return make_media_sink(name, options, warn);
    if (std::ranges::count(text_extensions(), extension) > 0) {
        refuse_encoding(options, name);
        return make_text_file_sink(name, options.overwrite, host);
    }
    std::ranges::copy(text_extensions(), std::back_inserter(known));
    if (!extension.empty())
        fail<UsageError>("cannot write '{}' files; {}", extension, suggest(extension, known));
    if (std::error_code missing; name.ends_with('/') || std::filesystem::is_directory(name, missing)) {
        fail<UsageError>(
            "an output is a file, not a folder; to name it after the input, write it as in -o "
            "'out/{{name}}.png'");
    }
    // It may be a stream's address without its scheme, and end in a key.
    const std::filesystem::path folder = std::filesystem::path(name).parent_path();
    if (std::error_code missing; !folder.empty() && !std::filesystem::exists(folder, missing))
        fail<UsageError>(
            "an output has no extension to tell its format; if it is a stream, begin it with rtmp:// or the "
            "like");
    known.insert(known.begin(), {"vcam", sharing().word, "window", "term", "null", "-"});
    fail<UsageError>("the output '{}' has no extension to tell its format; {}", name, suggest(name, known));
}

}  // namespace

Endpoint default_output() {
    return parse_output(has_display() ? "window" : "term");
}

std::unique_ptr<Sink> make_sink(const Endpoint& output, const EncodeOptions& options, const TermOptions& term,
                                Host& host, const StopFlag& stop, const Warn& warn, bool interop) {
    if (options.matrix && (output.kind != Kind::vcam || !expected_here().vcam_has_matrix))
        fail<UsageError>("--matrix is for -o vcam on Linux; leave it out");
    if (output.kind == Kind::file) return make_file_sink(output.name, options, host, warn);
    if (output.kind == Kind::standard) return make_media_sink(output.name, options, warn);
    if (output.kind == Kind::stream) {
        return make_reconnecting_sink(
            [=, &stop] { return make_stream_sink(output.name, options, stop, warn); },
            without_secrets(output.name), ConnectWhen::at_first_frame, stop, warn);
    }
    refuse_encoding(options, output.name);
    switch (output.kind) {
        case Kind::term: return make_term_sink(term, host, stop);
        case Kind::window: return make_window_sink();
        case Kind::vcam:
            return make_vcam_sink(output.detail, options.matrix.value_or(Matrix::bt601), stop, warn);
        case Kind::shared: return make_shared_sink(output.detail, stop, {interop, warn});
        default: return std::make_unique<NullSink>();
    }
}

}  // namespace gobo
