#include "studio.hpp"

#include <algorithm>

#include "chain_json.hpp"
#include "fail.hpp"
#include "file_kinds.hpp"
#include "inputs.hpp"
#include "native_host.hpp"
#include "normalize.hpp"
#include "output_file.hpp"
#include "pinned.hpp"
#include "places.hpp"
#include "preset.hpp"
#include "sequence_pattern.hpp"
#include "text.hpp"

namespace gobo::studio {

namespace fs = std::filesystem;

namespace {

std::string stand_in_message(const std::string& cause) {
    return "the last chain cannot be used, and is kept until you make another: " + cause;
}

}  // namespace

Studio::Studio(const Launch& launch, std::function<void()> wake)
    : tasks_(std::move(wake)),
      make_host_([warn = tasks_.deferred([this](const std::string& line) {
          notices.add(Notice::Kind::warning, line);
      })] { return std::make_unique<NativeHost>(warn); }),
      state_file_(launch.state_file.value_or(default_state_file()), tasks_, notices),
      second_inputs_(launch.second_inputs),
      session_(make_host_, {.threads = launch.threads, .inputs = input_names(second_inputs_)},
               [this] { tasks_.post([] {}); }),
      player(session_, tasks_, notices, launch.threads),
      chain(chain_from_json(Json::parse(SavedState().effects)), std::bind_front(&Studio::submit, this)),
      outputs(session_, tasks_, notices, make_host_, launch.threads),
      explorer(tasks_, make_host_),
      // A thumbnail's warnings are about nothing that the user has done.
      thumbnails_(tasks_, [] { return std::make_unique<NativeHost>(); }) {
    // A mistake on the command line must not cost a damaged state its message.
    std::optional<ChainSpec> asked;
    if (launch.preset || !launch.effects.empty()) {
        asked = launch.preset ? load_preset(*launch.preset) : ChainSpec();
        for (const EffectRequest& effect : launch.effects)
            apply_edit(*asked, edit::Append{EffectSpec(effect)});
    }
    if (asked) check_inputs(*asked, input_names(second_inputs_));
    const Warn warn =
        tasks_.deferred([this](const std::string& line) { notices.add(Notice::Kind::warning, line); });
    if (!second_inputs_.empty()) {
        static const StopFlag never = false;
        input_host_ = make_host_();
        session_.set_second_inputs(
            live_inputs(make_second_inputs(second_inputs_, {.threads = launch.threads}, true, warn),
                        *input_host_, never, warn));
    }
    osc_address_ = launch.osc;
    if (launch.osc) {
        osc_.emplace(launch.osc->host, launch.osc->port, *controllers, warn, [this] { tasks_.post([] {}); });
    }
    const SavedState saved = state_file_.read();
    window = saved.window;
    keys_ = saved.keys;
    preset_path_ = saved.preset;
    outputs.folder = saved.folder.empty() ? default_capture_folder() : fs::path(saved.folder);
    outputs.set_vcam_for_obs(saved.vcam_for_obs);
    notices.attempt([&] { explorer.restore(saved.kernels, saved.explorer_params); });
    begin_chain(saved, asked);
    if (launch.preset) adopt_preset(*launch.preset);
    Launch sorted = launch;
    if (launch.input && kind_of(*launch.input) == FileKind::audio)
        sorted.performance.audio = Endpoint::of_file(*std::exchange(sorted.input, std::nullopt));
    begin_source(sorted, saved.source);
    begin_performance(sorted.performance, saved);
    rescan();
}

// NOLINTNEXTLINE(bugprone-exception-escape): it follows a branch of the JSON library that is never taken.
Studio::~Studio() {
    state_file_.write(state());
}

void Studio::begin_chain(const SavedState& saved, const std::optional<ChainSpec>& asked) {
    earlier_ = saved.earlier;
    std::vector<ChainSpec> history;
    const auto recall = [&](const std::string& effects) {
        return error_from([&] { history.push_back(chain_from_json(Json::parse(effects))); });
    };
    std::ranges::for_each(earlier_, recall);
    stand_ins_ = {chain.spec()};
    if (saved.effects != SavedState().effects) last_chain_ = saved.effects;
    if (asked) {
        if (last_chain_) recall(*last_chain_);
        chain.start_with(*asked, history);
        stand_ins_.push_back(chain.spec());
    } else if (const std::exception_ptr error = recall(saved.effects)) {
        notices.add(Notice::Kind::error, stand_in_message(message_of(error)), Notice::Topic::chain);
        chain.start_with(chain.spec(), history);
    } else {
        is_restoring_ = true;
        chain.start_with(history.back(), {history.begin(), history.end() - 1});
    }
}

void Studio::begin_source(const Launch& launch, SourceChoice source) {
    if (launch.input) source = {*launch.input};
    if (launch.size) source.size = launch.size;
    source.mirror |= launch.mirror;
    if (launch.framing != Framing{}) source.framing = launch.framing;
    if (!launch.input) {
        std::error_code missing;
        const bool is_safe = source.name == "demo" || (fs::path(source.name).is_absolute() &&
                                                       fs::is_regular_file(source.name, missing));
        if (!is_safe) remembered_ = std::exchange(source, {});
    }
    player.open(source);
}

SavedState Studio::state() const {
    const bool chosen_folder = outputs.folder != default_capture_folder();
    return {.source = remembered_.value_or(player.playing().value_or(player.choice())),
            .effects = last_chain_.value_or(json_text(chain_to_json(chain.accepted()))),
            .earlier = earlier_,
            .keys = keys_,
            .preset = preset_path_,
            .folder = chosen_folder ? outputs.folder.string() : "",
            .kernels = explorer.kernels(),
            .explorer_params = explorer.params(),
            .window = window,
            .vcam_for_obs = outputs.vcam_is_for_obs(),
            .bindings = bindings.all,
            // Rounded, since a MIDI clock wavers.
            .bpm = std::round(2 * controllers->bpm()) / 2,
            .fade = fade};
}

void Studio::submit(const ChainSpec& spec, std::int64_t revision, ChainEditor::Gesture gesture) {
    const Done done = tasks_.deferred_done([this, revision](const std::string& fault) {
        const bool is_restored = is_restoring_ && revision == 1;
        if (!fault.empty()) {
            notices.add(Notice::Kind::error, is_restored ? stand_in_message(fault) : fault,
                        Notice::Topic::chain);
            return chain.refuse(revision);
        }
        const ChainSpec before = chain.accepted();
        chain.accept(revision);
        if (chain.accepted() != before) notices.withdraw(Notice::Topic::chain);
        if (last_chain_ && std::ranges::count(stand_ins_, chain.accepted()) == 0) {
            if (!is_restored && *last_chain_ != json_text(chain_to_json(chain.accepted())))
                earlier_.push_back(*last_chain_);
            last_chain_.reset();
        }
        for (const EffectSpec& effect : chain.accepted()) catalog.add(effect);
    });
    session_.load(spec, done,
                  {.rebuild = std::exchange(rebuild_, false),
                   .reset_still = gesture != ChainEditor::Gesture::remote,
                   .fade = std::exchange(is_switching_look_, false) ? fade : 0});
}

void Studio::watch_shaders() {
    if (watching_.valid() && !is_ready(watching_)) return;
    watching_ = watcher_thread_.post([this, spec = chain.spec()] {
        const auto use = [&](const edit::Reload& saved) {
            // Which throws if a value cannot be carried over.
            edited(spec, std::array<ChainEdit, 1>{saved});
            tasks_.post([this, saved] { chain.reload(saved); });
        };
        shader_watcher_.follow(spec);
        shader_watcher_.poll(use, tasks_.deferred([this](const std::string& cause) {
            notices.add(Notice::Kind::error, cause, Notice::Topic::chain);
        }));
    });
}

bool Studio::update() {
    bool changed = tasks_.run_pending();
    if (changed) {
        if (osc_)
            osc_->apply(
                std::bind_front(&ChainEditor::spec, &chain),
                [this](auto edits) { chain.apply(edits, ChainEditor::Gesture::remote); },
                [this](const std::string& name) { switch_look(name); });
        status_ = session_.status();
        player.follow(status_);
        outputs.follow(status_);
        if (player.is_settled() && std::exchange(sampled_scene_, status_.scene) != status_.scene)
            take_sample();
    }
    for (; snapshots_wanted_ > 0 && chain.is_settled() && player.is_settled(); --snapshots_wanted_)
        outputs.snapshot();
    const Clock::time_point now = Clock::now();
    if (now >= next_round_) {
        next_round_ = now + std::chrono::milliseconds(200);
        watch_shaders();
        state_file_.write(state());
        changed |= notices.expire(now) || outputs.export_job() != nullptr;
    }
    return changed;
}

void Studio::open(const std::string& path) {
    if (std::error_code missing; fs::is_directory(path, missing))
        fail("'{}' is a folder; choose a file", path);
    const std::string file = absolute_path(path);
    switch (kind_of(file)) {
        case FileKind::media: return open_source(file);
        case FileKind::audio: return audio.open(Endpoint::of_file(file));
        case FileKind::preset: return open_preset(file);
        case FileKind::palette: return apply_to("dither", {{"palette", file}});
        case FileKind::mesh: return apply_to("skin", {{"mesh", file}});
        case FileKind::font: return apply_to("ascii", {{"font", file}});
        case FileKind::lut: return apply_to("lut", {{"file", file}});
        case FileKind::shader: break;
    }
    const bool is_vertex = lower_case(fs::path(file).extension().string()) == ".vs";
    const std::string fragment = is_vertex ? fs::path(file).replace_extension(".fs").string() : file;
    // Both halves of a shader may be dropped together.
    const ChainSpec& spec = chain.spec();
    if (chain.is_settled() || spec.empty() || spec.back().name != fragment)
        chain.apply(edit::Append{EffectSpec(EffectRequest{fragment})});
}

void Studio::rescan() {
    if (scan_.valid() && !is_ready(scan_)) return;
    scan_ =
        std::async(std::launch::async, [this, feeding = outputs.output(OutputControls::Kind::vcam).wanted] {
            tasks_.post([this, found = Catalog::read_installed()] {
                for (const CatalogEntry& entry : found) catalog.add(entry);
            });
            tasks_.post([this, found = find_devices(feeding)] { devices_ = found; });
            std::vector<Microphone> microphones;
            error_from([&] { microphones = list_microphones(); });
            tasks_.post([this, microphones] { microphones_ = microphones; });
        });
}

void Studio::open_source(const std::string& name) {
    SourceChoice choice = player.choice();
    // A crop is in one source's pixels.
    if (std::exchange(choice.name, name) != name) choice.framing.crop.reset();
    player.open(choice);
    remembered_.reset();
}

void Studio::open_remembered_source() {
    if (!remembered_) return;
    player.open(*remembered_);
    remembered_.reset();
}

void Studio::try_look(const CatalogEntry& entry) {
    switch_look(trial_chain(entry));
}

void Studio::switch_look(ChainSpec look) {
    ChainSpec next = with_pinned(chain.spec(), normalized(std::move(look)));
    check_chain_length(next.size());
    is_switching_look_ = true;
    chain.apply(edit::Replace{std::move(next)});
    is_switching_look_ = false;
}

void Studio::add_effect(const CatalogEntry& entry) {
    std::vector<ChainEdit> edits;
    for (EffectSpec& effect : entry.preset.empty() ? make_chain({{entry.name}}) : trial_chain(entry))
        edits.emplace_back(edit::Append{std::move(effect)});
    chain.apply(edits);
}

void Studio::forget_pointer() {
    session_.point(std::nullopt);
    rebuild_ = true;
    chain.submit();
}

void Studio::apply_to(const std::string& effect, const std::vector<std::pair<std::string, Value>>& params) {
    const ChainSpec& now = chain.spec();
    const auto last =
        std::find_if(now.rbegin(), now.rend(), [&](const EffectSpec& held) { return held.name == effect; });
    const EffectSpec target = last != now.rend() ? *last : EffectSpec(EffectRequest{effect});
    std::vector<ChainEdit> edits;
    if (last == now.rend()) edits.emplace_back(edit::Append{target});
    edits.emplace_back(edit::Enable{target.id, true});
    for (const auto& [name, value] : params)
        edits.emplace_back(edit::Set{target.id, find_param(*target.type, name), value});
    chain.apply(edits);
}

void Studio::take_sample() {
    if (status_.serial == 0 || sample_.storage == status_.input.storage) return;
    sample_ = status_.input;
    ++sample_number_;
}

const PreviewCache::Preview& Studio::thumbnail(const CatalogEntry& entry, Size room) {
    static const PreviewCache::Preview none;
    if (sample_number_ == 0 || !entry.is_usable()) return none;
    return thumbnails_.get((entry.type ? "effect " : "preset ") + entry.name,
                           {thumbnail_chain(entry), sample_number_, room},
                           [sample = sample_] { return sample; });
}

const PreviewCache::Preview& Studio::explorer_preview(std::size_t index, Size room) {
    return explorer.preview(index, room, sample_, sample_number_);
}

void Studio::adopt_preset(const std::string& name) {
    std::error_code missing;
    const bool is_file = fs::is_regular_file(name, missing);
    if (is_file) preset_path_ = absolute_path(name);
    if (const auto key = give_key(keys_, is_file ? preset_path_ : lower_case(name)))
        recalled_.emplace(*key, chain.spec());
}

void Studio::open_preset(const std::string& name) {
    switch_look(load_preset(name));
    adopt_preset(name);
}

void Studio::save_preset(const std::string& path) {
    OutputFile file(path, true);
    std::optional<std::string> updated;
    error_from([&] { updated = update_preset(read_preset_file(path), chain.spec(), path); });
    file.write(updated.value_or(format_preset(chain.spec(), path)));
    file.commit();
    adopt_preset(path);
    notices.add(Notice::Kind::news, "Saved " + preset_path_);
}

std::optional<std::size_t> Studio::active_key() const {
    return recalled_ && recalled_->second == chain.spec() ? std::optional(recalled_->first) : std::nullopt;
}

void Studio::recall(std::size_t key) {
    if (key >= keys_.size() || keys_.at(key).label.empty()) return;
    switch_look(keys_.at(key).load());
    recalled_.emplace(key, chain.spec());
}

void Studio::store(std::size_t key) {
    keys_.at(key) = key_for(without_pinned(chain.spec()));
    recalled_.emplace(key, chain.spec());
    notices.add(Notice::Kind::news, fmt::format("Key {} now brings up {}", key + 1, keys_.at(key).label));
}

void Studio::clear_key(std::size_t key) {
    keys_.at(key) = {};
    if (recalled_ && recalled_->first == key) recalled_.reset();
}

std::string Studio::command() const {
    const SourceChoice source = player.playing().value_or(SourceChoice{});
    const std::vector<std::string> live = outputs.live_names();
    std::vector<std::string> more;
    if (player.length() && player.is_paused() && player.position() > Ticks()) {
        // Rounded down, since a start just after a frame's time would pass it by.
        const auto start = std::chrono::floor<std::chrono::milliseconds>(player.position());
        more = {"--start", fmt::format("{}", static_cast<double>(start.count()) / 1000)};
    } else if (player.length() && source.name != "demo" && !live.empty()) {
        more = {"--loop"};
    }
    std::ranges::copy(performance_words(!live.empty()), std::back_inserter(more));
    for (const auto& [name, input] : second_inputs_)
        more.insert(more.end(), {"--input", name + "=" + input.name});
    for (const std::string& name : live) {
        if (name == "vcam" && outputs.vcam_is_for_obs()) more.insert(more.end(), {"--matrix", "bt709"});
        more.insert(more.end(), {"-o", name});
    }
    return shell_line(run_command(source, chain.spec(), more));
}

bool Studio::can_export() const {
    return player.playing() && can_seek(parse_input(player.playing()->name)) &&
           std::ranges::all_of(second_inputs_, [](const auto& named) { return can_seek(named.second); });
}

bool Studio::is_sequence_taken(const std::string& path) {
    const auto pattern = SequencePattern::parse(path);
    return pattern && !pattern->existing().empty();
}

void Studio::start_export(const std::string& path, bool replace_sequence) {
    if (!can_export()) fail("a live source has no end to export up to; record it instead");
    const SourceChoice& source = *player.playing();
    if (!replace_sequence && is_sequence_taken(path))
        fail("files of the sequence '{}' exist; choose another name", path);
    outputs.start_export({parse_input(source.name), second_inputs_, player.options_for(source), chain.spec(),
                          absolute_path(path), replace_sequence || fs::exists(path),
                          audio.is_listening() ? std::nullopt : audio.chosen(), controllers->bpm()});
}

}  // namespace gobo::studio
