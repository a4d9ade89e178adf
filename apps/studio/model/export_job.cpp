#include "export_job.hpp"

#include "fail.hpp"
#include "generated.hpp"
#include "inputs.hpp"
#include "outputs.hpp"
#include "pipeline.hpp"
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

ExportJob::ExportJob(Order order, HostMaker make_host)
    : order_(std::move(order)),
      task_(std::async(std::launch::async, [this, make_host = std::move(make_host)] {
          std::string fault;
          try {
              run(*make_host());
          } catch (const std::exception& error) {
              if (cancelled_) return;
              fault = error.what();
          }
          order_.ended(fault);
      })) {}

void ExportJob::cancel() {
    cancelled_ = true;
}

bool ExportJob::is_over() const {
    return is_ready(task_);
}

void ExportJob::run(Host& host) {
    const std::array outputs{Endpoint::of_file(order_.path)};
    check_no_clash(order_.input, outputs);
    for (const ChosenEffect& effect : order_.lineup) {
        for (const ParamSpec& spec : effect.type->params) {
            if (spec.names_file(effect.text_of(spec)))
                check_no_clash(Endpoint::of_file(effect.text_of(spec)), outputs);
        }
    }
    SourceOptions options = order_.source;
    const std::array sinks{
        make_sink(outputs[0], {.overwrite = true, .threads = options.threads}, {}, host, stop_, order_.warn)};
    BuiltLineup built(order_.lineup, {.threads = options.threads, .yuv_out = sinks[0]->prefers_yuv()}, host);
    options.listens = built.chain().listens();
    if (order_.input.is_generated()) options.duration = demo_length;
    CancellableSource source(make_input(order_.input, options, false, order_.warn).open(cancelled_),
                             cancelled_);
    run_pipeline(source, built.chain(), sinks, host, stop_, {.progress = [this](const Progress& progress) {
                     if (cancelled_) fail("cancelled");
                     frames_ = progress.frames;
                     if (progress.total)
                         share_ = std::min(to_seconds(progress.done) / to_seconds(*progress.total), 1.0);
                 }});
}

}  // namespace gobo::studio
