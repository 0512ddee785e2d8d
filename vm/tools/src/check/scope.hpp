// The locals that are in sight at a point in a function.
#pragma once

#include "check/value.hpp"
#include "syntax/tree.hpp"

#include <unordered_map>

namespace afterglow::vm::check {

struct Binding {
    syntax::Name name;
    Value value;
    const syntax::Expression* alias = nullptr; ///< An `inline`, in place of `value`.
    bool fixed = false;                        ///< A loop's item.
    bool open = false; ///< It began as an unmarked 0, so may yet turn out to hold items.
    std::uint32_t stores = 0;
    std::optional<std::uint32_t> hides;
};

class Scope {
public:
    std::uint32_t size() const { return static_cast<std::uint32_t>(bindings_.size()); }
    Binding& operator[](std::uint32_t index) { return bindings_[index]; }
    const std::vector<Binding>& all() const { return bindings_; }

    void add(Binding binding) {
        std::optional<std::uint32_t>& latest = latest_[binding.name.text];
        binding.hides = latest;
        binding.value.binding = latest = size();
        bindings_.push_back(std::move(binding));
    }

    /// Forgets all but the first `count`, as a block ends.
    void shrink(std::uint32_t count) {
        for (; size() > count; bindings_.pop_back())
            latest_[bindings_.back().name.text] = bindings_.back().hides;
    }

    /// The latest of that name among the first `count`.
    std::optional<std::uint32_t> find(std::string_view name, std::uint32_t count) const {
        const auto latest = count == 0 ? latest_.end() : latest_.find(name);
        std::optional<std::uint32_t> found =
            latest == latest_.end() ? std::nullopt : latest->second;
        while (found && *found >= count)
            found = bindings_[*found].hides;
        return found;
    }

private:
    std::vector<Binding> bindings_;
    std::unordered_map<std::string_view, std::optional<std::uint32_t>> latest_;
};

} // namespace afterglow::vm::check
