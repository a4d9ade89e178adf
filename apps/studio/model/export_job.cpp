#include "export_job.hpp"

#include "fail.hpp"
#include "generated.hpp"
#include "inputs.hpp"
#include "offline_render.hpp"
#include "outputs.hpp"
#include "worker.hpp"

namespace gobo::studio {
namespace {

/// To a run, being stopped is an early end of its input, after which it keeps the file.
class CancellableSource final : public Source {
public:
    CancellableSource(std::unique_ptr<Source> source, const std::atomic<bool>& cancelled)
        : source_(std::move(source)), cancelled_(cancelled) {}

    const StreamInfo& info() const override { return source_->info(); }
    std::string describe() const override { return source_->describe(); }

    std::optional<Item> read() override {
        std::optional<Item> item = source_->read();
        if (cancelled_) fail("cancelled");
        return item;
    }

private:
    std::unique_ptr<Source> source_;
    const std::atomic<bool>& cancelled_;
};

}  // namespace

ExportJob::ExportJob(Request request, HostMaker make_host)
    : request_(std::move(request)),
      task_(std::async(std::launch::async, [this, make_host = std::move(make_host)] {
          std::string fault;
          try {
              run(*make_host());
          } catch (const std::exception& error) {
              if (cancelled_) return;
              fault = error.what();
          }
          request_.ended(fault);
      })) {}

void ExportJob::cancel() {
    cancelled_ = true;
}

bool ExportJob::is_over() const {
    return is_ready(task_);
}

void ExportJob::run(Host& host) {
    const std::array outputs{Endpoint::of_file(request_.path)};
    check_no_clash(request_.input, outputs);
    check_no_clash(request_.chain, outputs);
    SourceOptions options = request_.source;
    const std::array sinks{make_sink(outputs[0], {.overwrite = true, .threads = options.threads}, {}, host,
                                     stop_, request_.warn)};
    Renderer renderer(request_.chain, {.threads = options.threads, .yuv_out = sinks[0]->prefers_yuv()}, host);
    options.needs_audio = needs_audio(request_.chain);
    if (request_.input.is_generated()) options.duration = demo::length;
    CancellableSource source(make_input(request_.input, options, false, request_.warn).open(cancelled_),
                             cancelled_);
    render_offline(source, renderer, sinks, host, stop_, {.progress = [this](const Progress& progress) {
                       if (cancelled_) fail("cancelled");
                       frames_ = progress.frames;
                       if (progress.total)
                           share_ = std::min(to_seconds(progress.done) / to_seconds(*progress.total), 1.0);
                   }});
}

}  // namespace gobo::studio
