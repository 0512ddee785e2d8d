// Changes to a list of tokens, which are made all at once so that its outline stays true meanwhile.
#pragma once

#include "glsl/tokens.hpp"

#include <map>

namespace afterglow::render::glsl {

class Edits {
public:
    Edits(TokenSpan tokens, Sources& sources)
        : tokens_(tokens), sources_(sources), removed_(tokens.size()) {}

    /// Before the token at `index`, and after what has been inserted there so far.
    void insert(std::size_t index, TokenSpan tokens) { append(inserted_[index], tokens); }
    void insert(std::size_t index, std::string code) {
        insert(index, sources_.write(std::move(code), at(tokens_, index).place));
    }
    /// Inserts the tokens from `begin` up to `end`, as they were before any edit.
    void copy(std::size_t index, std::size_t begin, std::size_t end) {
        insert(index, tokens_.subspan(begin, end - begin));
    }
    void remove(std::size_t begin, std::size_t end) {
        for (std::size_t index = begin; index < end && index < removed_.size(); ++index)
            removed_[index] = true;
    }
    void replace(std::size_t begin, std::size_t end, std::string code) {
        remove(begin, end);
        insert(begin, std::move(code));
    }

    Tokens result() const {
        Tokens edited;
        edited.reserve(tokens_.size());
        auto insertion = inserted_.begin();
        for (std::size_t index = 0; index <= tokens_.size(); ++index) {
            if (insertion != inserted_.end() && insertion->first == index)
                append(edited, (insertion++)->second);
            if (index < tokens_.size() && !removed_[index])
                edited.push_back(tokens_[index]);
        }
        return edited;
    }

private:
    TokenSpan tokens_;
    Sources& sources_;
    std::vector<bool> removed_;
    std::map<std::size_t, Tokens> inserted_;
};

} // namespace afterglow::render::glsl
