#include "afterglow/desktop/save_folder.hpp"

#include "afterglow/core/save_file.hpp"
#include "afterglow/core/whole_file.hpp"
#include "afterglow/platform/files.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <array>
#include <utility>

namespace afterglow::desktop {
namespace {

constexpr std::array copy_names = {"save.txt", "save.backup.txt"};
/// The save before each of the last runs that changed it. There are several, since it may take
/// another run to see that one went wrong.
constexpr std::array previous_names = {"save.previous.txt", "save.previous-2.txt",
                                       "save.previous-3.txt"};
constexpr const char* lock_name = "save.lock";

} // namespace

std::string data_folder_name(std::string_view id) {
    constexpr std::size_t longest = 60;
    std::string name(id.substr(0, longest));
    for (char& letter : name) {
        const bool plain = (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
                           (letter >= '0' && letter <= '9') || letter == ' ' || letter == '-';
        letter = plain ? letter : '_';
    }
    if (name == id && !name.empty())
        return name;
    return fmt::format("{}.{:016x}", name.empty() ? "_" : name, XXH3_64bits(id.data(), id.size()));
}

SaveFolder::SaveFolder(std::filesystem::path folder, std::function<void(const Error&)> warn)
    : folder_(std::move(folder)), warn_(std::move(warn)) {}

SavedValues SaveFolder::read() {
    SavedValues found = read_copies();
    written_ = found;
    if (needs_repair_)
        write(found, found);
    return found;
}

SavedValues SaveFolder::read_copies() {
    if (std::optional<SavedValues> first = read_copy(folder_ / copy_names[0]))
        return std::move(*first);
    std::optional<SavedValues> second = read_copy(folder_ / copy_names[1]);
    needs_repair_ = second.has_value();
    return std::move(second).value_or(SavedValues());
}

std::optional<SavedValues> SaveFolder::read_copy(const std::filesystem::path& file) {
    std::error_code failure;
    if (!std::filesystem::exists(file, failure) && !failure)
        return std::nullopt;
    bool was_read = false;
    try {
        std::string bytes = read_file(file, max_save_bytes);
        was_read = true;
        return read_save(std::move(bytes), file.string());
    } catch (const Error& error) {
        // Only damage is set aside. A save that is merely out of this run's reach is left alone.
        std::filesystem::path aside = file.string() + ".damaged";
        for (int number = 2; std::filesystem::exists(aside, failure); ++number)
            aside = fmt::format("{}.damaged{}", file.string(), number);
        const bool damaged = was_read && dynamic_cast<const NewerFormat*>(&error) == nullptr;
        if (damaged)
            std::filesystem::rename(file, aside, failure);
        writable_ = writable_ && damaged && !failure;
        warn_(Error({.file = file.string()}, fmt::format("cannot use this save: {}", error.what()),
                    writable_ ? fmt::format("it is kept as `{}`", aside.filename().string())
                              : "it is left as it is, and this run saves nothing"));
        return std::nullopt;
    }
}

void SaveFolder::write(const SavedValues& before, const SavedValues& after) {
    {
        const std::scoped_lock lock(mutex_);
        add_missing(written_, before);
        wanted_ = after;
        is_unwritten_ = true;
    }
    changed_.notify_one();
    if (!writer_.joinable())
        writer_ = std::jthread([this](const std::stop_token& stop) { run_writer(stop); });
}

void SaveFolder::rotate_previous(const SavedValues& found) const {
    const std::filesystem::path newest = folder_ / "save.previous.new";
    platform::replace_file(newest, write_save(found));
    std::error_code missing;
    for (std::size_t age = previous_names.size() - 1; age > 0; --age)
        std::filesystem::rename(folder_ / previous_names[age - 1], folder_ / previous_names[age],
                                missing);
    std::filesystem::rename(newest, folder_ / previous_names[0], missing);
}

void SaveFolder::write_changes(const SavedValues& before, const SavedValues& after) {
    if (!writable_)
        return;
    std::error_code reported_by_the_lock;
    std::filesystem::create_directories(folder_, reported_by_the_lock);
    const platform::FileLock lock(folder_ / lock_name);
    SavedValues saved = read_copies();
    // Only the first write of a run that changes anything keeps what it found.
    const SavedValues found = has_kept_previous_ ? SavedValues() : saved;
    const bool has_grown = add_missing(saved, after);
    const bool has_changed = apply_changes(saved, before, after);
    if (!writable_ || !(has_grown || has_changed || needs_repair_))
        return;
    if (has_changed && !found.empty())
        rotate_previous(found);
    // If this run made the save, there is no earlier one for its later writes to keep either.
    has_kept_previous_ = has_kept_previous_ || has_changed || found.empty();
    const std::string text = write_save(saved);
    for (const char* name : copy_names)
        platform::replace_file(folder_ / name, text);
    needs_repair_ = false;
}

void SaveFolder::run_writer(const std::stop_token& stop) {
    bool failing = false;
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [&] { return is_unwritten_; })) {
        const bool last_try = stop.stop_requested();
        const SavedValues before = written_;
        const SavedValues after = wanted_;
        is_unwritten_ = false;
        lock.unlock();
        try {
            write_changes(before, after);
            failing = false;
        } catch (const Error& error) {
            if (!std::exchange(failing, true))
                warn_(Error(error.what(),
                            "the last good save is kept, and saving will be tried again"));
        }
        lock.lock();
        if (failing)
            is_unwritten_ = is_unwritten_ || !last_try;
        else
            apply_changes(written_, before, after);
        // A value that changes in every tick must not wear the disk.
        changed_.wait_for(lock, stop, std::chrono::milliseconds(250), [] { return false; });
    }
}

} // namespace afterglow::desktop
