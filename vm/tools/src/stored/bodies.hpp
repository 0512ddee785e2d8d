// The statements of a program's functions, to their stored form and back.
#pragma once

#include "afterglow/vm/host.hpp"
#include "bytecode/code.hpp"
#include "stored/bytes.hpp"

namespace afterglow::vm::stored {

std::string write_bodies(const bytecode::Code& code, const Layout& layout, const Host& host);

/// All else of `code` has been read, and each function has its parameters as locals.
void read_bodies(ByteReader& in, bytecode::Code& code, const Layout& layout, const Host& host);

/// The index of the host's function, iterator or asset kind that has this id.
template <typename Entry>
std::uint32_t find_by_id(const std::vector<Entry>& entries, std::uint32_t id) {
    for (std::uint32_t index = 0; index < entries.size(); ++index)
        if (entries[index].id == id)
            return index;
    throw Error("the bytecode uses a built-in that this version does not have",
                "it is damaged, or was made by a later version");
}

} // namespace afterglow::vm::stored
