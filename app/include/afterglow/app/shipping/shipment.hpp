// What goes into a shipped game's folder, and how it gets there without harming what was there.
#pragma once

#include "afterglow/app/shipping/manifest.hpp"

#include <set>

namespace afterglow::app {

/// Files gathered inside the destination, which take their places only once all of them are there.
class Shipment {
public:
    /// Throws an Error if `folder` has files and is not an earlier shipment.
    explicit Shipment(std::filesystem::path folder);
    /// Removes what was gathered and not delivered.
    ~Shipment();
    Shipment(const Shipment&) = delete;
    Shipment& operator=(const Shipment&) = delete;

    /// Each returns the file's size. `name` is relative to the folder.
    std::uintmax_t copy(const std::filesystem::path& file, const std::filesystem::path& name);
    std::uintmax_t write(std::string_view bytes, const std::filesystem::path& name);

    /// Replaces the files of an earlier shipment. Any others in the folder stay.
    void deliver();

private:
    std::filesystem::path add(const std::filesystem::path& name);

    std::filesystem::path folder_;
    std::filesystem::path gathered_;
    bool made_folder_ = false;
    std::set<std::string> earlier_;
    std::set<std::string> names_;
};

} // namespace afterglow::app
