#include "afterglow/app/commands/commands.hpp"

int main(int argument_count, char** arguments) {
    return afterglow::app::run_player_command_line(argument_count, arguments);
}
