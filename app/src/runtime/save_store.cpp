#include "afterglow/app/runtime/save_store.hpp"

#include "afterglow/core/whole_file.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include <array>
#include <utility>

namespace afterglow::app {
namespace {

constexpr std::array copy_names = {"save.txt", "save.backup.txt"};

} // namespace

std::string data_folder_name(std::string_view title) {
    constexpr std::size_t longest = 60;
    std::string name(title.substr(0, longest));
    for (char& letter : name) {
        const bool plain = (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
                           (letter >= '0' && letter <= '9') || letter == ' ' || letter == '-';
        letter = plain ? letter : '_';
    }
    if (name == title && !name.empty())
        return name;
    return fmt::format("{}.{:016x}", name.empty() ? "_" : name,
                       XXH3_64bits(title.data(), title.size()));
}

SaveStore::SaveStore(std::filesystem::path folder, std::function<void(const Error&)> warn)
    : folder_(std::move(folder)), warn_(std::move(warn)) {
    if (!read_copy(folder_ / copy_names[0]) && read_copy(folder_ / copy_names[1]) && writable_)
        write_copies(values_);
}

SaveStore::~SaveStore() = default;

bool SaveStore::read_copy(const std::filesystem::path& file) {
    std::error_code failure;
    if (!std::filesystem::exists(file, failure) && !failure)
        return false;
    bool was_read = false;
    try {
        std::string bytes = read_file(file, max_save_bytes);
        was_read = true;
        values_ = read_save(std::move(bytes), file.string());
        return true;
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
        return false;
    }
}

void SaveStore::update(const State& state) {
    if (!update_saved(values_, state) || !writable_)
        return;
    {
        const std::scoped_lock lock(mutex_);
        unwritten_ = values_;
    }
    changed_.notify_one();
    if (!writer_.joinable())
        writer_ = std::jthread([this](const std::stop_token& stop) { keep_writing(stop); });
}

bool SaveStore::write_copies(const SavedValues& values) {
    try {
        std::error_code reported_by_the_write;
        std::filesystem::create_directories(folder_, reported_by_the_write);
        const std::string text = write_save(values);
        for (const char* name : copy_names)
            replace_file(folder_ / name, text);
        failing_ = false;
    } catch (const Error& error) {
        if (!std::exchange(failing_, true))
            warn_(
                Error(error.what(), "the last good save is kept, and saving will be tried again"));
    }
    return !failing_;
}

void SaveStore::keep_writing(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [&] { return unwritten_.has_value(); })) {
        const bool last_try = stop.stop_requested();
        std::optional<SavedValues> values = std::exchange(unwritten_, std::nullopt);
        lock.unlock();
        const bool written = write_copies(*values);
        lock.lock();
        if (!written && !unwritten_ && !last_try)
            unwritten_ = std::move(values);
        // A value that changes in every tick must not wear the disk.
        changed_.wait_for(lock, stop, std::chrono::milliseconds(250), [] { return false; });
    }
}

} // namespace afterglow::app
