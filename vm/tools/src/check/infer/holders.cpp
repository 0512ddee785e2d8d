#include "check/infer/holders.hpp"

namespace afterglow::vm::check {
namespace {

Value with_plain_kind(Value value) {
    if (value.is(Sort::number) && !value.constant && (value.likely & ~holds::zero) == holds::string)
        value.kind = {Sort::string};
    return value;
}

} // namespace

void Worklist::push(std::uint32_t constraint) {
    is_due_.resize(std::max<std::size_t>(is_due_.size(), constraint + 1));
    if (!is_due_[constraint])
        due_.push_back(constraint);
    is_due_[constraint] = true;
}

std::uint32_t Worklist::pop() {
    if (due_.empty())
        return 0;
    const std::uint32_t constraint = due_.front();
    due_.pop_front();
    is_due_[constraint] = false;
    return constraint;
}

HolderId Holders::add(std::size_t count) {
    holders_.resize(holders_.size() + count);
    return static_cast<HolderId>(holders_.size() - count);
}

Value Holders::operator[](HolderId holder) const {
    Value value = holders_[holder].value;
    value.likely = value.holds;
    value.holder = holder;
    return with_plain_kind(value);
}

Value Holders::read(HolderId holder) {
    std::vector<std::uint32_t>& readers = holders_[holder].readers;
    if (reader != 0 && (readers.empty() || readers.back() != reader))
        readers.push_back(reader);
    return (*this)[holder];
}

void Holders::wake_readers(HolderId holder) {
    for (const std::uint32_t constraint : holders_[holder].readers)
        worklist.push(constraint);
    holders_[holder].readers.clear();
}

void Holders::define(HolderId holder, const Value& value) {
    Value& known = holders_[holder].value;
    if (known.kind != value.kind || known.is_timed != value.is_timed)
        wake_readers(holder);
    known.kind = value.kind;
    known.constant = value.constant;
    known.is_timed = value.is_timed;
    include(holder, value.holds);
}

void Holders::include(HolderId holder, Holds holds) {
    if ((holds & ~holders_[holder].value.holds) == 0)
        return;
    for (HolderId part = holder; part != 0; part = holders_[part].whole) {
        holders_[part].value.holds |= holds;
        wake_readers(part);
    }
}

HolderId Holders::column(HolderId array, std::optional<std::uint32_t> x) {
    Columns& parts = arrays_[array];
    if (parts.whole == 0)
        holders_[array].whole = parts.whole = add(1);
    if (!x)
        return array;
    const auto [entry, added] = parts.columns.try_emplace(*x);
    if (added) {
        entry->second = add(1);
        holders_.back().whole = parts.whole;
    }
    return entry->second;
}

Value Holders::read_cell(HolderId array, std::optional<std::uint32_t> x) {
    Value cell{.kind = holders_[array].value.kind, .holder = column(array, x)};
    const HolderId whole = holders_[array].whole;
    if (x) {
        cell.holds = read(cell.holder).holds | read(array).holds;
        cell.likely = cell.holds != 0 ? cell.holds : read(whole).holds;
    } else {
        cell.holds = read(whole).holds;
        cell.likely = cell.holds | holds::zero; // The index may find a cell that is given nothing.
    }
    return with_plain_kind(cell);
}

void Holders::copy_columns(HolderId target, HolderId source) {
    read_cell(source, {}); // A change to any column wakes the readers of the whole.
    include(column(target, {}), holders_[source].value.holds);
    for (const auto& [x, holder] : columns_of(source)) {
        const Holds holds = holders_[holder].value.holds;
        include(column(target, x), holds);
    }
}

} // namespace afterglow::vm::check
