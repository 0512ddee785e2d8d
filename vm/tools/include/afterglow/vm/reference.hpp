// The reference of every built-in: the VM's own, and those of a host's table.
#pragma once

#include "afterglow/vm/host.hpp"

namespace afterglow::vm {

struct ReferenceEntry {
    std::vector<std::string> forms; ///< How it is written, such as `atan(y, x)`.
    Help help;
    std::string details;  ///< Markdown on its properties or its variable's fields.
    bool classic = false; ///< Its example is a `*.source` script.
};

/// In order, with the entries of a topic together.
std::vector<ReferenceEntry> reference_entries(const Host& host);

/// The same as a page of Markdown.
std::string reference_page(const Host& host);

} // namespace afterglow::vm
