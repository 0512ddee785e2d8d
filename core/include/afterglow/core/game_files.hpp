// The files of one game, from its folder or from a cartridge. Everything that a game names is
// read through this, which is what keeps a game inside its folder.
#pragma once

#include <cstdint>
#include <filesystem>
#include <istream>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <string_view>

namespace afterglow {

/// Names are relative to the game, with `/` between folders. Safe to use from several threads.
/// A name that is missing or leads outside the game throws an Error that says so.
class GameFiles {
public:
    /// How messages name a file: by its path from the working directory, or from the game's folder.
    enum class Names : std::uint8_t { with_folder, bare };

    /// The files under `folder`.
    explicit GameFiles(std::filesystem::path folder, Names names = Names::with_folder);
    /// Files held in memory, by name.
    explicit GameFiles(std::map<std::string, std::string> files);

    bool exists(std::string_view name) const;
    /// For reading a long file piece by piece. The stream may outlive this object.
    std::unique_ptr<std::istream> open(std::string_view name) const;
    /// A whole file. One of more than `max_bytes` is refused unread.
    std::string read(std::string_view name, std::size_t max_bytes) const;
    /// A whole text file, through `clean_text`.
    std::string read_text(std::string_view name, std::size_t max_bytes) const;

    /// The name as messages give it.
    std::string display_name(std::string_view name) const;
    /// Empty for files in memory.
    const std::filesystem::path& folder() const { return folder_; }
    /// Every name that was asked for so far, found or not: what to watch and what to pack.
    std::set<std::string> requested() const;

private:
    std::string note_request(std::string_view name) const;
    std::filesystem::path path_inside(const std::string& name) const;

    std::filesystem::path folder_;
    Names names_ = Names::bare;
    std::map<std::string, std::shared_ptr<const std::string>> memory_;
    mutable std::mutex mutex_;
    mutable std::set<std::string> requested_;
};

/// The name that `name` means when the file `from` mentions it: beside `from`, normalized.
std::string name_beside(std::string_view from, std::string_view name);

/// The extension of a file name in lower case, with its dot.
std::string lower_extension(std::string_view name);

} // namespace afterglow
