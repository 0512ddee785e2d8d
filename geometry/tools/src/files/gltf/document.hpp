// A glTF file's JSON, and the bytes to which it refers. Nothing is read before it is asked for, so
// a game neither packs nor needs the files that its meshes do not show.
#pragma once

#include "files/import.hpp"

#include <nlohmann/json.hpp>

namespace afterglow::geometry::gltf {

using Json = nlohmann::json;

// An Error from these names the key.
/// Null if `object` has no such member, or is null itself.
const Json& member(const Json& object, const char* key);
const Json& extension(const Json& object, const char* name);
/// A count, or an offset.
std::size_t whole(const Json& object, const char* key, std::optional<std::size_t> usual = {});
/// Fills the front of `values` from a list of numbers, if there is one.
void read_numbers(const Json& object, const char* key, std::span<float> values);

template <typename Vector>
Vector numbers(const Json& object, const char* key, Vector usual) {
    read_numbers(object, key, {reinterpret_cast<float*>(&usual), sizeof usual / sizeof(float)});
    return usual;
}

class Document {
public:
    /// `bytes` is a whole .gltf or .glb file.
    Document(std::string bytes, Import& import);

    Import& import() const { return import_; }
    const Json& root() const { return root_; }
    /// An element of one of the top lists, such as "nodes": by its index, or in glTF 1 its name.
    const Json& find(const char* list, const Json& reference) const;
    /// The bytes of an element of "bufferViews", which last as long as this object.
    std::string_view bytes_of(const Json& view);
    /// An element of "images", or null after a warning.
    std::shared_ptr<const Texture> image(const Json& reference);

private:
    std::string unwrap_glb(std::string_view bytes);
    std::string file_named_by(std::string_view uri) const;
    std::string load(std::string_view uri);
    std::string_view buffer(const Json& reference);

    Import& import_;
    Json root_;
    std::string glb_body_;
    std::map<const Json*, std::string> buffers_;
    std::size_t buffer_bytes_ = 0;
};

} // namespace afterglow::geometry::gltf
