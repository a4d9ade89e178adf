// A live session under random saves, OSC, switches, sources and failures.

#include <fstream>

#include "eventually.hpp"
#include "live_rig.hpp"
#include "loopback.hpp"
#include "process.hpp"
#include "random_frames.hpp"

namespace gobo::test {
namespace {

// The input is a ramp, and each effect a mosaic. So how much of the input a frame shows is told by its
// narrowest band: 1 pixel for all of it, and the whole width for none.
constexpr int ramp_width = 64;

class Ramp final : public Source {
public:
    explicit Ramp(bool rises) : rises_(rises) {}
    const StreamInfo& info() const override { return info_; }
    std::string describe() const override { return "ramp"; }

    std::optional<Item> read() override {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
        return painted(info_.format, [&](int x, int) {
            return Rgba{static_cast<std::uint8_t>(rises_ ? 4 * x : 255 - 4 * x)};
        });
    }

private:
    bool rises_;
    StreamInfo info_{.format = {.size = {ramp_width, 32}}, .rate = {60}};
};

/// Keeps the narrowest band of the last frame, and of all since it was last asked.
class BandSink final : public Sink {
public:
    BandSink(std::atomic<int>& last, std::atomic<int>& least) : last_(last), least_(least) {}
    int backlog() const override { return 1000; }
    void open(const StreamInfo& /*info*/) override {}
    std::string describe() const override { return "bands"; }

    void write(const Frame& frame) override {
        int narrowest = ramp_width;
        for (int x = 1, begin = 0; x < ramp_width; ++x) {
            if (color_at(frame, x, 0) != color_at(frame, x - 1, 0))
                narrowest = std::min(narrowest, x - std::exchange(begin, x));
        }
        for (int least = least_; narrowest < least && !least_.compare_exchange_weak(least, narrowest);) {
        }
        last_ = narrowest;
    }

private:
    std::atomic<int>& last_;
    std::atomic<int>& least_;
};

enum class Fault { none, throws, hangs };

class Faulty final : public Effect {
public:
    explicit Faulty(const std::atomic<Fault>& fault) : fault_(fault) {}
    void configure(const Values& /*values*/) override {}

    Frame render(const Frame& input, const FrameContext& /*context*/, Needs /*needs*/) override {
        while (fault_ == Fault::hangs) std::this_thread::sleep_for(std::chrono::milliseconds(1));
        if (fault_ == Fault::throws) fail("it broke");
        return input;
    }

private:
    const std::atomic<Fault>& fault_;
};

class FailClosed : public testing::TestWithParam<int> {
protected:
    /// The test's own account of two mosaics.
    struct Mosaic {
        int cell;
        bool on;
    };
    using Mosaics = std::array<Mosaic, 2>;

    static std::string text_of(const Mosaic& mosaic) {
        return fmt::format(
            "[[effect]]\nname = 'ascii'\nenabled = {}\nparams = {{ view = 'means', hysteresis = false, cell "
            "= {} }}\n",
            mosaic.on, mosaic.cell);
    }

    static int band_of(const Mosaics& all) {
        return std::max(all[0].on ? all[0].cell : 1, all[1].on ? all[1].cell : 1);
    }
    // The two never have the same size, so that a save cannot be taken for their changing places.
    int random_cell(int index) { return (index == 0 ? 4 : 8) << 2 * dice.between(0, 1); }
    std::string preset(const Mosaics& all) {
        return fmt::format("version = 1 # {}\n", ++saves) + text_of(all[0]) + text_of(all[1]);
    }

    void load(const ChainSpec& chain) {
        const auto answer = std::make_shared<std::promise<void>>();
        session.load(chain, [answer](const std::exception_ptr& error) {
            error ? answer->set_exception(error) : answer->set_value();
        });
        answer->get_future().get();
    }

    void poll() {
        const Warn count = [this](const std::string&) { ++answers; };
        control->poll([this](const ChainSpec& chain, double /*fade*/) { load(chain), ++loads; }, count,
                      count);
    }

    void await(const int& counter) {
        const int before = counter;
        ASSERT_EVENTUALLY((poll(), counter > before));
    }

    void switch_source() {
        const auto open = [rises = dice.one_in(2)](const StopFlag&) { return std::make_unique<Ramp>(rises); };
        const Done ignore = [](const std::exception_ptr&) {};
        session.switch_source({[=] { return Input{"ramp", Timing::immediate, true, open}; }, false,
                               [](const std::string&) {}, ignore, ignore});
    }

    /// At first it holds the bare picture, and is valid as that.
    void save(bool slowly) {
        Mosaics next = saved;
        const int index = dice.between(0, 1);
        dice.one_in(3) ? void(next[index].on = !next[index].on) : void(next[index].cell = random_cell(index));
        Mosaics merged = wanted;
        if (next[index].on != saved[index].on) merged[index].on = next[index].on;
        if (next[index].cell != saved[index].cell) merged[index].cell = next[index].cell;
        std::ofstream file(path);
        if (slowly) file << "version = 1\neffect = []\n" << std::flush;
        for (int look = 0; slowly && look < 3; ++look) std::this_thread::sleep_for(watch_interval), poll();
        file.seekp(0) << preset(next);
        file.close();
        await(answers);
        if (band_of(next) == 1) return save_again();
        saved = next;
        wanted = merged;
    }

    void save_again() {
        write_file(path, preset(saved));
        await(answers);
    }

    void send_osc() {
        const int index = dice.between(0, 1);
        const bool switches = dice.one_in(2);
        switches ? void(wanted[index].on = !wanted[index].on) : void(wanted[index].cell = random_cell(index));
        output_of({"oscsend", "127.0.0.1", port,
                   fmt::format("/gobo/{}/{}", index + 1, switches ? "enabled" : "cell"), "i",
                   std::to_string(switches ? int{wanted[index].on} : wanted[index].cell)});
        await(loads);
    }

    /// As a key of the studio does, while the old chain may be failing or hanging; and then back.
    void press_key() {
        fault = static_cast<Fault>(dice.between(0, 2));
        load(make_chain({{"ascii", {{"view", "means"}, {"cell", "32"}}}}));
        expect_only(32);
        fault = Fault::none;
        load(control->chain());
    }

    void fail_for_a_while() {
        fault = Fault::throws;
        ASSERT_EVENTUALLY(!session.status().fault.empty());
        send_osc();
        fault = Fault::none;
    }

    /// The output comes to show `band`, and nothing on the way has shown more than that or what was allowed
    /// before.
    void expect_only(int band) {
        ASSERT_EVENTUALLY(last == band) << last << " for " << band;
        ASSERT_GE(least.exchange(ramp_width), std::min(std::exchange(allowed, band), band));
    }

    Dice dice{static_cast<unsigned>(GetParam())};
    TempDir folder;
    const std::string path = folder / "look.toml";
    const std::string port = free_port(SOCK_DGRAM);
    Mosaics saved{{{4, true}, {8, true}}};
    Mosaics wanted = saved;
    int allowed = 8;
    int saves = 0;
    int loads = 0;
    int answers = 0;
    std::atomic<Fault> fault = Fault::none;
    std::atomic<int> last = 0;
    std::atomic<int> least = ramp_width;
    std::optional<ChainControl> control;
    LiveSession session{[] { return std::make_unique<LiveRig::FlatHost>(); }, {}, [] {}};
};

TEST_P(FailClosed, NoFrameShowsMoreThanTheLastAcceptedChain) {
    write_file(path, preset(saved));
    control.emplace(path, chain_of({.name = "faulty", .make_cpu = [this](const Services&) {
                                        return std::make_unique<Faulty>(fault);
                                    }}));
    control->listen("127.0.0.1", std::stoi(port), [](const std::string& line) { ADD_FAILURE() << line; });
    load(control->chain());
    switch_source();
    session.start_output(
        "bands", [this](const StopFlag&) { return std::make_unique<BandSink>(last, least); },
        [](const OutputState&) {});
    for (int step = 0; step < 30 && !HasFailure(); ++step) {
        const int action = dice.between(0, 6);
        SCOPED_TRACE(fmt::format("step {}, action {}", step, action));
        switch (action) {
            case 0:
            case 1: save(action == 1); break;
            case 2:
                write_file(path, dice.one_in(2) ? "" : preset(saved) + "[[");
                await(answers);
                save_again();
                break;
            case 3: send_osc(); break;
            case 4: press_key(); break;
            case 5: fail_for_a_while(); break;
            default: switch_source();
        }
        expect_only(band_of(wanted));
    }
    fault = Fault::none;
}

INSTANTIATE_TEST_SUITE_P(Seed, FailClosed, testing::Values(1, 2));

}  // namespace
}  // namespace gobo::test
