#include "pipe_reader.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "fail.hpp"
#include "pipe_calls.hpp"

namespace gobo::media {

PipeReader::PipeReader(const std::string& name, const StopFlag& stop) : stop_(stop) {
    const int descriptor = open_pipe(name);
    if (descriptor >= 0) file_.reset(fdopen(descriptor, "rb"));
    if (!file_) fail("{}", error_text(AVERROR(errno)));
    struct stat about{};
    if (fstat(descriptor, &about) == 0 && S_ISREG(about.st_mode) && lseek(descriptor, 0, SEEK_CUR) == 0) {
        seekable_ = true;
        empty_ = about.st_size == 0;
        return;
    }
    constexpr std::string_view gif = "GIF8";
    for (char byte = 0; head_.size() < gif.size() && read_descriptor(&byte, 1) == 1;) head_ += byte;
    empty_ = head_.empty();
    if (head_ == gif) spool();
}

void PipeReader::close_file(std::FILE* file) {
    std::fclose(file);
}

/// FFmpeg reads a GIF twice, first to count its frames.
void PipeReader::spool() {
    Owner<std::FILE, close_file> copy(open_scratch_file());
    std::array<std::uint8_t, 1 << 14> bytes{};
    for (int count = 0; copy && (count = read(bytes.data(), bytes.size())) > 0;) {
        if (std::fwrite(bytes.data(), count, 1, copy.get()) != 1) break;
    }
    if (!copy || std::fflush(copy.get()) != 0 || std::ferror(copy.get()) != 0) {
        fail("no temporary copy can be made: {}", error_text(AVERROR(errno)));
    }
    file_ = std::move(copy);
    seekable_ = seek(0, SEEK_SET) == 0;
}

int PipeReader::read(std::uint8_t* bytes, int size) {
    if (head_.empty()) return read_descriptor(bytes, size);
    const std::size_t count = head_.copy(reinterpret_cast<char*>(bytes), size);
    head_.erase(0, count);
    return static_cast<int>(count);
}

int PipeReader::read_descriptor(void* bytes, int size) const {
    return read_pipe(fileno(file_.get()), bytes, size, stop_);
}

std::int64_t PipeReader::seek(std::int64_t offset, int whence) const {
    if (whence == AVSEEK_SIZE) {
        struct stat about{};
        return fstat(fileno(file_.get()), &about) == 0 ? about.st_size : AVERROR(errno);
    }
    const off_t position = lseek(fileno(file_.get()), offset, whence & ~AVSEEK_FORCE);
    return position >= 0 ? position : AVERROR(errno);
}

}  // namespace gobo::media
