# shellcheck shell=bash
# Completion for gobo, which bash-completion loads. The program itself lists the candidates.

_gobo() {
    local cur words cword word files=false
    # shellcheck disable=SC2034  # _init_completion sets it.
    local prev
    _init_completion -n =: || return
    # Readline replaces only what follows the word's last = or :.
    local kept=${cur%"${cur##*[=:]}"}
    local offers=() before=("${words[@]:1:cword-1}")
    while IFS=$'\t' read -r word _; do
        if [ "$word" = :files ]; then
            files=true
        elif [[ $word == "${cur//\\/}"* ]]; then
            offers+=("${word#"$kept"}")
            # Readline then quotes it, as it would a file's name.
            [[ $word != *[!-[:alnum:]_=]* ]] || compopt -o filenames
            [[ $word != *= ]] || compopt -o nospace
        fi
    done < <("${words[0]}" __complete "${before[@]//[\\\"\']/}" "$cur" 2>/dev/null)
    if $files; then
        cur=${cur#"$kept"}
        _filedir
    fi
    COMPREPLY+=("${offers[@]}")
}
complete -F _gobo gobo
