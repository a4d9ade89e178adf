#compdef gobo
# The program itself lists the candidates.

local line word files=false result=1
local -a whole keys
for line in ${(f)"$(${(Q)words[1]} __complete "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)"}; do
    word=${line%%$'\t'*}
    case $word in
        :files) files=true ;;
        *=) keys+=("${word//:/\\:}:${line#*$'\t'}") ;;
        *) whole+=("${${:-${word//:/\\:}:${line#*$'\t'}}%:}") ;;
    esac
done
_describe -t values value whole && result=0
_describe -t parameters parameter keys -S '' && result=0
if $files; then
    compset -P 1 '[-[:alnum:]_]##='
    _files && result=0
fi
return result
