#include "export_job.hpp"

#include "generated.hpp"
#include "inputs.hpp"
#include "offline_render.hpp"
#include "outputs.hpp"
#include "worker.hpp"

namespace gobo::studio {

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
    const auto source = make_input(request_.input, options, false, request_.warn).open(cancelled_);
    const auto show_progress = [this](const Progress& progress) {
        frames_ = progress.frames;
        if (progress.total) share_ = std::min(to_seconds(progress.done) / to_seconds(*progress.total), 1.0);
    };
    render_offline(*source, renderer, sinks, host, stop_, {.progress = show_progress},
                   {.cancel = &cancelled_});
}

}  // namespace gobo::studio
