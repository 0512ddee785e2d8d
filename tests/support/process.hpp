// Runs the built `afterglow`, or any other program, as a user does.
#pragma once

#include "support/folders.hpp"

#include <functional>
#include <map>
#include <optional>
#include <vector>

namespace afterglow::test {

using Words = std::vector<std::string>;

struct Launch {
    std::map<std::string, std::string> environment; ///< Changes; an empty value unsets.
    std::filesystem::path folder;                   ///< To work in. Empty: a scratch folder.
};

struct Outcome {
    int status = 0; ///< 128 + the number of a signal that ended it.
    std::string output;
    std::string errors;
};

/// Has no display, no sound device and user folders of its own, unless `launch` says otherwise.
class Process {
public:
    explicit Process(const Words& words, const Launch& launch = {});
    /// Ends it, if it still runs.
    ~Process();
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;

    int id() const { return id_; }
    /// What it has written so far.
    std::string output() const;
    std::string errors() const;
    bool is_running();
    void signal(int number) const;
    Outcome wait();

private:
    ScratchFolder scratch_;
    int id_ = 0;
    std::optional<int> status_;
};

std::filesystem::path afterglow_program();
Outcome run_afterglow(Words arguments, const Launch& launch = {});

/// Asks again and again, for many seconds at most. Returns whether it came true.
bool eventually(const std::function<bool()>& condition);

/// A whole file, or "" if there is none.
std::string contents_of(const std::filesystem::path& file);

} // namespace afterglow::test
