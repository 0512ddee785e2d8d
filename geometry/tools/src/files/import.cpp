#include "files/import.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace afterglow::geometry {
namespace {

constexpr std::size_t missing_file = 0;
constexpr std::size_t steps_between_checks = 10'000;
constexpr std::size_t max_texels_at_hand = std::size_t{max_texture_side} * max_texture_side;
constexpr std::size_t max_mesh_warnings = 10;

/// Never `missing_file`.
std::size_t hash_of(std::string_view bytes) {
    return std::hash<std::string_view>()(bytes) | 1;
}

} // namespace

bool unchanged(const GameFiles& files, const FileHashes& hashes) {
    return std::ranges::all_of(
        hashes,
        [&](const auto& entry) {
            const auto& [name, hash] = entry;
            return hash == (files.exists(name) ? hash_of(files.read(name, max_mesh_file_bytes))
                                               : missing_file);
        });
}

Error cut_short(const std::string& sign) {
    return Error("it is truncated: " + sign, "export it again, or wait until it is fully written");
}

bool Import::exists(const std::string& name) {
    spend(steps_between_checks);
    if (files_.exists(name))
        return true;
    hashes[name] = missing_file;
    return false;
}

std::string Import::read(const std::string& name) {
    exists(name); // Notes a missing file, so that a reload notices when it appears.
    std::string bytes = files_.read(name, max_mesh_file_bytes);
    hashes[name] = hash_of(bytes);
    return bytes;
}

std::shared_ptr<const Texture> Import::texture(const std::string& name,
                                               const std::function<std::string()>& load) {
    if (const auto known = textures_.find(name); known != textures_.end())
        return known->second;
    if (texels_ > max_texels_at_hand) {
        textures_.clear();
        texels_ = 0;
    }
    std::shared_ptr<const Texture>& texture = textures_[name];
    try {
        texture = std::make_shared<Texture>(load());
        texels_ += texture->texels();
    } catch (const Error& error) {
        warn(fmt::format("`{}` is drawn without the colours of `{}`: {}", name_, name,
                         error.diagnostic().message),
             error.diagnostic().hint);
    }
    spend(steps_between_checks);
    return texture;
}

void Import::expect_triangles(std::size_t count) const {
    if (count > max_mesh_triangles - faces.size())
        throw Error(fmt::format("it has more than {} triangles", max_mesh_triangles));
}

void Import::add(const Face& face) {
    expect_triangles(1);
    faces.push_back(face);
}

void Import::warn(std::string message, std::string hint) {
    if (warnings.size() < max_mesh_warnings &&
        std::ranges::find(warnings, message, &Diagnostic::message) == warnings.end())
        warnings.push_back({.message = std::move(message),
                            .hint = std::move(hint),
                            .severity = Severity::warning});
}

void Import::spend(std::size_t steps) {
    steps_unchecked_ += steps;
    if (steps_unchecked_ < steps_between_checks)
        return;
    if (Clock::now() >= deadline_)
        throw Error(fmt::format("the mesh files take more than {} s to read", time_limit_.count()));
    steps_unchecked_ = 0;
}

} // namespace afterglow::geometry
