// released.txt is what scripts, presets and control surfaces may rely on. Lines are added to it, and never
// removed.

#include <nlohmann/json.hpp>
#include <set>

#include "eventually.hpp"
#include "installed.hpp"
#include "loopback.hpp"

namespace gobo::test {
namespace {

using Facts = std::set<std::string>;

class Released : public Installed {
protected:
    /// The first column of what completion offers after these words.
    std::vector<std::string> offered(const std::string& words) {
        return lines_of(sh("gobo __complete " + words + " | grep -v ^: | cut -f1 || true"));
    }

    void add_command_line(Facts& facts) {
        for (const std::string& verb : offered("''")) {
            for (const std::string& option : offered(verb + " -"))
                facts.insert(fmt::format("gobo {} {}", verb, option));
        }
        for (const char* before :
             {"run", "run -o", "run --preset", "run --backend", "run --term-colors", "vcam"}) {
            for (const std::string& word : offered(before + std::string(" ''")))
                facts.insert(fmt::format("gobo {} {}", before, word));
        }
        for (const std::string& option :
             lines_of(sh("gobo-parallel --help | grep -oE '^  -[^A-Z]*(S, [^A-Z]*)?' | "
                         "grep -oE -- ' --?[a-zS]+'")))
            facts.insert("gobo-parallel" + option);
        const auto stats =
            nlohmann::json::parse(sh("gobo run demo -e ascii --frames 1 -o null --stats -")).flatten();
        for (const auto& [key, value] : stats.items()) facts.insert("stats " + key);
    }

    void add_effects(Facts& facts) {
        for (const auto& effect : nlohmann::json::parse(sh("gobo effects --json"))) {
            for (const auto& param : effect.at("params")) {
                const std::string name =
                    fmt::format("{} {}", effect.value("name", ""), param.value("name", ""));
                facts.insert(
                    fmt::format("param {} {} {}", name, param.value("type", ""), param.at("default").dump()));
                if (param.contains("min"))
                    facts.insert(
                        fmt::format("range {} {} {}", name, param["min"].dump(), param["max"].dump()));
                if (!param.contains("choices")) continue;
                // OSC sends a choice's index.
                for (int index = 0; const std::string choice : param["choices"]) {
                    facts.insert(param["type"] == "choice"
                                     ? fmt::format("choice {} {} {}", name, index++, choice)
                                     : fmt::format("name {} {}", name, choice));
                }
            }
        }
    }

    const std::vector<std::string> recorded =
        lines_of(read_file(GOBO_SOURCE_DIR "/tests/install/released.txt"));
};

TEST_F(Released, TheRecordIsWhatTheProgramOffers) {
    Facts facts;
    add_command_line(facts);
    add_effects(facts);
    ASSERT_GT(facts.size(), 300);
    for (const std::string& fact : recorded)
        EXPECT_EQ(facts.erase(fact), 1)
            << "This was released, and must stay; a range may only widen: " << fact;
    EXPECT_TRUE(facts.empty()) << fmt::format("Add these to released.txt:\n{}\n", fmt::join(facts, "\n"));
}

TEST_F(Released, EveryOscAddressIsObeyed) {
    std::string chain;
    std::string messages = "oscsend 127.0.0.1 $port /gobo/1/enabled F\n";
    int count = 1;
    std::set<std::string> effects;
    for (const std::string& fact : recorded) {
        std::string kind, effect, name, type, initial;
        std::istringstream words(fact);
        std::getline(words >> kind >> effect >> name >> type >> std::ws, initial);
        if (kind != "param" || type == "file") continue;
        if (effects.insert(effect).second) chain += " -e " + effect;
        const nlohmann::json value = nlohmann::json::parse(initial);
        messages += fmt::format("oscsend 127.0.0.1 $port /gobo/{}/{} s '{}'\n", effect, name,
                                value.is_string() ? value.get<std::string>() : initial);
        ++count;
    }
    ASSERT_GT(count, 100);
    const std::string port = "port=" + free_port(SOCK_DGRAM) + "\n";
    Process program(
        shell(port + "exec gobo run demo --size 64x36 --osc $port -o null --stats - --explain >out" + chain),
        here);
    ASSERT_EVENTUALLY(attempt("test -s out").status == 0) << program.errors();
    // The complaint about the last says that all have been read.
    sh(port + messages + "oscsend 127.0.0.1 $port /gobo/1/the_end T");
    ASSERT_EVENTUALLY(program.errors().find("the_end") != std::string::npos) << program.errors();
    const Outcome outcome = program.stop();
    const std::string report = read_file(folder / "out");
    EXPECT_EQ(nlohmann::json::parse(report.substr(report.find("\n{"))).at("osc"),
              (nlohmann::json{{"received", count + 1}, {"dropped", 1}}))
        << outcome.err;
}

}  // namespace
}  // namespace gobo::test
