#include "outputs_desk.hpp"

#include <fmt/chrono.h>

#include "fail.hpp"
#include "outputs.hpp"
#include "sharing.hpp"

namespace gobo::studio {
namespace {

using Phase = FeedState::Phase;

const char* feed_name(OutputsDesk::Kind kind) {
    return std::array{"vcam", sharing().word, "recording"}.at(static_cast<int>(kind));
}

}  // namespace

OutputsDesk::OutputsDesk(Switcher& switcher, Mailbox& mail, Notices& notices, HostMaker make_host,
                         int threads)
    : switcher_(switcher),
      mail_(mail),
      notices_(notices),
      make_host_(std::move(make_host)),
      threads_(threads) {}

std::string OutputsDesk::new_path(const std::string& extension) {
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

SinkMaker OutputsDesk::sink_maker(const Endpoint& endpoint, const Warn& warn) const {
    // Only text sinks use the host, and none of these is one.
    return [endpoint, warn, host = std::shared_ptr(make_host_()), threads = threads_](const StopFlag& stop) {
        if (endpoint.kind == Endpoint::Kind::file) {
            const std::filesystem::path parent = std::filesystem::path(endpoint.name).parent_path();
            std::error_code error;
            std::filesystem::create_directories(parent, error);
            if (error)
                fail("cannot make the folder '{}': {}; choose another", parent.string(), error.message());
        }
        return make_sink(endpoint, {.threads = threads}, {}, *host, stop, warn);
    };
}

void OutputsDesk::set(Kind kind, bool on) {
    Output& output = outputs_.at(static_cast<int>(kind));
    if (std::exchange(output.wanted, on) == on) return;
    if (!on) {
        output.state.phase = Phase::finishing;
        switcher_.stop_feed(feed_name(kind));
    } else if (output.state.phase == Phase::off) {
        start(kind);
    }
}

void OutputsDesk::dismiss(Kind kind) {
    Output& output = outputs_.at(static_cast<int>(kind));
    output.state.fault.clear();
    output.warning.clear();
}

void OutputsDesk::start(Kind kind) {
    Output& output = outputs_.at(static_cast<int>(kind));
    const char* name = feed_name(kind);
    output = {.wanted = true, .state = {.phase = Phase::starting}};
    if (kind == Kind::recording) output.path = new_path(".mp4");
    const Warn warn = mail_.relay([&output](const std::string& line) { output.warning = line; });
    const auto ended = [this, kind, &output](const std::string& fault) {
        const bool was_stopped = output.state.phase == Phase::finishing;
        output.state = {.fault = fault};
        output.warning.clear();
        if (fault.empty() && kind == Kind::recording)
            notices_.add(Notice::Kind::news, "Saved " + output.path);
        // It may have been switched on again while it was finishing.
        output.wanted &= was_stopped;
        if (output.wanted) start(kind);
    };
    switcher_.start_feed(
        name, sink_maker(kind == Kind::recording ? Endpoint::of_file(output.path) : parse_output(name), warn),
        mail_.relay(ended));
}

void OutputsDesk::snapshot() {
    const std::string path = new_path(".png");
    switcher_.start_feed(path, sink_maker(Endpoint::of_file(path), {}),
                         mail_.relay([this, path](const std::string& fault) {
                             fault.empty() ? notices_.add(Notice::Kind::news, "Saved " + path)
                                           : notices_.add(Notice::Kind::error, fault);
                         }));
}

void OutputsDesk::start_export(ExportJob::Order order) {
    if (export_job() != nullptr) fail("one export is running; wait for it, or cancel it");
    order.warn = mail_.relay([this](const std::string& line) { notices_.add(Notice::Kind::warning, line); });
    order.ended = mail_.relay([this, path = order.path](const std::string& fault) {
        export_.reset();
        fault.empty() ? notices_.add(Notice::Kind::news, "Exported " + path)
                      : notices_.add(Notice::Kind::error, fault);
    });
    export_ = std::make_unique<ExportJob>(std::move(order), make_host_);
}

void OutputsDesk::cancel_export() {
    if (export_) export_->cancel();
}

bool OutputsDesk::is_busy() const {
    return export_job() != nullptr || std::ranges::any_of(outputs_, &Output::wanted);
}

std::vector<std::string> OutputsDesk::live_names() const {
    std::vector<std::string> names;
    for (const Kind kind : {Kind::vcam, Kind::shared}) {
        if (output(kind).wanted) names.emplace_back(feed_name(kind));
    }
    return names;
}

void OutputsDesk::follow(const Monitoring& monitoring) {
    for (std::size_t i = 0; i < outputs_.size(); ++i) {
        FeedState& state = outputs_.at(i).state;
        const auto feed = monitoring.feeds.find(feed_name(static_cast<Kind>(i)));
        const bool runs = state.phase == Phase::starting || state.phase == Phase::on;
        if (runs && feed != monitoring.feeds.end() && feed->second.phase == Phase::on) state = feed->second;
    }
}

}  // namespace gobo::studio
