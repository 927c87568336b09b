#!/usr/bin/env bash
# The main job from end to end.
source "$(dirname "$0")/showing.sh"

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
