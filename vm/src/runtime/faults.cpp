#include "runtime/faults.hpp"

#include "afterglow/vm/machine.hpp"
#include "bytecode/text.hpp"

#include <fmt/core.h>
#include <utf8cpp/utf8.h>

#include <algorithm>
#include <utility>

namespace afterglow::vm::runtime {
namespace {

constexpr std::size_t inner_frames_shown = 8;
constexpr std::size_t outer_frames_shown = 4;

/// Stored code has no names.
std::string quoted_or(const std::string& name, std::string_view fallback) {
    return name.empty() ? std::string(fallback) : "`" + name + "`";
}

std::string index_text(float index) {
    return in_string_range(index) ? "(a string)" : bytecode::number_text(index);
}

/// Takes the fault's own witnesses from the front.
Diagnostic site_fault(const Layout& layout, const ir::Site& site,
                      std::span<const float>& witnesses) {
    const auto next = [&] {
        const float value = witnesses.front();
        witnesses = witnesses.subspan(1);
        return value;
    };
    switch (site.fault) {
    case ir::Fault::element: {
        const Array& array = layout.arrays[site.subject];
        return {.message = fmt::format("index {} is outside {}, which has {} cell{}",
                                       index_text(next()), quoted_or(array.name, "the array"),
                                       array.size(), array.size() == 1 ? "" : "s"),
                .hint = fmt::format("its indexes run from 0 to {}", array.size() - 1)};
    }
    case ir::Fault::grid: {
        const Array& array = layout.arrays[site.subject];
        const std::string x = index_text(next());
        return {.message = fmt::format("index [{}, {}] is outside {}, which is {} by {}", x,
                                       index_text(next()), quoted_or(array.name, "the array"),
                                       array.width, array.height),
                .hint = fmt::format("its indexes run from [0, 0] to [{}, {}]", array.width - 1,
                                    array.height - 1)};
    }
    case ir::Fault::field: {
        const Pool& pool = layout.pools[site.subject];
        const Field& field = pool.fields[site.detail];
        return item_fault(pool, static_cast<Slot>(next()),
                          field.hidden ? "this sequence"
                                       : "field " + quoted_or(field.name, "access"));
    }
    case ir::Fault::depth:
        return {.message = fmt::format("the recursion is too deep: over {} calls", max_call_depth),
                .hint = "check that it has a case in which it stops"};
    default:
        return budget_fault();
    }
}

std::string argument_text(float value, const Strings& strings) {
    constexpr std::uint32_t most_characters = 40;
    const std::optional<Strings::Entry> string = strings.find(value);
    if (!string)
        return bytecode::number_text(value);
    const char* end = string->text.data();
    utf8::unchecked::advance(end, std::min(string->characters, most_characters));
    return fmt::format("\"{}{}\"", std::string_view(string->text.data(), end),
                       string->characters > most_characters ? "…" : "");
}

std::string call_text(const bytecode::Function& function, std::span<const float> arguments,
                      const Strings& strings) {
    std::string text = function.name.empty() ? "the script" : function.name;
    for (std::size_t index = 0; index < arguments.size(); ++index) {
        const bytecode::Local& parameter = function.locals[index];
        const bool is_item = parameter.type.is_item();
        text += index == 0 ? "(" : ", ";
        text += parameter.name.empty() ? "" : parameter.name + " = ";
        text += is_item && arguments[index] != no_item ? "item " : "";
        text += argument_text(arguments[index], strings);
    }
    return text + (arguments.empty()                        ? ""
                   : arguments.size() < function.parameters ? ", ...)"
                                                            : ")");
}

} // namespace

Diagnostic budget_fault() {
    return {.message = "this tick has spent its budget of work",
            .hint = "is there an endless loop? Spread a very long job over several ticks"};
}

Diagnostic item_fault(const Pool& pool, Slot item, std::string_view use) {
    const std::string owner = quoted_or(pool.name, "its pool");
    if (item == no_item) {
        return {.message = fmt::format("{} needs an item of {}, but this is none (0)", use, owner),
                .hint = "test it with `alive(…)` first"};
    }
    return {.message = fmt::format("{} needs an item of {}, but this one was removed", use, owner),
            .hint = "a removed item can be used until its tick ends or its pool is cleared; test "
                    "it with `alive(…)` first"};
}

void FaultReport::add_site(const Program& program, const std::vector<ir::Site>& sites,
                           std::uint32_t site, std::span<const float> witnesses) {
    if (sites[site].fault != ir::Fault::call)
        diagnostic_ = site_fault(*program.layout, sites[site], witnesses);
    for (; site != ir::none; site = sites[site].caller) {
        const std::uint32_t function = sites[site].function;
        const std::size_t count = std::min<std::size_t>(
            witnesses.size(),
            std::min(program.code->functions[function].parameters, ir::max_shown_arguments));
        frames_.push_back(
            {function, sites[site].place, {witnesses.begin(), witnesses.begin() + count}});
        witnesses = witnesses.subspan(count);
        if (frames_.size() > inner_frames_shown + outer_frames_shown) {
            frames_.erase(frames_.begin() + inner_frames_shown);
            ++omitted_;
        }
    }
}

std::optional<Diagnostic> FaultReport::take(const Program& program, const Strings& strings) {
    for (std::size_t index = 0; diagnostic_ && index < frames_.size(); ++index) {
        const Frame& frame = frames_[index];
        const Location where = program.code->sources.locate(frame.place);
        if (index == 0 && diagnostic_->location.line == 0)
            diagnostic_->location = where;
        if (index == inner_frames_shown && omitted_ > 0)
            diagnostic_->notes.push_back(fmt::format("... {} more calls ...", omitted_));
        diagnostic_->notes.push_back(fmt::format(
            "{} {}{}", index == 0 ? "in" : "called from",
            call_text(program.code->functions[frame.function], frame.arguments, strings),
            where.line == 0 ? ""
                            : fmt::format(" at {}:{}:{}", where.file, where.line, where.column)));
    }
    frames_.clear();
    omitted_ = 0;
    return std::exchange(diagnostic_, std::nullopt);
}

} // namespace afterglow::vm::runtime
