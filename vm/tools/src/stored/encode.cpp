#include "afterglow/vm/compiler.hpp"
#include "stored/bodies.hpp"
#include "verify/implied_state.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

namespace afterglow::vm::stored {
namespace {

bool is_plain_zero(float value) {
    return std::bit_cast<std::uint32_t>(value) == 0;
}

bool fits_byte(float value) {
    return !std::signbit(value) && value <= 255 && value == std::floor(value);
}

class ProgramWriter {
public:
    ProgramWriter(const Program& program, const Host& host, const EncodeOptions& options)
        : program_(program), layout_(*program.layout), code_(*program.code), host_(host),
          options_(options) {}

    std::string run() {
        settings();
        table(
            std::span(layout_.arrays).subspan(host_.cells.size()),
            [&](const Array& each) { array(each); });
        table(
            layout_.pools, [&](const Pool& each) { pool(each); });
        table(layout_.scenes, [&](const std::string& name) { out_.text(keeps(name) ? name : ""); });
        std::vector<NamedConstant> constants = program_.constants;
        std::erase_if(constants, [&](const NamedConstant& each) { return !keeps(each.name); });
        table(
            constants,
            [&](const NamedConstant& each) {
                out_.text(each.name);
                out_.number(each.value);
            });
        table(program_.assets, [&](const Asset& each) { asset(each); });
        for (const std::vector<bytecode::Text>* texts : {&code_.strings, &code_.messages})
            table(
                std::span(*texts).subspan(1), [&](const bytecode::Text& each) { text(each); });
        table(code_.functions, [&](const bytecode::Function& each) { signature(each); });
        entry(code_.top);
        for (const bytecode::Entry& scene : code_.scenes)
            entry(scene);
        return out_.bytes + write_bodies(code_, layout_, host_);
    }

private:
    template <typename Entries, typename Write>
    void table(const Entries& entries, Write write) {
        out_.count(entries.size());
        std::ranges::for_each(entries, write);
    }

    /// A name that was dropped once begins with `#`.
    bool keeps(const std::string& name) const {
        return !name.empty() && name[0] != '#' &&
               (!options_.names || options_.names->contains(name));
    }

    void settings() {
        std::map<std::string, std::uint32_t> counted;
        for (const Asset& each : program_.assets) {
            asset_indexes_.try_emplace({each.keyword, each.number}, asset_indexes_.size());
            numbers_assets_ = numbers_assets_ || each.number != ++counted[each.keyword];
        }
        const bool own_rate = layout_.rate != Layout().rate;
        const bool own_aspect = program_.aspect != Program().aspect;
        find_saved_name_lists();
        out_.byte(version);
        out_.count((program_.classic ? program_flag::classic : 0) |
                   (program_.title.empty() ? 0 : program_flag::title) |
                   (own_rate ? program_flag::rate : 0) | (own_aspect ? program_flag::aspect : 0) |
                   (numbers_assets_ ? program_flag::asset_numbers : 0) |
                   (program_.id.empty() ? 0 : program_flag::id) |
                   (name_lists_.empty() ? 0 : program_flag::name_lists) |
                   (layout_.numbers_strings ? program_flag::from_version_1 : 0));
        if (!program_.title.empty())
            out_.text(program_.title);
        if (!program_.id.empty())
            out_.text(program_.id);
        if (own_rate)
            out_.number(layout_.rate);
        if (own_aspect)
            out_.number(program_.aspect);
        if (!name_lists_.empty()) {
            table(
                name_lists_,
                [&](std::uint32_t list) {
                    out_.text(layout_.name_lists[list].kind);
                    table(
                        layout_.name_lists[list].names,
                        [&](const std::string& name) { out_.text(name); });
                });
        }
    }

    /// Only a save needs names: nothing is ever reloaded over stored code.
    void find_saved_name_lists() {
        const auto add = [&](Meaning meaning) {
            if (meaning.names && std::ranges::count(name_lists_, *meaning.names) == 0)
                name_lists_.push_back(*meaning.names);
        };
        for (const Array& each : layout_.arrays) {
            if (each.lifetime == Lifetime::save) {
                add(each.meaning);
                for (const auto& [column, meaning] : each.column_meanings)
                    add(meaning);
            }
        }
    }

    void meaning(Meaning meaning) {
        out_.count(meaning.names
                       ? 2 + (std::ranges::find(name_lists_, *meaning.names) - name_lists_.begin())
                   : meaning.only_strings ? 1
                                          : 0);
    }

    void cell_head(std::uint32_t flags, const std::string& name, bool needs_name,
                   std::optional<std::uint32_t> refers_to) {
        const bool named = keeps(name) || needs_name;
        out_.count(flags | (named ? cell_flag::named : 0) | (refers_to ? cell_flag::refers : 0));
        if (named)
            out_.text(name);
        if (refers_to)
            out_.count(*refers_to);
    }

    static std::uint32_t lifetime_flags(Lifetime lifetime) {
        return static_cast<std::uint32_t>(lifetime) << cell_flag::lifetime_shift;
    }

    void array(const Array& array) {
        std::span<const float> initial = array.initial;
        while (!initial.empty() && is_plain_zero(initial.back()))
            initial = initial.first(initial.size() - 1);
        const bool bytes = initial.size() > 2 && std::ranges::all_of(initial, fits_byte);
        const bool meanings = array.lifetime == Lifetime::save &&
                              (array.meaning != Meaning{} || !array.column_meanings.empty());
        cell_head((meanings ? cell_flag::meanings : 0) |
                      std::uint32_t{array.rank} << cell_flag::rank_shift |
                      lifetime_flags(array.lifetime) | (array.hidden ? cell_flag::hidden : 0) |
                      (initial.empty() ? 0 : cell_flag::initial) | (bytes ? cell_flag::bytes : 0),
                  array.name, array.lifetime == Lifetime::save, array.refers_to);
        if (array.rank > 0)
            out_.count(array.width);
        if (array.rank > 1)
            out_.count(array.height);
        if (array.rank > 0 && !initial.empty())
            out_.count(initial.size());
        for (const float value : initial)
            bytes ? out_.byte(static_cast<std::uint8_t>(value)) : out_.number(value);
        if (meanings) {
            meaning(array.meaning);
            table(array.column_meanings, [&](const auto& entry) {
                out_.count(entry.first);
                meaning(entry.second);
            });
        }
    }

    void pool(const Pool& pool) {
        cell_head(lifetime_flags(pool.lifetime), pool.name, false, {});
        out_.count(pool.capacity);
        table(std::span(pool.fields).first(bytecode::stored_field_count(pool)),
              [&](const Field& field) {
                  const bool initial = !is_plain_zero(field.initial);
                  cell_head((field.hidden ? cell_flag::hidden : 0) |
                                (initial ? cell_flag::initial : 0),
                            field.name, field.watched, field.refers_to);
                  if (initial)
                      out_.number(field.initial);
              });
    }

    void asset(const Asset& asset) {
        const AssetKind& kind =
            *std::ranges::find(host_.asset_kinds, asset.keyword, &AssetKind::keyword);
        const auto form = std::ranges::find(kind.forms, asset.form, &AssetForm::name);
        out_.count(kind.id);
        out_.count(2 * static_cast<std::size_t>(form - kind.forms.begin()) +
                   (keeps(asset.name) ? 1 : 0));
        if (keeps(asset.name))
            out_.text(asset.name);
        if (numbers_assets_)
            out_.count(asset.number);
        if (!kind.single && asset.form.empty())
            out_.text(asset.file);
        table(asset.properties, [&](const Property& property) {
            out_.count(static_cast<std::size_t>(
                std::ranges::find(form->properties, property.name, &PropertyRule::name) -
                form->properties.begin()));
            property_value(property.value);
        });
    }

    void property_value(const PropertyValue& value) {
        switch (value.kind) {
        case PropertyKind::number:
            return out_.number(value.number);
        case PropertyKind::string:
            return out_.text(value.text);
        case PropertyKind::array:
            return out_.count(static_cast<std::size_t>(value.number) - host_.cells.size());
        case PropertyKind::asset:
            return out_.count(
                asset_indexes_.at({value.text, static_cast<std::uint32_t>(value.number)}));
        case PropertyKind::list:
            table(value.list, [&](const PropertyValue& each) {
                out_.byte(static_cast<std::uint8_t>(each.kind));
                property_value(each);
            });
        }
    }

    void text(const bytecode::Text& text) {
        out_.count(text.values);
        for (const bytecode::Piece& piece : text.pieces) {
            out_.text(piece.text);
            if (piece.insertion != bytecode::Insertion::none) {
                out_.count(static_cast<std::uint32_t>(piece.insertion) |
                           (piece.zeros ? format_flag::zeros : 0) |
                           (piece.decimals ? format_flag::decimals : 0) |
                           std::uint32_t{piece.width} << format_flag::width_shift);
            }
            if (piece.decimals)
                out_.byte(*piece.decimals);
        }
        if (text.pieces.size() == text.values)
            out_.text("");
    }

    void signature(const bytecode::Function& function) {
        table(std::span(function.locals).first(function.parameters),
              [&](const bytecode::Local& parameter) { out_.count(parameter.type.code); });
        out_.count(function.result.code);
    }

    void entry(const bytecode::Entry& entry) {
        out_.count(entry.start ? *entry.start + 1 : 0);
        out_.count(entry.tick ? *entry.tick + 1 : 0);
    }

    const Program& program_;
    const Layout& layout_;
    const bytecode::Code& code_;
    const Host& host_;
    const EncodeOptions& options_;
    ByteWriter out_;
    bool numbers_assets_ = false;
    std::vector<std::uint32_t> name_lists_; ///< Those that are stored.
    std::map<std::pair<std::string, std::uint32_t>, std::size_t> asset_indexes_;
};

} // namespace
} // namespace afterglow::vm::stored

namespace afterglow::vm {

std::string encode(const Program& program, const Host& host, const EncodeOptions& options) {
    return stored::ProgramWriter(program, host, options).run();
}

} // namespace afterglow::vm
