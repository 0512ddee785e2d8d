#include "afterglow/core/float_mode.hpp"
#include "afterglow/vm/compiler.hpp"
#include "bytecode/text.hpp"
#include "stored/bodies.hpp"
#include "stored/version_1.hpp"
#include "syntax/limits.hpp"
#include "verify/implied_state.hpp"
#include "verify/verify.hpp"

#include <fmt/core.h>

namespace afterglow::vm::stored {
namespace {

class ProgramReader {
public:
    ProgramReader(std::string_view bytes, const Host& host) : in_(bytes), host_(host) {}

    std::shared_ptr<const Program> run() {
        settings();
        layout_.arrays = bytecode::host_arrays(host_);
        table(
            layout_.arrays, [&] { return array(); });
        table(
            layout_.pools, [&] { return pool(); });
        table(
            layout_.scenes, [&] { return made_up_if_empty(in_.name()); });
        table(
            program_.constants,
            [&] {
                return NamedConstant{in_.name(), in_.number()};
            });
        table(program_.assets, [&] { return asset(); });
        for (Asset& each : program_.assets)
            for (Property& property : each.properties)
                resolve_assets(property.value);
        code_.strings = {{}};
        code_.messages = {bytecode::failed_assertion()};
        table(
            code_.strings, [&] { return text(); });
        table(
            code_.messages, [&] { return text(); });
        table(code_.functions, [&] { return signature(); });
        code_.top = entry();
        while (code_.scenes.size() < layout_.scenes.size())
            code_.scenes.push_back(entry());
        // The tables are verified first, since reading the bodies relies on them.
        bytecode::verify(code_, layout_, host_);
        read_bodies(in_, code_, layout_, host_);
        expect(in_.left() == 0, "it goes on after its end");
        bytecode::verify(code_, layout_, host_);
        if (version_ == 1)
            upgrade_from_version_1(code_, layout_, host_);
        layout_.numbers_strings = version_ == 1 || (flags_ & program_flag::from_version_1) != 0;
        if (!layout_.numbers_strings) {
            program_.oldest_hashes = 2;
            for (std::size_t scene = 0; scene < layout_.scenes.size(); ++scene)
                layout_.scene_values.push_back(name_value(scene));
        }
        bytecode::complete_layout(layout_, code_, host_);
        program_.layout = std::make_shared<const Layout>(std::move(layout_));
        program_.code = std::make_shared<const bytecode::Code>(std::move(code_));
        return std::make_shared<const Program>(std::move(program_));
    }

private:
    template <typename Entry, typename Read>
    void table(std::vector<Entry>& into, Read read) {
        for (std::uint32_t left = in_.entries(); left > 0; --left)
            into.push_back(read());
    }

    std::string made_up_if_empty(std::string name) {
        return name.empty() ? fmt::format("#{}", ++made_up_) : std::move(name);
    }

    void settings() {
        version_ = in_.byte();
        if (version_ < 1 || version_ > version) {
            throw Error(
                fmt::format("the bytecode is of version {}, and this program reads up to {}",
                            version_, version),
                "it is damaged, or was made by a later version");
        }
        flags_ = in_.index(program_flag::all + 1);
        program_.classic = (flags_ & program_flag::classic) != 0;
        if ((flags_ & program_flag::title) != 0)
            program_.title = in_.text();
        if ((flags_ & program_flag::id) != 0)
            program_.id = in_.text();
        if ((flags_ & program_flag::rate) != 0)
            layout_.rate = in_.number();
        if ((flags_ & program_flag::aspect) != 0)
            program_.aspect = in_.number();
        expect(program_.aspect >= 1 / bytecode::max_aspect &&
                   program_.aspect <= bytecode::max_aspect,
               "its aspect is out of range");
        if ((flags_ & program_flag::name_lists) != 0) {
            table(
                layout_.name_lists,
                [&] {
                    NameList list{in_.name()};
                    expect(!list.kind.empty(), "a list of names has no kind");
                    table(
                        list.names, [&] { return in_.name(); });
                    return list;
                });
        }
    }

    Meaning meaning() {
        const std::uint32_t stored = in_.index(2 + layout_.name_lists.size());
        return {stored == 1, stored >= 2 ? std::optional(stored - 2) : std::nullopt};
    }

    /// What arrays, pools and fields have in common. Returns the flags.
    std::uint32_t cell_head(Array& into) {
        const std::uint32_t flags = in_.index(cell_flag::all + 1);
        into.name = made_up_if_empty((flags & cell_flag::named) != 0 ? in_.name() : "");
        into.rank = flags >> cell_flag::rank_shift & 3;
        into.lifetime = static_cast<Lifetime>(flags >> cell_flag::lifetime_shift & 3);
        expect(into.lifetime < Lifetime::save ||
                   (into.lifetime == Lifetime::save && into.name[0] != '#'),
               "a saved value has no name");
        into.hidden = (flags & cell_flag::hidden) != 0;
        if ((flags & cell_flag::refers) != 0)
            into.refers_to = in_.count();
        return flags;
    }

    Array array() {
        Array array;
        const std::uint32_t flags = cell_head(array);
        array.width = array.rank > 0 ? in_.count() : 1;
        array.height = array.rank > 1 ? in_.count() : 1;
        if ((flags & cell_flag::initial) != 0)
            array.initial.resize(array.rank > 0 ? in_.index(in_.left()) : 1);
        for (float& value : array.initial)
            value = (flags & cell_flag::bytes) != 0 ? static_cast<float>(in_.byte()) : in_.number();
        if ((flags & cell_flag::meanings) != 0) {
            array.meaning = meaning();
            for (std::uint32_t left = in_.entries(); left > 0; --left) {
                const std::uint32_t column = in_.count();
                array.column_meanings[column] = meaning();
            }
        }
        return array;
    }

    Pool pool() {
        Array head;
        cell_head(head);
        Pool pool{.name = head.name, .capacity = in_.count(), .lifetime = head.lifetime};
        table(pool.fields, [&] {
            Array cell;
            const bool initial = (cell_head(cell) & cell_flag::initial) != 0;
            return Field{cell.name, initial ? in_.number() : 0, cell.refers_to, cell.hidden};
        });
        return pool;
    }

    Asset asset() {
        const AssetKind& kind = host_.asset_kinds[find_by_id(host_.asset_kinds, in_.count())];
        const std::uint32_t head = in_.index(2 * kind.forms.size());
        const AssetForm& form = kind.forms[head / 2];
        Asset asset{
            .keyword = kind.keyword, .name = head % 2 != 0 ? in_.name() : "", .form = form.name};
        std::set<std::uint32_t>& numbers = asset_numbers_[kind.keyword];
        asset.name = kind.single ? "" : made_up_if_empty(std::move(asset.name));
        asset.number = (flags_ & program_flag::asset_numbers) != 0
                           ? in_.index(max_entries)
                           : static_cast<std::uint32_t>(numbers.size() + 1);
        expect(asset.number > 0 && numbers.insert(asset.number).second &&
                   (!kind.single || numbers.size() == 1),
               "an asset is declared twice");
        if (!kind.single && form.name.empty())
            asset.file = in_.text();
        std::set<const PropertyRule*> seen;
        table(asset.properties, [&] {
            const PropertyRule& rule = form.properties[in_.index(form.properties.size())];
            expect(seen.insert(&rule).second || rule.repeats, "a property is given twice");
            return Property{rule.name, property_value(rule.kind, 0)};
        });
        return asset;
    }

    PropertyValue property_value(PropertyKind kind, std::uint32_t depth) {
        expect(depth <= syntax::max_nesting, "it is nested too deeply");
        PropertyValue value{.kind = kind};
        if (kind == PropertyKind::number) {
            value.number = in_.number();
        } else if (kind == PropertyKind::string) {
            value.text = in_.text();
        } else if (kind == PropertyKind::array) {
            const std::size_t array =
                host_.cells.size() + in_.index(layout_.arrays.size() - host_.cells.size());
            expect(layout_.arrays[array].rank > 0, "it takes a variable for an array");
            value.number = static_cast<float>(array);
        } else if (kind == PropertyKind::asset) {
            value.number = static_cast<float>(in_.index(max_entries));
        } else {
            table(
                value.list,
                [&] {
                    const std::uint32_t tag =
                        in_.index(static_cast<std::size_t>(PropertyKind::list) + 1);
                    return property_value(static_cast<PropertyKind>(tag), depth + 1);
                });
        }
        return value;
    }

    /// An asset is stored as its place in the table, which may be further on.
    void resolve_assets(PropertyValue& value) const {
        if (value.kind == PropertyKind::asset) {
            const auto index = static_cast<std::size_t>(value.number);
            expect(index < program_.assets.size(), "an asset does not exist");
            value.text = program_.assets[index].keyword;
            value.number = static_cast<float>(program_.assets[index].number);
        }
        for (PropertyValue& each : value.list)
            resolve_assets(each);
    }

    bytecode::Text text() {
        std::vector<bytecode::Piece> pieces;
        table(pieces, [&] {
            bytecode::Piece piece{in_.text()};
            const std::uint32_t format = in_.index(256U << format_flag::width_shift);
            piece.insertion = static_cast<bytecode::Insertion>(format & 3);
            expect(piece.insertion != bytecode::Insertion::none, "a value has no format");
            piece.width = static_cast<std::uint8_t>(format >> format_flag::width_shift);
            piece.zeros = (format & format_flag::zeros) != 0;
            if ((format & format_flag::decimals) != 0)
                piece.decimals = in_.byte();
            return piece;
        });
        pieces.push_back({in_.text()});
        return bytecode::make_text(std::move(pieces));
    }

    bytecode::Function signature() {
        bytecode::Function function;
        table(function.locals, [&] { return bytecode::Local{"", {in_.count()}}; });
        function.parameters = static_cast<std::uint32_t>(function.locals.size());
        function.result = {in_.count()};
        return function;
    }

    bytecode::Entry entry() {
        const auto function = [&] {
            const std::uint32_t stored = in_.count();
            return stored == 0 ? std::nullopt : std::optional(stored - 1);
        };
        return {function(), function()};
    }

    ByteReader in_;
    const Host& host_;
    Program program_;
    Layout layout_;
    bytecode::Code code_;
    std::uint8_t version_ = 0;
    std::uint32_t flags_ = 0;
    std::uint32_t made_up_ = 0;
    std::map<std::string, std::set<std::uint32_t>> asset_numbers_;
};

} // namespace
} // namespace afterglow::vm::stored

namespace afterglow::vm {

std::shared_ptr<const Program> decode(std::string_view bytes, const Host& host) {
    const TickFloatMode mode;
    if (bytes.size() > stored::max_bytes) {
        throw Error(
            fmt::format("the bytecode is over the limit of {} MB", stored::max_bytes >> 20));
    }
    return stored::ProgramReader(bytes, host).run();
}

} // namespace afterglow::vm
