# Bash completion for afterglow. Commands and flags come from --help, so they are never out of date.
_afterglow() {
    local program=$1 word=$2 previous=$3 choices
    if ((COMP_CWORD == 1)); then
        choices=$("$program" --help | sed -n '/^Subcommands/I,/^$/s/^  \([a-z]\+\) .*/\1/p')
    elif [[ $previous == --renderer || $previous == --test ]]; then
        choices="gl vk"
    elif [[ $previous == --vm ]]; then
        choices="native interp"
    elif [[ $word == -* ]]; then
        choices=$("$program" "${COMP_WORDS[1]}" --help | grep -o -- '--[a-z-]\+')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _afterglow afterglow
