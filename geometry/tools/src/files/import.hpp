// The reading of one mesh file: what a format's reader may ask for, and what it has gathered.
#pragma once

#include "afterglow/geometry/mesh_files.hpp"
#include "files/texture.hpp"

#include <functional>

namespace afterglow::geometry {

class Import {
public:
    using Clock = std::chrono::steady_clock;

    /// The files before this one have used `time_taken` of the limit.
    Import(const GameFiles& files, std::string name, std::chrono::seconds time_limit,
           Clock::duration time_taken)
        : files_(files), name_(std::move(name)), time_limit_(time_limit),
          deadline_(Clock::now() + time_limit - time_taken) {}

    /// Of the mesh file.
    const std::string& name() const { return name_; }
    /// Any file of the game that goes into the mesh. Throws an Error if it is missing.
    std::string read(const std::string& name);
    bool exists(const std::string& name);
    /// The image of that name, whose bytes `load` gives if it is not at hand. If it cannot be had,
    /// there is a warning and this is null.
    std::shared_ptr<const Texture> texture(const std::string& name,
                                           const std::function<std::string()>& load);

    /// Throws an Error if `count` more triangles would be too many.
    void expect_triangles(std::size_t count) const;
    void add(const Face& face);
    /// The mesh is drawn all the same. A warning that is repeated counts once.
    void warn(std::string message, std::string hint);
    /// Counts work, in steps such as one corner or byte, and throws an Error once time is up. A
    /// short file can ask for the same long work over and over.
    void spend(std::size_t steps);

    std::vector<Face> faces;
    std::vector<Diagnostic> warnings;
    FileHashes hashes;

private:
    const GameFiles& files_;
    std::string name_;
    std::chrono::seconds time_limit_;
    Clock::time_point deadline_;
    std::size_t steps_unchecked_ = 0;
    std::map<std::string, std::shared_ptr<const Texture>> textures_;
    std::size_t texels_ = 0;
};

/// Whether each file is as it was, or is still missing.
bool unchanged(const GameFiles& files, const FileHashes& hashes);

/// `sign` says how it shows.
Error cut_short(const std::string& sign);

// Each adds the faces of a whole file, or throws an Error.
void read_stl(std::string bytes, Import& import);
void read_obj(std::string bytes, Import& import);
void read_gltf(std::string bytes, Import& import);

} // namespace afterglow::geometry
