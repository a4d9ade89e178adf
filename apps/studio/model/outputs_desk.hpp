#pragma once

#include <filesystem>

#include "export_job.hpp"
#include "mailbox.hpp"
#include "notices.hpp"
#include "switcher.hpp"

namespace gobo::studio {

/// Where the picture goes, beside the preview.
class OutputsDesk {
public:
    enum class Kind { vcam, shared, recording };

    struct Output {
        /// Where its switch stands.
        bool wanted = false;
        FeedState state;
        /// The last thing that it has said while on.
        std::string warning;
        /// For a recording, the latest file.
        std::string path;
    };

    OutputsDesk(Switcher& switcher, Mailbox& mail, Notices& notices, HostMaker make_host, int threads);

    const Output& output(Kind kind) const { return outputs_.at(static_cast<int>(kind)); }
    void set(Kind kind, bool on);
    /// Forgets its fault and its warning.
    void dismiss(Kind kind);

    /// A new PNG in the folder.
    void snapshot();

    /// Throws if one is running.
    void start_export(ExportJob::Order order);
    void cancel_export();
    /// Null unless one is running.
    const ExportJob* export_job() const { return export_ && !export_->is_over() ? export_.get() : nullptr; }

    /// Whether ending the studio would cut something short.
    bool is_busy() const;

    /// As gobo run names those that are on and are no files.
    std::vector<std::string> live_names() const;

    /// To be given each news of the switcher.
    void follow(const Monitoring& monitoring);

    /// For recordings and snapshots.
    std::filesystem::path folder;

private:
    std::string new_path(const std::string& extension);
    SinkMaker sink_maker(const Endpoint& endpoint, const Warn& warn) const;
    void start(Kind kind);

    Switcher& switcher_;
    Mailbox& mail_;
    Notices& notices_;
    HostMaker make_host_;
    int threads_;
    std::array<Output, 3> outputs_;
    std::pair<std::string, int> last_name_;
    std::unique_ptr<ExportJob> export_;
};

}  // namespace gobo::studio
