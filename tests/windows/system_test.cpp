#include "checks.hpp"
#include "command_line.hpp"
#include "endpoints.hpp"
#include "files.hpp"
#include "output_file.hpp"
#include "places.hpp"
#include "udp_socket.hpp"

namespace gobo::test {
namespace {

TEST(Windows, NamesThatNoFileCanHaveAreRefusedBeforeTheWork) {
    const TempDir folder;
    EXPECT_REFUSED(OutputFile(folder / "take:12.mp4", true), Error, "allows no :");
    EXPECT_REFUSED(OutputFile(folder / "what?.png", true), Error, "allows no ?");
    for (const char* name : {"CON.mp4", "nul.png", "com1.tar.gif"})
        EXPECT_REFUSED(OutputFile(folder / name, true), Error, "for a device");
    OutputFile(folder / "console.mp4", false).commit();
    EXPECT_THAT(folder.names(), testing::ElementsAre("console.mp4"));
}

TEST(Windows, ADriveIsNoDeviceAndNoScheme) {
    for (const char* name : {"C:\\clips\\a.mp4", "c:/a.mp4", "D:a.mp4", "\\\\server\\share\\a.mp4"})
        EXPECT_EQ(parse_output(name).kind, Endpoint::Kind::file) << name;
    EXPECT_EQ(parse_input("file:///C:/a.mp4").detail, "C:/a.mp4");
    EXPECT_EQ(parse_input("spout:A: B").detail, "A: B");
    EXPECT_REFUSED(parse_output("pipewire"), UsageError, "PipeWire is for Linux; use spout");
}

TEST(Windows, OneFileInTwoLetterCasesIsAClash) {
    const TempDir folder;
    write_file(folder / "Clip.mp4", "x");
    EXPECT_REFUSED(
        check_no_clash(parse_input(folder / "Clip.mp4"), std::array{parse_output(folder / "CLIP.MP4")}),
        UsageError, "is also the input");
    EXPECT_REFUSED(check_no_clash(parse_input("demo"),
                                  std::array{parse_output(folder / "é.gif"), parse_output(folder / "É.gif")}),
                   UsageError, "twice");
}

TEST(Windows, ACopiedCommandStaysTextInPowerShell) {
    const std::vector<std::string> words{
        studio::program_word(), "C:\\a.mp4", "ramp= $(x);`'’", "", "a,b", "@c"};
    EXPECT_EQ(studio::shell_line(words), ".\\gobo C:\\a.mp4 'ramp= $(x);`''’’' '' 'a,b' '@c'");
}

TEST(Windows, SettingsAreWhereWindowsKeepsThem) {
    EXPECT_THAT(studio::default_state_file().string(),
                testing::EndsWith("\\AppData\\Local\\Gobo\\studio.json"));
    EXPECT_THAT(studio::default_capture_folder().string(), testing::EndsWith("\\Videos\\Gobo"));
}

TEST(Windows, APortInUseIsRefused) {
    const UdpSocket first("127.0.0.1", 0);
    EXPECT_REFUSED(UdpSocket("127.0.0.1", first.port()), Error, "choose another port");
}

}  // namespace
}  // namespace gobo::test
