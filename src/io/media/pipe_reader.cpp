#include "pipe_reader.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "fail.hpp"
#include "pictures.hpp"
#include "pipe_calls.hpp"

namespace gobo::media {

PipeReader::PipeReader(const std::string& name, const StopFlag& stop) : stop_(stop) {
    const int descriptor = open_pipe(name);
    if (descriptor >= 0) file_.reset(fdopen(descriptor, "rb"));
    if (!file_) fail("{}", error_text(AVERROR(errno)));
    struct stat about{};
    seekable_ =
        fstat(descriptor, &about) == 0 && S_ISREG(about.st_mode) && lseek(descriptor, 0, SEEK_CUR) == 0;
    const auto has = [&](std::string_view mark) { return head_.find(mark) != std::string::npos; };
    extend_head(16);
    if (has("ftyp")) extend_head(pictures::head_bytes);
    // An APNG says that it is one before its first pixels.
    while (has("\x89PNG") && !has("IDAT") && head_.size() < 1 << 20 && extend_head(head_.size() + 1)) {
    }
    if (seekable_) {
        seek(0, SEEK_SET);
        return;
    }
    unread_ = head_.size();
    if (head_.starts_with("GIF8") || (has("\x89PNG") && head_.find("acTL") < head_.find("IDAT"))) spool();
}

/// To at least this size. False if the input ends first.
bool PipeReader::extend_head(std::size_t size) {
    std::array<char, 4096> bytes{};
    while (head_.size() < size) {
        const int count = read_descriptor(bytes.data(), bytes.size());
        if (count <= 0) return false;
        head_.append(bytes.data(), count);
    }
    return true;
}

void PipeReader::close_file(std::FILE* file) {
    std::fclose(file);
}

/// FFmpeg seeks in these: it reads a GIF twice, first to count its frames.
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
    if (unread_ == 0) return read_descriptor(bytes, size);
    const std::size_t count = head_.copy(reinterpret_cast<char*>(bytes), size, head_.size() - unread_);
    unread_ -= count;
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
