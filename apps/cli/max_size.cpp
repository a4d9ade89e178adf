#include <algorithm>

#include "chain_control.hpp"
#include "fail.hpp"
#include "inputs.hpp"
#include "native_host.hpp"
#include "registry.hpp"
#include "run.hpp"
#include "size_search.hpp"
#include "system.hpp"

namespace gobo::cli {
namespace {

using namespace std::chrono_literals;

std::string in_units(std::int64_t bytes) {
    const auto number = static_cast<double>(bytes);
    return bytes < 1'000'000 ? fmt::format("{:.4g} kB", number / 1e3)
                             : fmt::format("{:.4g} MB", number / 1e6);
}

/// A sprite sheet's cells are given in pixels.
bool has_sprites(const RunCommand& command) {
    const ChainControl control(command.preset, make_chain(command.effects));
    return std::ranges::any_of(control.chain(), [](const EffectSpec& effect) {
        return effect.enabled && effect.name == "dither" &&
               !std::get<std::string>(effect.value(find_param(*effect.type, "cell"))).empty();
    });
}

/// Of a whole run.
StreamInfo measure(const RunCommand& command, const StopFlag& stop) {
    SourceOptions options = command.source;
    if (!options.size)
        options.size = natural_size(ChainControl(command.preset, make_chain(command.effects)).chain());
    if (command.input.is_generated() && !options.duration && !options.frames)
        options.duration = generated_duration;
    return make_input(command.input, options, command.loop, [](const std::string&) {}).open(stop)->info();
}

/// The effects run again at each size, so that dots and glyphs stay sharp.
bool run_until_it_fits(const RunCommand& command, RunContext context) {
    const std::string& name = command.outputs[0].endpoint.name;
    const std::int64_t limit = *command.max_bytes;
    const StreamInfo info = measure(command, context.stop);
    SizeSearch search(limit, info.format.size, info.still ? std::nullopt : std::optional(info.rate),
                      !has_sprites(command));

    const auto run = [&](const RunCommand& changed, const Acceptor& accepts) {
        const bool whole = run_once(changed, context, accepts);
        // What it has warned of need be said only once.
        context.warn = [](const std::string&) {};
        if (!whole)
            context.console.say(Verbosity::normal, fmt::format("interrupted; '{}' was not written", name));
        return whole;
    };
    if (constexpr Ticks sample = 500ms; info.duration > 4 * sample) {
        RunCommand start = command;
        start.source.duration = sample;
        start.explain = false;
        const auto guess = [&](std::int64_t bytes) {
            search.expect(static_cast<double>(bytes) * to_seconds(*info.duration) / to_seconds(sample));
            return false;
        };
        if (!run(start, guess)) return false;
    }
    for (bool kept = false; !kept;) {
        const auto [economy, size, rate] = search.attempt();
        RunCommand smaller = command;
        smaller.outputs[0].encoding.economy = economy;
        if (size) smaller.source.size = size;
        if (rate) smaller.source.rate = rate;
        if (std::optional<std::int64_t>& frames = smaller.source.frames; rate && frames)
            frames = std::max<std::int64_t>(rate->frame_at(info.rate.time_of(*frames)), 1);
        std::int64_t bytes = 0;
        const auto accepts = [&](std::int64_t written) {
            return kept = !was_interrupted() && search.accepts(bytes = written);
        };
        if (!run(smaller, accepts)) return false;

        const auto [width, height] = size.value_or(info.format.size);
        const std::string result =
            fmt::format("{} at {}x{}{}", in_units(bytes), width, height,
                        info.still ? "" : fmt::format(" and {:.4g} fps", rate.value_or(info.rate).fps()));
        if (!kept && search.is_hopeless()) {
            fail("no picture fits '{}' into {}: the least is {}; allow more{}", name, in_units(limit), result,
                 info.still ? "" : ", or give a shorter --duration");
        }
        context.console.say(kept && economy > 0 ? Verbosity::normal : Verbosity::verbose,
                            fmt::format("'{}' {} {}", name, kept ? "is" : "would be", result));
    }
    return true;
}

}  // namespace

bool run_within_sizes(const RunCommand& given, const RunContext& context) {
    const RunCommand command = with_audio_settled(given, context.stop);
    if (!command.max_bytes) return run_once(command, context);
    if (command.is_live() || !(command.input.is_generated() || can_seek(command.input)))
        fail<UsageError>(
            "--max-size renders its input several times, so it is for a file, with nothing live");
    std::vector<Endpoint> written;
    NativeHost host;
    for (const auto& [output, encoding, is_limited] : command.outputs) {
        written.push_back(output);
        // Which checks it, and touches nothing.
        make_sink(output, encoding, command.term, host, context.stop, context.warn);
    }
    for (const std::optional<std::string>& path : {command.stats, command.save_preset}) {
        if (path && path != "-") written.push_back(Endpoint::of_file(*path));
    }
    check_no_clash(command.input, written);
    if (command.performance.audio) check_no_clash(*command.performance.audio, written);
    for (const auto& [name, second] : command.second_inputs) {
        check_no_clash(second, written);
        if (!can_seek(second))
            fail<UsageError>("--max-size renders several times, so the input {} must be a file", name);
    }

    std::vector<std::vector<OutputRequest>> runs(1);
    for (const OutputRequest& output : command.outputs)
        (output.is_limited ? runs.emplace_back() : runs[0]).push_back(output);
    RunCommand part = command;
    std::exception_ptr damage;
    for (std::vector<OutputRequest>& outputs : runs) {
        if (outputs.empty()) continue;
        part.outputs = std::move(outputs);
        try {
            if (!(part.outputs[0].is_limited ? run_until_it_fits(part, context) : run_once(part, context)))
                return false;
        } catch (const DamagedInput&) {
            damage = std::current_exception();
        }
        part.stats = part.save_preset = std::nullopt;
    }
    if (damage) std::rethrow_exception(damage);
    return true;
}

}  // namespace gobo::cli
