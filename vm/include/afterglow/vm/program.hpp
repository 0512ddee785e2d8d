// A compiled script: the shape of its state, what it declares for its host, and its code.
#pragma once

#include "afterglow/core/diagnostics.hpp"
#include "afterglow/core/layout.hpp"
#include "afterglow/vm/host.hpp"

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace afterglow::vm {

/// The value of a property. A list is written `{ a, b, … }` and may hold any kind.
struct PropertyValue {
    PropertyKind kind = PropertyKind::number;
    float number = 0; ///< Also an asset's Asset::number, or an index into Layout::arrays.
    std::string text; ///< A string; for an asset, its keyword.
    std::vector<PropertyValue> list;
    Location location;
};

struct Property {
    std::string name;
    PropertyValue value;
};

struct Asset {
    std::string keyword;
    std::string name;
    std::string form;
    std::string file; ///< For GameFiles; empty if it has a named form.
    std::vector<Property> properties;
    std::uint32_t number = 0; ///< What its name is in the script: from 1, within its keyword.
    Location location;

    const PropertyValue* find(std::string_view property) const;
    float number_or(std::string_view property, float fallback) const;
};

/// An `inline` whose value is known when compiling.
struct NamedConstant {
    std::string name;
    float value = 0;
    Location location;
    bool derived = false; ///< It follows from other `inline`s.
};

namespace bytecode {
struct Code;
}

struct Program {
    std::string title; ///< Empty if the script gives none.
    std::string id;    ///< Likewise.
    float aspect = 16.0F / 9;
    bool classic = false;
    /// The oldest version of recording whose hashes can hold for it. Version 1 kept strings with
    /// values, timers and scenes in other cells, or with other bits.
    std::uint32_t oldest_hashes = 1;
    std::shared_ptr<const Layout> layout;
    std::vector<Asset> assets;
    std::vector<NamedConstant> constants;
    std::shared_ptr<const bytecode::Code> code; ///< Verified.
};

/// All that a machine needs of a program, for a bundle: see core/archive.hpp. Unlike the stored
/// form it keeps the sources and names, so that a fault has its line and its call stack.
std::string archive_program(const Program& program);
std::shared_ptr<const Program> unarchive_program(std::string archive);

} // namespace afterglow::vm
