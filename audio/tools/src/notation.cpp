#include "afterglow/audio/notation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <utility>

namespace afterglow::audio {
namespace {

constexpr double shortest_phrase = 1.0 / 256;
constexpr float accent = 1.6F;
constexpr std::string_view notation_hint =
    "a track holds notes `a` to `g`, hits `x`, rests `.`, ties `-`, `[chords]`, `(groups)` and "
    "`$patterns`";

bool is_between(char character, char low, char high) {
    return character >= low && character <= high;
}

} // namespace

class NotationReader::Parser {
public:
    Parser(NotationReader& song, std::string_view text, const Location& place)
        : song_(song), text_(text), place_(place) {}

    Phrase track() {
        Phrase phrase = sequence({}, 0);
        if (at_ < text_.size())
            fail(at_, "this `)` closes no group");
        return phrase;
    }

private:
    /// The octave and volume of the notes to come, until they are changed or their group ends.
    struct Defaults {
        float octave = 4;
        float volume = 1;
    };

    [[noreturn]] void fail(std::size_t offset, std::string message,
                           std::string_view hint = {}) const {
        Diagnostic problem{place_, std::move(message), std::string(hint)};
        const std::string& line = place_.source_line;
        const std::size_t quote = place_.column - std::size_t{1};
        if (quote < line.size() && line.compare(quote + 1, offset + 1, text_, 0, offset + 1) == 0) {
            problem.location.column += offset + 1;
            problem.location.length = 1;
        } else { // The track is written in several pieces.
            const std::size_t from = offset - std::min<std::size_t>(offset, 24);
            problem.notes.push_back(
                fmt::format("at the end of \"{}\"", text_.substr(from, offset + 1 - from)));
        }
        throw Error(std::move(problem));
    }

    char peek() const { return at_ < text_.size() ? text_[at_] : '\0'; }
    bool take(char character) {
        if (peek() != character)
            return false;
        ++at_;
        return true;
    }
    void skip_spacing() { at_ = std::min(text_.find_first_not_of(" |\t\n", at_), text_.size()); }

    /// The whole number after the sign just read.
    int number(int low, int high) {
        int value = 0;
        const auto [end, error] =
            std::from_chars(text_.data() + at_, text_.data() + text_.size(), value);
        if (error != std::errc() || value < low || value > high)
            fail(at_ - 1, fmt::format("`{}` must be followed by a whole number from {} to {}",
                                      text_[at_ - 1], low, high));
        at_ = end - text_.data();
        return value;
    }

    /// Counts work as well as notes, so that no text takes long to read.
    void spend(std::size_t notes) {
        song_.notes_written_ += notes + 1;
        if (song_.notes_written_ > 8 * max_song_notes)
            fail(at_ - 1, fmt::format("this song has more than {} notes", max_song_notes));
    }

    void lengthen(Phrase& phrase, double steps) const {
        phrase.steps += steps;
        if (phrase.steps > max_song_steps)
            fail(at_ - 1, fmt::format("this track is longer than {} steps", max_song_steps));
    }

    void append(Phrase& phrase, const Phrase& more, float degrees = 0, float semitones = 0) {
        spend(more.notes.size());
        for (Note note : more.notes) {
            note.start += phrase.steps;
            note.degree += degrees;
            note.semitones += semitones;
            phrase.notes.push_back(note);
        }
        lengthen(phrase, more.steps);
    }

    bool take_default(Defaults& defaults) {
        if (take('<'))
            defaults.octave -= 1;
        else if (take('>'))
            defaults.octave += 1;
        else if (take('v'))
            defaults.volume = static_cast<float>(number(0, 9)) / 9;
        else
            return false;
        return true;
    }

    Note note(Defaults& defaults) {
        const char letter = peek();
        const bool capital = is_between(letter, 'A', 'G');
        if (take('x') || take('X'))
            return {.volume = defaults.volume * (letter == 'X' ? accent : 1), .pitched = false};
        if (!capital && !is_between(letter, 'a', 'g')) {
            fail(at_,
                 is_between(letter, '!', '~') ? fmt::format("`{}` is not a note", letter)
                                              : "this character is not a note",
                 notation_hint);
        }
        ++at_;
        Note result{.volume = defaults.volume};
        if (take('#'))
            result.semitones = 1;
        else if (take('_'))
            result.semitones = -1;
        if (is_between(peek(), '0', '9'))
            defaults.octave = static_cast<float>(text_[at_++] - '0');
        // An octave runs from c to b, and a capital is one octave higher.
        const std::size_t key = std::string_view("cdefgabCDEFGAB").find(letter);
        result.degree = 7 * defaults.octave + static_cast<float>(key);
        return result;
    }

    Phrase chord(Defaults defaults) {
        const std::size_t opening = at_ - 1;
        Phrase phrase{.steps = 1};
        for (skip_spacing(); !take(']'); skip_spacing()) {
            if (at_ == text_.size())
                fail(opening, "this chord has no `]`");
            if (!take_default(defaults))
                phrase.notes.push_back(note(defaults));
        }
        return phrase;
    }

    Phrase group(Defaults defaults, int depth) {
        const std::size_t opening = at_ - 1;
        if (depth == max_group_depth)
            fail(opening, fmt::format("groups nest more than {} deep", max_group_depth));
        Phrase phrase = sequence(defaults, depth + 1);
        if (!take(')'))
            fail(opening, "this group has no `)`");
        return phrase;
    }

    /// Uses a pattern, or defines one, which plays nothing.
    Phrase pattern(Defaults defaults, int depth) {
        const std::size_t start = at_;
        while (is_between(peek(), 'a', 'z') || is_between(peek(), 'A', 'Z') ||
               is_between(peek(), '0', '9') || peek() == '_')
            ++at_;
        const std::string name(text_.substr(start, at_ - start));
        Phrase phrase;
        if (take('=')) {
            if (!take('('))
                fail(at_ - 1, "a pattern is defined as `$name=(notes)`");
            phrase = vary(group(defaults, depth));
            song_.patterns_[name] = std::move(phrase);
            return {};
        }
        const auto found = song_.patterns_.find(name);
        if (found == song_.patterns_.end())
            fail(start - 1, fmt::format("there is no pattern `${}`", name),
                 fmt::format("define it earlier in the song: `${}=(notes)`", name));
        append(phrase, found->second);
        return phrase;
    }

    void scale_time(Phrase& phrase, double factor) {
        spend(phrase.notes.size());
        for (Note& note : phrase.notes) {
            note.start *= factor;
            note.held *= factor;
        }
        lengthen(phrase, std::exchange(phrase.steps, 0) * factor);
        if (phrase.steps > 0 && phrase.steps < shortest_phrase)
            fail(at_ - 1, "this is shorter than 1/256 of a step");
    }

    /// Applies the repeats, transpositions and changes of speed that follow a phrase.
    Phrase vary(Phrase phrase) {
        for (;;) {
            Phrase varied;
            const char sign = peek();
            if (take('*')) {
                for (int left = number(1, 9999); left > 0; --left)
                    append(varied, phrase);
            } else if (take('@') || take('^')) {
                do {
                    const auto shift = static_cast<float>(number(-48, 48));
                    append(varied, phrase, sign == '^' ? shift : 0, sign == '@' ? shift : 0);
                } while (take(','));
            } else if (take(':') || take('/')) {
                const double factor = number(1, 256);
                scale_time(phrase, sign == ':' ? factor : 1 / factor);
                continue;
            } else {
                return phrase;
            }
            phrase = std::move(varied);
        }
    }

    void tie(Phrase& phrase) {
        const int steps = take('*') ? number(1, 9999) : 1;
        if (phrase.notes.empty())
            fail(at_ - 1, "this tie has no note before it", "a rest is written `.`");
        lengthen(phrase, steps);
        const double start = phrase.notes.back().start;
        for (auto note = phrase.notes.rbegin(); note != phrase.notes.rend() && note->start == start;
             ++note) {
            spend(0);
            note->held = phrase.steps - start - 1;
        }
    }

    Phrase sequence(Defaults defaults, int depth) {
        Phrase phrase;
        for (skip_spacing(); at_ < text_.size() && peek() != ')'; skip_spacing()) {
            if (take_default(defaults))
                continue;
            if (take('-'))
                tie(phrase);
            else if (take('.'))
                append(phrase, vary({.steps = 1}));
            else if (take('['))
                append(phrase, vary(chord(defaults)));
            else if (take('('))
                append(phrase, vary(group(defaults, depth)));
            else if (take('$'))
                append(phrase, vary(pattern(defaults, depth)));
            else
                append(phrase, vary({{note(defaults)}, 1}));
        }
        return phrase;
    }

    NotationReader& song_;
    std::string_view text_;
    const Location& place_;
    std::size_t at_ = 0;
};

Phrase NotationReader::read(std::string_view text, const Location& place) {
    return Parser(*this, text, place).track();
}

} // namespace afterglow::audio
