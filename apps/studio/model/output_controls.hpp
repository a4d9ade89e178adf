#pragma once

#include <filesystem>

#include "export_job.hpp"
#include "live_session.hpp"
#include "notices.hpp"
#include "task_queue.hpp"

namespace gobo::studio {

/// Where the picture goes, beside the preview.
class OutputControls {
public:
    enum class Kind { vcam, shared, recording, screen };

    struct Output {
        /// Where its switch stands.
        bool wanted = false;
        OutputState state;
        /// What has ended it, or kept it from starting.
        std::string fault;
        /// The last thing that it has said while on.
        std::string warning;
        /// For a recording, the latest file.
        std::string path;
    };

    OutputControls(LiveSession& session, TaskQueue& tasks, Notices& notices, HostMaker make_host,
                   int threads);

    const Output& output(Kind kind) const { return outputs_.at(static_cast<int>(kind)); }
    void set(Kind kind, bool on);
    /// Forgets its fault and its warning.
    void dismiss(Kind kind);

    /// OBS on Linux takes a virtual camera for BT.709, and calls for BT.601. One that is on starts again.
    void set_vcam_for_obs(bool wanted);
    bool vcam_is_for_obs() const { return vcam_is_for_obs_; }

    /// A new PNG in the folder.
    void snapshot();

    /// Throws if one is running.
    void start_export(ExportJob::Request request);
    void cancel_export();
    /// Null unless one is running.
    const ExportJob* export_job() const { return export_ && !export_->is_over() ? export_.get() : nullptr; }

    /// Whether ending the studio would cut something short.
    bool is_busy() const;

    /// As gobo run names those that are on and are no files.
    std::vector<std::string> live_names() const;

    /// To be given each new status of the session.
    void follow(const SessionStatus& status);

    /// For recordings and snapshots.
    std::filesystem::path folder;
    /// The view sets it before it switches the screen on, since that needs a window.
    SinkMaker make_screen_sink;

private:
    std::string new_path(const std::string& extension);
    SinkMaker sink_maker(const Endpoint& endpoint, const Warn& warn) const;
    OutputManager::Ended on_end(const Warn& work) const;
    void start(Kind kind);

    LiveSession& session_;
    TaskQueue& tasks_;
    Notices& notices_;
    HostMaker make_host_;
    int threads_;
    std::array<Output, 4> outputs_;
    bool vcam_is_for_obs_ = false;
    std::pair<std::string, int> last_name_;
    std::unique_ptr<ExportJob> export_;
};

}  // namespace gobo::studio
