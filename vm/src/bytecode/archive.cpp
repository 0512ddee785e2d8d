#include "afterglow/core/archive.hpp"
#include "afterglow/vm/program.hpp"
#include "bytecode/code.hpp"

namespace afterglow {

AFTERGLOW_ARCHIVE(Location, file, line, column, length, source_line)
AFTERGLOW_ARCHIVE(NameList, kind, names)
AFTERGLOW_ARCHIVE(Meaning, only_strings, names)
AFTERGLOW_ARCHIVE(Array, name, rank, width, height, lifetime, initial, refers_to, hidden, offset,
                  meaning, column_meanings)
AFTERGLOW_ARCHIVE(Field, name, initial, refers_to, hidden, watched, trace, offset, meaning)
AFTERGLOW_ARCHIVE(Pool, name, capacity, lifetime, fields, slots, header, status, touched)
AFTERGLOW_ARCHIVE(Layout, rate, arrays, pools, scenes, scene_values, name_lists, literals,
                  numbers_strings, cell_count, total_cells)

namespace vm {
namespace bytecode {

AFTERGLOW_ARCHIVE(Type, code)
AFTERGLOW_ARCHIVE(Expression, op, type, index, value, place, operands, is_timed)
AFTERGLOW_ARCHIVE(Statement, kind, op, travels, teleports, index, local, place, operands, blocks)
AFTERGLOW_ARCHIVE(Local, name, type)
AFTERGLOW_ARCHIVE(Function, name, parameters, locals, result, body, place)
AFTERGLOW_ARCHIVE(Piece, text, insertion, width, zeros, decimals)
AFTERGLOW_ARCHIVE(Text, pieces, values)
AFTERGLOW_ARCHIVE(Entry, start, tick)

/// Leaves out the lineage, which only a reload needs.
template <typename Archive>
void serialize(Archive& archive, Code& code) {
    auto& [functions, top, scenes, strings, messages, sources, lineage] = code;
    archive(functions, top, scenes, strings, messages, sources);
}

} // namespace bytecode

/// Leaves out the location: a mesh has one for each number, and only baking finds fault with them.
template <typename Archive>
void serialize(Archive& archive, PropertyValue& value) {
    auto& [kind, number, text, list, location] = value;
    archive(kind, number, text, list);
}

AFTERGLOW_ARCHIVE(SourceMap::File, name, text, first, line_starts)
AFTERGLOW_ARCHIVE(Property, name, value)
AFTERGLOW_ARCHIVE(Asset, keyword, name, form, file, properties, number, location)
AFTERGLOW_ARCHIVE(NamedConstant, name, value, location, derived)
AFTERGLOW_ARCHIVE(Program, title, id, aspect, classic, oldest_hashes, layout, assets, constants,
                  code)

std::string archive_program(const Program& program) {
    return to_archive(program);
}

std::shared_ptr<const Program> unarchive_program(std::string archive) {
    return std::make_shared<const Program>(from_archive<Program>(std::move(archive)));
}

} // namespace vm
} // namespace afterglow
