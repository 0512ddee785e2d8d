#include "afterglow/app/commands/commands.hpp"

int main(int argument_count, char** arguments) {
    return afterglow::app::run_command_line(argument_count, arguments);
}
