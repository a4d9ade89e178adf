#include "export_job.hpp"

#include "audio_inputs.hpp"
#include "chain_inputs.hpp"
#include "fail.hpp"
#include "generated.hpp"
#include "inputs.hpp"
#include "native_host.hpp"
#include "offline_render.hpp"
#include "outputs.hpp"
#include "worker.hpp"

namespace gobo::studio {

ExportJob::ExportJob(Request request)
    : request_(std::move(request)), task_(std::async(std::launch::async, [this] {
          std::string fault;
          try {
              run();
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

void ExportJob::run() {
    const std::array outputs{Endpoint::of_file(request_.path)};
    check_no_clash(request_.input, outputs);
    for (const auto& [name, second] : request_.second_inputs) check_no_clash(second, outputs);
    if (request_.audio) check_no_clash(*request_.audio, outputs);
    ChainInputs chain_inputs({outputs[0]});
    chain_inputs.add(request_.chain);
    NativeHost host(request_.warn, &chain_inputs);
    SourceOptions options = request_.source;
    if (!options.size) options.size = natural_size(request_.chain);
    options.warns_of_damage = false;
    const std::array sinks{make_sink(outputs[0],
                                     {.overwrite = request_.overwrite, .threads = options.threads}, {}, host,
                                     stop_, request_.warn)};
    Renderer renderer(request_.chain,
                      {.threads = options.threads,
                       .yuv_out = sinks[0]->prefers_yuv(),
                       .inputs = input_names(request_.second_inputs)},
                      host);
    chain_inputs.check();
    options.needs_audio = !request_.audio && needs_audio(request_.chain);
    options.mute = request_.audio.has_value();
    if (request_.input.is_generated())
        options.duration = request_.audio ? length_from(*request_.audio, {}) : demo::length;
    const auto source = make_input(request_.input, options, false, request_.warn).open(cancelled_);
    const auto show_progress = [this](const Progress& progress) {
        frames_ = progress.frames;
        if (progress.total) share_ = std::min(to_seconds(progress.done) / to_seconds(*progress.total), 1.0);
    };
    const SecondInputs inputs =
        offline_inputs(make_second_inputs(request_.second_inputs, options, false, request_.warn), cancelled_);
    const auto tempo = std::make_shared<Controllers>();
    tempo->set_bpm(request_.bpm);
    const RunOptions run{
        .progress = show_progress,
        .inputs = inputs,
        .audio = request_.audio ? open_audio(*request_.audio, false, request_.warn) : nullptr,
        .controllers = tempo};
    const RunStats stats =
        render_offline(*source, renderer, sinks, host, stop_, run, {.cancel = &cancelled_});
    if (stats.failure) std::rethrow_exception(stats.failure);
    if (!stats.damage.empty())
        fail("{}; the {} frames that could be decoded are in '{}'", stats.damage, stats.frames_out,
             stats.partial_files[0]);
}

}  // namespace gobo::studio
