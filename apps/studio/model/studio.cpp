#include "studio.hpp"

#include <algorithm>

#include "choosing.hpp"
#include "fail.hpp"
#include "file_kinds.hpp"
#include "inputs.hpp"
#include "native_host.hpp"
#include "places.hpp"
#include "text.hpp"

namespace gobo::studio {

namespace fs = std::filesystem;

namespace {

std::string stand_in_message(const std::string& cause) {
    return "the last chain cannot be used, and is kept until you make another: " + cause;
}

}  // namespace

Studio::Studio(const Launch& launch, std::function<void()> wake)
    : mail_(std::move(wake)),
      make_host_([warn = mail_.relay([this](const std::string& line) {
          notices.add(Notice::Kind::warning, line);
      })] { return std::make_unique<NativeHost>(warn); }),
      state_file_(launch.state_file.value_or(default_state_file()), mail_, notices),
      switcher_(make_host_, {.threads = launch.threads}, [this] { mail_.post([] {}); }),
      player(switcher_, mail_, notices, launch.threads),
      chain(choose_effects(SavedState().effects), std::bind_front(&Studio::submit, this)),
      outputs(switcher_, mail_, notices, make_host_, launch.threads),
      explorer(mail_, make_host_),
      // A thumbnail's warnings are about nothing that the user has done.
      thumbnails_(mail_, [] { return std::make_unique<NativeHost>(); }),
      shader_watch_([this](const auto& shader) { mail_.post([this, shader] { chain.retype(shader); }); },
                    mail_.relay([this](const std::string& cause) {
                        notices.add(Notice::Kind::error, cause, Notice::Topic::chain);
                    })) {
    // A mistake on the command line must not cost a damaged state its message.
    std::optional<Lineup> asked;
    if (launch.preset || !launch.effects.empty()) {
        std::vector<EffectRequest> effects =
            launch.preset ? requests_of(load_preset(*launch.preset)) : std::vector<EffectRequest>();
        effects.insert(effects.end(), launch.effects.begin(), launch.effects.end());
        asked = choose_effects(effects);
    }
    const SavedState saved = state_file_.read();
    window = saved.window;
    keys_ = saved.keys;
    preset_path_ = saved.preset;
    outputs.folder = saved.folder.empty() ? default_capture_folder() : fs::path(saved.folder);
    notices.attempt([&] { explorer.restore(saved.kernels, saved.explorer_params); });
    if (asked) {
        chain.start_with(*asked);
        if (launch.preset) adopt_preset(*launch.preset);
    } else {
        restore_chain(saved.effects);
    }
    begin_source(launch, saved.source);
    rescan();
}

// NOLINTNEXTLINE(bugprone-exception-escape): it follows a branch of the JSON library that is never taken.
Studio::~Studio() {
    state_file_.write(state());
}

void Studio::restore_chain(const std::vector<EffectRequest>& effects) {
    unusable_.emplace(effects, chain.lineup());
    try {
        chain.start_with(choose_effects(effects));
    } catch (const Error& error) {
        notices.add(Notice::Kind::error, stand_in_message(error.what()), Notice::Topic::chain);
        chain.submit();
    }
}

void Studio::begin_source(const Launch& launch, SourceChoice source) {
    if (launch.input) source = {*launch.input};
    if (launch.size) source.size = launch.size;
    source.mirror |= launch.mirror;
    if (!launch.input) {
        std::error_code missing;
        const bool is_safe = source.name == "demo" || (fs::path(source.name).is_absolute() &&
                                                       fs::is_regular_file(source.name, missing));
        if (!is_safe) remembered_ = std::exchange(source, {});
    }
    player.open(source);
}

SavedState Studio::state() const {
    const bool stands_in = unusable_ && unusable_->second == chain.accepted();
    const bool chosen_folder = outputs.folder != default_capture_folder();
    return {.source = remembered_.value_or(player.playing().value_or(player.choice())),
            .effects = stands_in ? unusable_->first : requests_of(chain.accepted()),
            .keys = keys_,
            .preset = preset_path_,
            .folder = chosen_folder ? outputs.folder.string() : "",
            .kernels = explorer.kernels(),
            .explorer_params = explorer.settings().request.params,
            .window = window};
}

void Studio::submit(const Lineup& lineup, std::int64_t revision) {
    switcher_.load(lineup, std::exchange(anew_, false),
                   mail_.relay([this, revision](const std::string& fault) {
                       if (!fault.empty()) {
                           const bool is_restored = unusable_ && revision == 1;
                           notices.add(Notice::Kind::error, is_restored ? stand_in_message(fault) : fault,
                                       Notice::Topic::chain);
                           return chain.refuse(revision);
                       }
                       const Lineup before = chain.accepted();
                       chain.accept(revision);
                       if (chain.accepted() != before) notices.withdraw(Notice::Topic::chain);
                       if (unusable_ && unusable_->second != chain.accepted()) unusable_.reset();
                       for (const ChosenEffect& effect : chain.accepted()) catalog.add(effect);
                   }));
}

bool Studio::update() {
    bool changed = mail_.deliver();
    if (changed) {
        monitoring_ = switcher_.monitoring();
        player.follow(monitoring_);
        outputs.follow(monitoring_);
        if (player.is_settled() && std::exchange(sampled_scene_, monitoring_.scene) != monitoring_.scene)
            take_sample();
    }
    for (; snapshots_wanted_ > 0 && chain.is_settled() && player.is_settled(); --snapshots_wanted_)
        outputs.snapshot();
    const Clock::time_point now = Clock::now();
    if (now >= next_round_) {
        next_round_ = now + std::chrono::milliseconds(200);
        shader_watch_.look(chain.lineup());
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
        case FileKind::preset: return open_preset(file);
        case FileKind::palette: return apply_to("dither", {{"palette", file}});
        case FileKind::mesh: return apply_to("skin", {{"mesh", file}});
        case FileKind::font: return apply_to("ascii", {{"font", file}});
        case FileKind::shader: break;
    }
    const bool is_vertex = lower_case(fs::path(file).extension().string()) == ".vs";
    const std::string fragment = is_vertex ? fs::path(file).replace_extension(".fs").string() : file;
    // Both halves of a shader may be dropped together.
    const Lineup& lineup = chain.lineup();
    if (chain.is_settled() || lineup.empty() || lineup.back().request.name != fragment)
        chain.add(choose_effect({fragment}));
}

void Studio::rescan() {
    if (scan_.valid() && !is_ready(scan_)) return;
    scan_ = std::async(std::launch::async, [this, feeding = outputs.output(OutputsDesk::Kind::vcam).wanted] {
        mail_.post([this, found = Catalog::read_installed()] {
            for (const CatalogEntry& entry : found) catalog.add(entry);
        });
        mail_.post([this, found = find_devices(feeding)] { devices_ = found; });
    });
}

void Studio::open_source(const std::string& name) {
    SourceChoice choice = player.choice();
    choice.name = name;
    player.open(choice);
    remembered_.reset();
}

void Studio::open_remembered_source() {
    if (!remembered_) return;
    player.open(*remembered_);
    remembered_.reset();
}

void Studio::add_effect(const CatalogEntry& entry) {
    // A shader is read again, as it may have been edited.
    chain.add(entry.type && !entry.type->source ? choose_effect(entry.type, {entry.name})
                                                : choose_effect({entry.name}));
}

void Studio::forget_pointer() {
    switcher_.point(std::nullopt);
    anew_ = true;
    chain.submit();
}

void Studio::apply_to(const std::string& effect, const std::vector<Chain::Assignment>& params) {
    Lineup next = chain.lineup();
    const auto last = std::find_if(next.rbegin(), next.rend(),
                                   [&](const ChosenEffect& held) { return held.request.name == effect; });
    ChosenEffect& target = last != next.rend() ? *last : next.emplace_back(choose_effect({effect}));
    target.request.enabled = true;
    for (const auto& [parameter, text] : params) assign(target, parameter, text);
    chain.replace(std::move(next));
}

void Studio::take_sample() {
    if (monitoring_.serial == 0 || sample_.storage == monitoring_.input.storage) return;
    sample_ = monitoring_.input;
    ++sample_number_;
}

const Proofs::Proof& Studio::thumbnail(const CatalogEntry& entry, Size room) {
    static const Proofs::Proof none;
    if (sample_number_ == 0 || !entry.type) return none;
    return thumbnails_.get(entry.name, {thumbnail_lineup(entry), sample_number_, room},
                           [sample = sample_] { return sample; });
}

const Proofs::Proof& Studio::explorer_proof(std::size_t index, Size room) {
    return explorer.proof(index, room, sample_, sample_number_);
}

void Studio::adopt_preset(const std::string& name) {
    std::error_code missing;
    const bool is_file = fs::is_regular_file(name, missing);
    if (is_file) preset_path_ = absolute_path(name);
    if (const auto key = give_key(keys_, is_file ? preset_path_ : lower_case(name)))
        recalled_.emplace(*key, chain.lineup());
}

void Studio::open_preset(const std::string& name) {
    chain.replace(load_preset(name));
    adopt_preset(name);
}

void Studio::save_preset(const std::string& path) {
    studio::save_preset(chain.lineup(), path);
    adopt_preset(path);
    notices.add(Notice::Kind::news, "Saved " + preset_path_);
}

std::optional<std::size_t> Studio::active_key() const {
    return recalled_ && recalled_->second == chain.lineup() ? std::optional(recalled_->first) : std::nullopt;
}

void Studio::recall(std::size_t key) {
    if (keys_.at(key).label.empty()) return;
    chain.replace(keys_.at(key).load());
    recalled_.emplace(key, chain.lineup());
}

void Studio::store(std::size_t key) {
    keys_.at(key) = key_for(chain.lineup());
    recalled_.emplace(key, chain.lineup());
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
    for (const std::string& name : live) more.insert(more.end(), {"-o", name});
    return shell_line(run_command(source, chain.lineup(), more));
}

bool Studio::can_export() const {
    return player.playing() && can_seek(parse_input(player.playing()->name));
}

void Studio::start_export(const std::string& path) {
    if (!can_export()) fail("a live source has no end to export up to; record it instead");
    const SourceChoice& source = *player.playing();
    outputs.start_export(
        {parse_input(source.name), player.options_for(source), chain.lineup(), absolute_path(path)});
}

}  // namespace gobo::studio
