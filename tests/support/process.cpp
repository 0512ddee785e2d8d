#include "support/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <sstream>
#include <thread>

namespace afterglow::test {
namespace {

std::vector<char*> pointers_to(Words& words) {
    std::vector<char*> pointers;
    for (std::string& word : words)
        pointers.push_back(word.data());
    pointers.push_back(nullptr);
    return pointers;
}

int exit_status(int raw) {
    return WIFEXITED(raw) ? WEXITSTATUS(raw) : 128 + WTERMSIG(raw);
}

} // namespace

Process::Process(const Words& words, const Launch& launch) {
    std::map<std::string, std::string> variables = launch.environment;
    variables.insert({{"DISPLAY", ""},
                      {"WAYLAND_DISPLAY", ""},
                      {"ALSOFT_DRIVERS", "null"},
                      {"XDG_DATA_HOME", scratch_ / "data"},
                      {"XDG_CONFIG_HOME", scratch_ / "config"}});
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string pair = *entry;
        variables.emplace(pair.substr(0, pair.find('=')), pair.substr(pair.find('=') + 1));
    }
    Words environment;
    for (const auto& [name, value] : variables)
        if (!value.empty())
            environment.push_back(std::string(name).append("=").append(value));
    Words arguments = words;
    const std::vector<char*> argument_pointers = pointers_to(arguments);
    const std::vector<char*> environment_pointers = pointers_to(environment);
    const std::string folder = launch.folder.empty() ? scratch_.path() : launch.folder;
    const std::string output_file = scratch_ / "output";
    const std::string error_file = scratch_ / "errors";

    id_ = fork();
    if (id_ < 0)
        throw std::runtime_error("cannot start " + words[0]);
    if (id_ == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        // A suite that runs in the background, or under nohup, has these ignored.
        for (const int number : {SIGINT, SIGTERM, SIGHUP})
            std::signal(number, SIG_DFL);
        dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
        dup2(creat(output_file.c_str(), 0600), STDOUT_FILENO);
        dup2(creat(error_file.c_str(), 0600), STDERR_FILENO);
        if (chdir(folder.c_str()) == 0)
            execvpe(argument_pointers[0], argument_pointers.data(), environment_pointers.data());
        _exit(127);
    }
}

Process::~Process() {
    signal(SIGTERM);
    if (!eventually([&] { return !is_running(); })) {
        signal(SIGKILL);
        waitpid(id_, nullptr, 0);
    }
}

std::string Process::output() const {
    return contents_of(scratch_ / "output");
}

std::string Process::errors() const {
    return contents_of(scratch_ / "errors");
}

bool Process::is_running() {
    if (int raw = 0; !status_ && waitpid(id_, &raw, WNOHANG) == id_)
        status_ = exit_status(raw);
    return !status_;
}

void Process::signal(int number) const {
    if (!status_)
        kill(id_, number);
}

Outcome Process::wait() {
    if (int raw = 0; !status_ && waitpid(id_, &raw, 0) == id_)
        status_ = exit_status(raw);
    return {status_.value_or(-1), output(), errors()};
}

std::filesystem::path afterglow_program() {
    return build_folder() / "bin/afterglow";
}

Outcome run_afterglow(Words arguments, const Launch& launch) {
    arguments.insert(arguments.begin(), afterglow_program());
    return Process(arguments, launch).wait();
}

bool eventually(const std::function<bool()>& condition) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(40);
    while (!condition()) {
        if (std::chrono::steady_clock::now() > deadline)
            return false;
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
    }
    return true;
}

std::string contents_of(const std::filesystem::path& file) {
    std::ostringstream bytes;
    bytes << std::ifstream(file, std::ios::binary).rdbuf();
    return bytes.str();
}

} // namespace afterglow::test
