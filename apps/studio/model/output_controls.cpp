#include "output_controls.hpp"

#include <fmt/chrono.h>

#include "expected.hpp"
#include "fail.hpp"
#include "outputs.hpp"
#include "sharing.hpp"

namespace gobo::studio {
namespace {

using Phase = OutputState::Phase;

const char* output_name(OutputControls::Kind kind) {
    return std::array{"vcam", sharing().word, "recording", "window"}.at(static_cast<int>(kind));
}

}  // namespace

OutputControls::OutputControls(LiveSession& session, TaskQueue& tasks, Notices& notices, HostMaker make_host,
                               int threads)
    : session_(session),
      tasks_(tasks),
      notices_(notices),
      make_host_(std::move(make_host)),
      threads_(threads) {}

std::string OutputControls::new_path(const std::string& extension) {
    const std::string stem = fmt::format("gobo-{:%Y-%m-%d-%H%M%S}", fmt::localtime(std::time(nullptr)));
    auto& [last_stem, count] = last_name_;
    if (std::exchange(last_stem, stem) != stem) count = 0;
    std::filesystem::path path;
    std::error_code missing;
    do {
        ++count;
        path = folder / (count == 1 ? stem + extension : fmt::format("{}-{}{}", stem, count, extension));
    } while (std::filesystem::exists(path, missing));
    return path.string();
}

SinkMaker OutputControls::sink_maker(const Endpoint& endpoint, const Warn& warn) const {
    EncodeOptions options{.threads = threads_};
    if (endpoint.kind == Endpoint::Kind::vcam && vcam_is_for_obs_) options.matrix = Matrix::bt709;
    // Only text sinks use the host, and none of these is one.
    return [endpoint, warn, host = std::shared_ptr(make_host_()), options](const StopFlag& stop) {
        if (endpoint.kind == Endpoint::Kind::file) {
            const std::filesystem::path parent = std::filesystem::path(endpoint.name).parent_path();
            std::error_code error;
            std::filesystem::create_directories(parent, error);
            if (error)
                fail("cannot make the folder '{}': {}; choose another", parent.string(), error.message());
        }
        return make_sink(endpoint, options, {}, *host, stop, warn);
    };
}

OutputManager::Ended OutputControls::on_end(const Warn& work) const {
    return [done = tasks_.deferred_done(work)](const OutputState& last) { done(last.error); };
}

void OutputControls::set(Kind kind, bool on) {
    Output& output = outputs_.at(static_cast<int>(kind));
    if (std::exchange(output.wanted, on) == on) return;
    if (!on) {
        output.state.phase = Phase::finishing;
        session_.stop_output(output_name(kind));
    } else if (output.state.phase == Phase::off) {
        start(kind);
    }
}

void OutputControls::set_vcam_for_obs(bool wanted) {
    wanted &= expected_here().vcam_has_matrix;
    if (std::exchange(vcam_is_for_obs_, wanted) == wanted || !output(Kind::vcam).wanted) return;
    set(Kind::vcam, false);
    set(Kind::vcam, true);
}

void OutputControls::dismiss(Kind kind) {
    Output& output = outputs_.at(static_cast<int>(kind));
    output.fault.clear();
    output.warning.clear();
}

void OutputControls::start(Kind kind) {
    Output& output = outputs_.at(static_cast<int>(kind));
    const char* name = output_name(kind);
    output = {.wanted = true, .state = {.phase = Phase::starting}};
    if (kind == Kind::recording) output.path = new_path(".mp4");
    const Warn warn = tasks_.deferred([&output](const std::string& line) { output.warning = line; });
    const auto ended = [this, kind, &output](const std::string& fault) {
        const bool was_stopped = output.state.phase == Phase::finishing;
        output.state = {};
        output.fault = fault;
        output.warning.clear();
        if (fault.empty() && kind == Kind::recording)
            notices_.add(Notice::Kind::news, "Saved " + output.path);
        // It may have been switched on again while it was finishing.
        output.wanted &= was_stopped;
        if (output.wanted) start(kind);
    };
    const Warn tell =
        tasks_.deferred([this](const std::string& line) { notices_.add(Notice::Kind::warning, line); });
    session_.start_output(
        name,
        kind == Kind::screen
            ? make_screen_sink
            : sink_maker(kind == Kind::recording ? Endpoint::of_file(output.path) : parse_output(name), warn),
        [tell, path = output.path, done = on_end(ended)](const OutputState& last) {
            if (!path.empty() && last.dropped > 0)
                tell(fmt::format("{} frames were dropped from '{}', to keep up with the clock", last.dropped,
                                 path));
            done(last);
        });
}

void OutputControls::snapshot() {
    const std::string path = new_path(".png");
    session_.start_output(path, sink_maker(Endpoint::of_file(path), {}),
                          on_end([this, path](const std::string& fault) {
                              fault.empty() ? notices_.add(Notice::Kind::news, "Saved " + path)
                                            : notices_.add(Notice::Kind::error, fault);
                          }));
}

void OutputControls::start_export(ExportJob::Request request) {
    if (export_job() != nullptr) fail("one export is running; wait for it, or cancel it");
    request.warn =
        tasks_.deferred([this](const std::string& line) { notices_.add(Notice::Kind::warning, line); });
    request.ended = tasks_.deferred([this, path = request.path](const std::string& fault) {
        export_.reset();
        fault.empty() ? notices_.add(Notice::Kind::news, "Exported " + path)
                      : notices_.add(Notice::Kind::error, fault);
    });
    export_ = std::make_unique<ExportJob>(std::move(request));
}

void OutputControls::cancel_export() {
    if (export_) export_->cancel();
}

bool OutputControls::is_busy() const {
    return export_job() != nullptr || std::ranges::any_of(outputs_, &Output::wanted);
}

std::vector<std::string> OutputControls::live_names() const {
    std::vector<std::string> names;
    for (const Kind kind : {Kind::vcam, Kind::shared, Kind::screen}) {
        if (output(kind).wanted) names.emplace_back(output_name(kind));
    }
    return names;
}

void OutputControls::follow(const SessionStatus& status) {
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
        OutputState& state = outputs_.at(i).state;
        const auto running = status.outputs.find(output_name(static_cast<Kind>(i)));
        const bool runs = state.phase == Phase::starting || state.phase == Phase::on;
        if (runs && running != status.outputs.end() && running->second.phase == Phase::on)
            state = running->second;
    }
}

}  // namespace gobo::studio
