#include "afterglow/platform/files.hpp"

#include "afterglow/core/diagnostics.hpp"

#include <fmt/core.h>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>

namespace afterglow::platform {
namespace {

Error write_failure(const std::filesystem::path& path) {
    return Error(fmt::format("cannot write `{}`: {}", path.string(),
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

/// Follows the XDG Base Directory Specification, which says to ignore a relative path.
std::filesystem::path user_folder(const char* variable, const char* under_home) {
    if (const char* named = std::getenv(variable); named != nullptr && named[0] == '/')
        return std::filesystem::path(named) / "afterglow";
    const char* home = std::getenv("HOME");
    return std::filesystem::path(home != nullptr ? home : ".") / under_home / "afterglow";
}

} // namespace

void write_file(const std::filesystem::path& path, std::string_view bytes) {
    const Descriptor file(open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
    if (!file.write_all(bytes))
        throw write_failure(path);
}

void replace_file(const std::filesystem::path& path, std::string_view bytes) {
    const std::string temporary = fmt::format("{}.{}.tmp", path.string(), getpid());
    const Descriptor file(
        open(temporary.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666));
    if (!file.write_all(bytes) || !file.sync() || rename(temporary.c_str(), path.c_str()) != 0) {
        const int reason = errno;
        unlink(temporary.c_str());
        errno = reason;
        throw write_failure(path);
    }
    // The new name is on disk only once its folder is.
    const std::filesystem::path folder = std::filesystem::absolute(path).parent_path();
    Descriptor(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)).sync();
}

FileLock::FileLock(const std::filesystem::path& path)
    : handle_(open(path.c_str(), O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666)) {
    if (handle_ < 0)
        throw write_failure(path);
    // On a file system that has no locks, going on without one loses less than saving nothing.
    while (flock(static_cast<int>(handle_), LOCK_EX) != 0 && errno == EINTR) {
    }
}

FileLock::~FileLock() {
    close(static_cast<int>(handle_));
}

TemporaryFolder::TemporaryFolder() {
    std::string pattern = std::filesystem::temp_directory_path() / "afterglow-XXXXXX";
    if (mkdtemp(pattern.data()) == nullptr)
        throw Error("cannot make the temporary folder `" + pattern + "`");
    path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path user_data_folder() {
    return user_folder("XDG_DATA_HOME", ".local/share");
}

std::filesystem::path user_settings_folder() {
    return user_folder("XDG_CONFIG_HOME", ".config");
}

} // namespace afterglow::platform
