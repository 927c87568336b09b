#!/usr/bin/env bash
# The governed loop: refusal, teach, harvest, train, benchmark, gate, promote, bundle, verify, roll back.
source "$(dirname "$0")/showing.sh"

show 0 add data
show 1 ask "Who is Ada Park's gaffer?"
show 1 ask "Who has the lowest packet?"
show 0 review
show 0 teach "gaffer means manager"
show 0 ask "Who is Ada Park's gaffer?" --remember
show 0 harvest --examples examples.csv | sed -n 1,5p
show 0 eval examples.csv
show 0 improve --examples examples.csv --rounds 2
show 0 ask "Who has the lowest packet?"
show 1 improve
show 0 brain show
brain=$(veridic brain list | awk '$2 == "live" { print $1 }')
show 0 brain export "$brain" brain.zip
veridic key >store.pub
show 0 verify brain.zip --key store.pub
show 0 brain rollback
show 1 ask "Who has the lowest packet?"
show 0 log --changes
show 0 check
