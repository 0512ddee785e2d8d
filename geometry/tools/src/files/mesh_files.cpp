#include "afterglow/geometry/mesh_files.hpp"

#include "files/import.hpp"

#include <fmt/core.h>

namespace afterglow::geometry {
namespace {

using Clock = Import::Clock;

/// Adds the time for which it lives to a total.
class Timed {
public:
    explicit Timed(Clock::duration& total) : total_(total) {}
    ~Timed() { total_ += Clock::now() - start_; }
    Timed(const Timed&) = delete;
    Timed& operator=(const Timed&) = delete;

private:
    Clock::duration& total_;
    Clock::time_point start_ = Clock::now();
};

} // namespace

bool is_mesh_file(std::string_view name) {
    const std::string extension = lower_extension(name);
    return extension == ".stl" || extension == ".obj" || extension == ".gltf" ||
           extension == ".glb";
}

std::shared_ptr<const Mesh> MeshFiles::read(const GameFiles& files, const std::string& name) {
    if (!is_mesh_file(name)) {
        throw Error(fmt::format("`{}` is not a mesh file", name),
                    "the name of one ends in .stl, .obj, .gltf or .glb");
    }
    if (const auto known = known_.find(name);
        known != known_.end() && unchanged(files, known->second.hashes)) {
        known->second.used = true;
        return known->second.mesh;
    }
    const Timed timed(time_taken_);
    Import import(files, name, time_limit_, time_taken_);
    std::string bytes = import.read(name);
    try {
        if (bytes.empty())
            throw cut_short("it is empty");
        const std::string extension = lower_extension(name);
        const auto read_format = extension == ".stl"   ? read_stl
                                 : extension == ".obj" ? read_obj
                                                       : read_gltf;
        read_format(std::move(bytes), import);
        import.faces.shrink_to_fit();
        auto mesh = std::make_shared<Mesh>(MeshParts{.faces = std::move(import.faces)});
        known_[name] = {mesh, std::move(import.hashes), std::move(import.warnings)};
        return mesh;
    } catch (const Error& error) {
        throw Error(fmt::format("cannot use the mesh `{}`: {}", name, error.diagnostic().message),
                    error.diagnostic().hint);
    }
}

const std::vector<Diagnostic>& MeshFiles::warnings(const std::string& name) const {
    return known_.at(name).warnings;
}

void MeshFiles::end_load() {
    std::erase_if(known_, [](const auto& entry) { return !entry.second.used; });
    for (auto& entry : known_)
        entry.second.used = false;
    time_taken_ = {};
}

} // namespace afterglow::geometry
