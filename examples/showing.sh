# Moves to a copy of the invented data beside this file, with a store that is thrown away.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -R "$(dirname "$0")"/{data,examples.csv} "$work"
cd "$work"
export VERIDIC_STORE=store

# Shows a command, runs it, and stops unless it exits with the status given first.
show() {
    local expected=$1 status=0 word
    shift
    printf '\n$ veridic'
    for word in "$@"; do [[ $word == *" "* ]] && printf ' "%s"' "$word" || printf ' %s' "$word"; done
    echo
    veridic "$@" || status=$?
    [[ $status == "$expected" ]]
}
