#include "files/gltf/document.hpp"

#include "afterglow/core/percent_escapes.hpp"
#include "afterglow/core/whole_file.hpp"
#include "files/scanning.hpp"

#include <cereal/external/base64.hpp>
#include <fmt/core.h>

#include <algorithm>

namespace afterglow::geometry::gltf {
namespace {

// These bound the memory that a file can ask for.
constexpr std::ptrdiff_t max_json_values = 10'000'000;
constexpr std::size_t max_buffer_bytes = std::size_t{1} << 30;

Json parse_json(std::string_view text) {
    const auto opens_value = [](char letter) {
        return letter == ',' || letter == '[' || letter == '{';
    };
    if (std::ranges::count_if(text, opens_value) > max_json_values)
        throw Error(fmt::format("its JSON has more than {} values", max_json_values));
    return Json::parse(text);
}

std::string from_base64(std::string_view text) {
    const std::string digits(text.substr(0, text.find('=')));
    std::string bytes = cereal::base64::decode(digits); // It stops at anything that is no digit.
    if (bytes.size() != digits.size() * 3 / 4)
        throw Error("the base64 of a `data:` URI is damaged");
    return bytes;
}

} // namespace

const Json& member(const Json& object, const char* key) {
    static const Json none;
    if (!object.is_object() && !object.is_null())
        throw Error(fmt::format("it has a value of type {} where an object with `{}` belongs",
                                object.type_name(), key));
    const auto found = object.find(key);
    return found != object.end() ? *found : none;
}

const Json& extension(const Json& object, const char* name) {
    return member(member(object, "extensions"), name);
}

std::size_t whole(const Json& object, const char* key, std::optional<std::size_t> usual) {
    const Json& value = member(object, key);
    if (value.is_null() && usual)
        return *usual;
    if (!value.is_number() || !(value >= 0 && value <= 0xffffffffU))
        throw Error(fmt::format("a `{}` is missing, or is no count", key));
    return value.get<std::size_t>();
}

void read_numbers(const Json& object, const char* key, std::span<float> values) {
    const Json& list = member(object, key);
    if (list.is_null())
        return;
    if (!list.is_array() || list.size() < values.size() ||
        !std::all_of(list.begin(), list.begin() + std::ssize(values),
                     [](const Json& value) { return value.is_number(); }))
        throw Error(fmt::format("a `{}` is not a list of {} numbers", key, values.size()));
    for (std::size_t index = 0; index < values.size(); ++index)
        values[index] = list[index].get<float>();
}

Document::Document(std::string bytes, Import& import) : import_(import) {
    if (bytes.starts_with("glTF") ||
        (lower_extension(import.name()) == ".glb" && bytes.size() < 4)) {
        root_ = parse_json(unwrap_glb(bytes));
        return;
    }
    const std::string text = clean_text(std::move(bytes), import.name());
    if (!trimmed(text).starts_with('{'))
        throw Error("it is not a glTF file");
    if (!trimmed(text).ends_with('}'))
        throw cut_short("it does not end with `}`");
    root_ = parse_json(text);
}

/// Gives the JSON, and keeps the body. In version 2 the body has a header of its own.
std::string Document::unwrap_glb(std::string_view bytes) {
    constexpr std::size_t json_start = 20;
    constexpr std::size_t chunk_header_bytes = 8;
    if (bytes.size() < json_start)
        throw cut_short("it ends inside its header");
    const auto [mark, version, size, json_size] = stored_at<std::array<std::uint32_t, 4>>(bytes, 0);
    if (bytes.size() < size)
        throw cut_short(fmt::format("it declares {} bytes and holds {}", size, bytes.size()));
    const std::size_t body =
        (json_start + json_size + 3) / 4 * 4 + (version == 1 ? 0 : chunk_header_bytes);
    glb_body_ = bytes.substr(std::min(body, bytes.size()));
    return std::string(bytes.substr(json_start, json_size));
}

const Json& Document::find(const char* list, const Json& reference) const {
    const Json& elements = member(root_, list);
    if (reference.is_number_unsigned() && elements.is_array() && reference < elements.size())
        return elements[reference.get<std::size_t>()];
    if (reference.is_string()) {
        const auto& name = reference.get_ref<const std::string&>();
        import_.spend(name.size());
        if (const auto found = elements.find(name); found != elements.end())
            return *found;
    }
    throw Error(fmt::format("its `{}` have no element {:.40}", list,
                            reference.is_primitive() ? reference.dump() : reference.type_name()));
}

std::string Document::file_named_by(std::string_view uri) const {
    return name_beside(import_.name(), percent_decoded(uri).bytes);
}

std::string Document::load(std::string_view uri) {
    if (!uri.starts_with("data:"))
        return import_.read(file_named_by(uri));
    const std::size_t start = uri.find(',') + 1;
    return uri.substr(0, start).ends_with(";base64,") ? from_base64(uri.substr(start))
                                                      : percent_decoded(uri.substr(start)).bytes;
}

std::string_view Document::buffer(const Json& reference) {
    const Json& source = find("buffers", reference);
    const Json& uri = member(source, "uri");
    if (uri.is_null() || reference == "binary_glTF" || reference == "KHR_binary_glTF")
        return glb_body_;
    const auto [entry, is_new] = buffers_.try_emplace(&source);
    if (is_new) {
        entry->second = load(uri.get_ref<const std::string&>());
        buffer_bytes_ += entry->second.size();
    }
    if (buffer_bytes_ > max_buffer_bytes)
        throw Error(fmt::format("its buffers hold more than {} MB", max_buffer_bytes >> 20));
    return entry->second;
}

std::string_view Document::bytes_of(const Json& view) {
    const Json& reference = member(view, "buffer");
    for (const char* name : {"EXT_meshopt_compression", "KHR_meshopt_compression"}) {
        // A file that can be read without the extension has its plain bytes too.
        if (!extension(view, name).is_null() && member(find("buffers", reference), "uri").is_null())
            throw Error(fmt::format("it is compressed with {}", name),
                        "export it with no compression, or with Draco's");
    }
    const std::string_view bytes = buffer(reference);
    const std::size_t offset = whole(view, "byteOffset", 0);
    const std::size_t length =
        whole(view, "byteLength", bytes.size() - std::min(offset, bytes.size()));
    if (offset + length > bytes.size())
        throw cut_short(
            fmt::format("it needs {} bytes of a buffer of {}", offset + length, bytes.size()));
    return bytes.substr(offset, length);
}

std::shared_ptr<const Texture> Document::image(const Json& reference) {
    const Json& source = find("images", reference);
    const Json& link = member(source, "uri");
    const std::string_view uri =
        link.is_string() ? link.get_ref<const std::string&>() : std::string_view();
    const bool is_file = !uri.empty() && !uri.starts_with("data:");
    return import_.texture(is_file ? file_named_by(uri) : "image " + reference.dump(), [&] {
        return uri.empty()
                   ? std::string(bytes_of(find("bufferViews", member(source, "bufferView"))))
                   : load(uri);
    });
}

} // namespace afterglow::geometry::gltf
