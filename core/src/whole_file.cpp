#include "afterglow/core/whole_file.hpp"

#include "afterglow/core/diagnostics.hpp"

#include <fmt/core.h>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <fstream>

namespace afterglow {
namespace {

Error system_failure(std::string_view action, const std::filesystem::path& path) {
    return Error(fmt::format("cannot {} `{}`: {}", action, path.string(),
                             std::generic_category().message(errno)));
}

class Descriptor {
public:
    explicit Descriptor(int number) : number_(number) {}
    ~Descriptor() {
        if (number_ >= 0)
            close(number_);
    }
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;

    bool write_all(std::string_view bytes) const {
        while (number_ >= 0 && !bytes.empty()) {
            const ssize_t written = write(number_, bytes.data(), bytes.size());
            if (written < 0 && errno != EINTR)
                return false;
            bytes.remove_prefix(written < 0 ? 0 : static_cast<std::size_t>(written));
        }
        return number_ >= 0;
    }
    bool sync() const { return fsync(number_) == 0; }

private:
    int number_;
};

} // namespace

std::string clean_text(std::string bytes, std::string_view file) {
    if (bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff") ||
        bytes.find('\0') < std::size_t{2}) {
        throw Error({.file = std::string(file), .line = 1, .column = 1},
                    "this file is UTF-16, or is not text", "save it as UTF-8");
    }
    std::size_t kept = 0;
    for (std::size_t at = bytes.starts_with("\xef\xbb\xbf") ? 3 : 0; at < bytes.size(); ++at)
        if (bytes[at] != '\r')
            bytes[kept++] = bytes[at];
        else if (bytes[at + 1] != '\n')
            bytes[kept++] = '\n';
    bytes.resize(kept);
    return bytes;
}

std::string read_stream(std::istream& stream, std::string_view file, std::size_t max_bytes) {
    // A pipe has no size to ask for, and is stopped as it passes the limit.
    const std::streamoff size = stream.rdbuf()->pubseekoff(0, std::ios::end);
    stream.rdbuf()->pubseekoff(0, std::ios::beg);
    bool too_large = size > 0 && static_cast<std::size_t>(size) > max_bytes;
    std::string bytes;
    bytes.reserve(size > 0 && !too_large ? static_cast<std::size_t>(size) : 0);
    std::array<char, 16384> block;
    while (!too_large && stream) {
        stream.read(block.data(), block.size());
        bytes.append(block.data(), static_cast<std::size_t>(stream.gcount()));
        too_large = bytes.size() > max_bytes;
    }
    if (too_large)
        throw Error(fmt::format("`{}` is over the limit of {} bytes", file, max_bytes));
    if (stream.bad())
        throw system_failure("read", file);
    return bytes;
}

std::string read_file(const std::filesystem::path& path, std::size_t max_bytes) {
    std::error_code missing;
    if (std::filesystem::is_directory(path, missing))
        throw Error(fmt::format("`{}` is a folder, not a file", path.string()));
    std::ifstream stream(path, std::ios::binary);
    if (!stream)
        throw system_failure("read", path);
    return read_stream(stream, path.string(), max_bytes);
}

void write_file(const std::filesystem::path& path, std::string_view bytes) {
    const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    if (!file.write_all(bytes))
        throw system_failure("write", path);
}

void replace_file(const std::filesystem::path& path, std::string_view bytes) {
    const std::string temporary = fmt::format("{}.{}.tmp", path.string(), getpid());
    const Descriptor file(
        open(temporary.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666));
    if (!file.write_all(bytes) || !file.sync() || rename(temporary.c_str(), path.c_str()) != 0) {
        const int reason = errno;
        unlink(temporary.c_str());
        errno = reason;
        throw system_failure("write", path);
    }
    // The new name is on disk only once its folder is.
    const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
    Descriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)).sync();
}

FileLock::FileLock(const std::filesystem::path& path)
    : descriptor_(open(path.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666)) {
    if (descriptor_ < 0)
        throw system_failure("write", path);
    // On a file system that has no locks, going on without one loses less than saving nothing.
    while (flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) {
    }
}

FileLock::~FileLock() {
    close(descriptor_);
}

} // namespace afterglow
