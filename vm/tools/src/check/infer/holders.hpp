// The unknowns of inference, and its worklist. A holder is whatever keeps a value: a variable, a
// field, a column of an array, a local, a function's result. It remembers which constraints have
// read it, and puts them back on the worklist when more is learned about it.
#pragma once

#include "check/infer/value.hpp"

#include <deque>
#include <map>

namespace afterglow::vm::check {

/// Constraints that are due, by their numbers from 1. Each is listed at most once.
class Worklist {
public:
    void push(std::uint32_t constraint);
    /// 0 if there is none.
    std::uint32_t pop();

private:
    std::deque<std::uint32_t> due_;
    std::vector<bool> is_due_;
};

class Holders {
public:
    /// Makes `count` holders of numbers or strings, and returns the first.
    HolderId add(std::size_t count);

    /// What is known so far.
    Value operator[](HolderId holder) const;
    /// The same, for the constraint `reader`, which is due again when that changes.
    Value read(HolderId holder);
    /// Sets the kind, the constant and `is_timed`, and includes what `value` holds.
    void define(HolderId holder, const Value& value);
    void include(HolderId holder, Holds holds);

    /// An open holder, such as `let best = 0`, takes the kind of the first item that it is given.
    void open(HolderId holder) { holders_[holder].is_open = true; }
    bool is_open(HolderId holder) const { return holders_[holder].is_open; }

    // An array's own holder has what is stored at an index that is not constant, which may come to
    // any column. A column that a constant index names gets a holder of its own.

    HolderId column(HolderId array, std::optional<std::uint32_t> x);
    Value read_cell(HolderId array, std::optional<std::uint32_t> x);
    /// Gives each column of one array what that column of another holds.
    void copy_columns(HolderId target, HolderId source);
    const std::map<std::uint32_t, HolderId>& columns_of(HolderId array) {
        return arrays_[array].columns;
    }

    Worklist worklist;
    std::uint32_t reader = 0; ///< The constraint that is being evaluated, or 0.

private:
    struct Holder {
        Value value{.kind = {Sort::number}};
        bool is_open = false;
        HolderId whole = 0; ///< For a part of an array.
        std::vector<std::uint32_t> readers;
    };
    struct Columns {
        HolderId whole = 0; ///< Holds all that any cell does.
        std::map<std::uint32_t, HolderId> columns;
    };

    void wake_readers(HolderId holder);

    std::vector<Holder> holders_;
    std::map<HolderId, Columns> arrays_;
};

} // namespace afterglow::vm::check
