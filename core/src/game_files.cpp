#include "afterglow/core/game_files.hpp"

#include "afterglow/core/diagnostics.hpp"
#include "afterglow/core/letter_case.hpp"
#include "afterglow/core/whole_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>

namespace afterglow {
namespace {

namespace fs = std::filesystem;

std::string normal_name(std::string_view name) {
    std::string slashed(name);
    std::ranges::replace(slashed, '\\', '/');
    return fs::path(slashed).lexically_normal().generic_string();
}

bool leads_out(const fs::path& relative) {
    return relative.empty() || relative.has_root_path() || *relative.begin() == "..";
}

Error outside_error(std::string_view name) {
    return Error(fmt::format("`{}` is outside the game's folder", name),
                 "a game reads only its own folder: copy the file into it");
}

Error missing_error(const std::string& name, const fs::path& folder) {
    std::vector<std::string> neighbours;
    std::error_code unreadable;
    for (const auto& entry : fs::directory_iterator(folder, unreadable))
        neighbours.push_back(entry.path().filename().string());
    std::ranges::sort(neighbours);
    const std::string hint = did_you_mean(fs::path(name).filename().string(), neighbours);
    return Error(fmt::format("there is no file `{}` in the game", name),
                 hint.empty() ? hint : hint + " Upper and lower case differ.");
}

/// Reads bytes that it shares. A std::istringstream would copy them for each sound that streams.
class SharedBytesStream final : private std::streambuf, public std::istream {
public:
    explicit SharedBytesStream(std::shared_ptr<const std::string> bytes)
        : std::istream(this), bytes_(std::move(bytes)) {
        char* first = const_cast<char*>(bytes_->data());
        setg(first, first, first + bytes_->size());
    }

private:
    std::streampos seekoff(std::streamoff offset, seekdir from, openmode /*mode*/) override {
        const std::streamoff size = egptr() - eback();
        const std::streamoff origin = from == beg ? 0 : from == cur ? gptr() - eback() : size;
        if (offset < -origin || offset > size - origin)
            return -1;
        setg(eback(), eback() + origin + offset, egptr());
        return origin + offset;
    }
    std::streampos seekpos(std::streampos place, openmode mode) override {
        return seekoff(place, beg, mode);
    }

    std::shared_ptr<const std::string> bytes_;
};

} // namespace

GameFiles::GameFiles(fs::path folder, Names names)
    : folder_(folder.empty() ? "." : std::move(folder)), names_(names) {}

GameFiles::GameFiles(std::map<std::string, std::string> files) {
    for (auto file = files.begin(); file != files.end(); file = files.erase(file))
        memory_[normal_name(file->first)] =
            std::make_shared<const std::string>(std::move(file->second));
}

std::string GameFiles::note_request(std::string_view name) const {
    std::string normal = normal_name(name);
    if (leads_out(normal) || normal.find('\0') != std::string::npos)
        throw outside_error(name);
    const std::scoped_lock lock(mutex_);
    requested_.insert(normal);
    return normal;
}

fs::path GameFiles::path_inside(const std::string& name) const {
    if (folder_.empty())
        throw missing_error(name, {});
    std::error_code failure;
    const fs::path root = fs::canonical(folder_, failure);
    fs::path path = fs::weakly_canonical(folder_ / name, failure);
    if (!failure && leads_out(path.lexically_relative(root)))
        throw outside_error(name);
    if (!fs::is_regular_file(path, failure))
        throw missing_error(name, path.parent_path());
    return path;
}

bool GameFiles::exists(std::string_view name) const {
    const std::string normal = note_request(name);
    std::error_code failure;
    return folder_.empty() ? memory_.contains(normal) : fs::exists(folder_ / normal, failure);
}

std::unique_ptr<std::istream> GameFiles::open(std::string_view name) const {
    const std::string normal = note_request(name);
    if (const auto held = memory_.find(normal); held != memory_.end())
        return std::make_unique<SharedBytesStream>(held->second);
    auto stream = std::make_unique<std::ifstream>(path_inside(normal), std::ios::binary);
    if (!*stream)
        throw Error(fmt::format("cannot read `{}`", name), "check the file's permissions");
    return stream;
}

std::string GameFiles::read(std::string_view name, std::size_t max_bytes) const {
    return read_stream(*open(name), name, max_bytes);
}

std::string GameFiles::read_text(std::string_view name, std::size_t max_bytes) const {
    return clean_text(read(name, max_bytes), display_name(name));
}

std::string GameFiles::display_name(std::string_view name) const {
    return (names_ == Names::bare ? name : folder_ / name).lexically_normal().string();
}

std::set<std::string> GameFiles::requested() const {
    const std::scoped_lock lock(mutex_);
    return requested_;
}

std::string name_beside(std::string_view from, std::string_view name) {
    return normal_name((fs::path(from).parent_path() / normal_name(name)).string());
}

std::string lower_extension(std::string_view name) {
    return lower_case(fs::path(name).extension().string());
}

} // namespace afterglow
