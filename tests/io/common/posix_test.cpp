#include "checks.hpp"
#include "files.hpp"
#include "output_file.hpp"

namespace gobo::test {
namespace {

namespace fs = std::filesystem;

TEST(OutputFile, KeepsThePermissionsOfTheFileThatItReplaces) {
    const TempDir folder;
    write_file(folder / "a", "old");
    fs::permissions(folder / "a", fs::perms::owner_read | fs::perms::owner_write);
    OutputFile(folder / "a", true).commit();
    EXPECT_EQ(fs::status(folder / "a").permissions(), fs::perms::owner_read | fs::perms::owner_write);
}

TEST(OutputFile, WritesThroughALink) {
    const TempDir folder;
    write_file(folder / "real", "old");
    fs::create_symlink("real", folder / "link");
    OutputFile file(folder / "link", true);
    file.write("new");
    file.commit();
    EXPECT_TRUE(fs::is_symlink(folder / "link"));
    EXPECT_EQ(read_file(folder / "real"), "new");
}

TEST(OutputFile, NamesAFullDisk) {
    EXPECT_REFUSED(OutputFile("/dev/full", false).write("x"), Error, "No space left");
}

}  // namespace
}  // namespace gobo::test
