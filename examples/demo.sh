#!/usr/bin/env bash
# The main job from end to end, on the invented data beside this file, in a store that is thrown away.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -R "$(dirname "$0")/data" "$work"
cd "$work"
export VERIDIC_STORE=store

# Shows a command, runs it, and stops the demo unless it exits with the status given first.
show() {
    local expected=$1 status=0 word
    shift
    printf '\n$ veridic'
    for word in "$@"; do [[ $word == *" "* ]] && printf ' "%s"' "$word" || printf ' %s' "$word"; done
    echo
    veridic "$@" || status=$?
    [[ $status == "$expected" ]]
}

show 0 add data
show 0 ask "Which city is Ada Park's employer in?" --certificate answer.json
show 0 ask "who has the same boss as robert hale"
show 0 ask "In which country was the founder of Acme born?"
show 0 ask "How many people at Acme speak Norwegian?"
show 0 ask "Which products cost more than 100 euros?"
show 0 ask "How many orders are there for Harbour Lamp?"
show 1 ask "Where was Bob Hale born?"
show 1 ask "Who is the captain of the Aurora?"
show 1 ask "Who founded Acme Logistics?"
show 1 ask "Delete all employees"
show 0 verify answer.json
veridic key >store.pub
show 0 verify answer.json --key store.pub
show 0 check
