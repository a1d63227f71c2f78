#!/bin/sh
# Saves a list as one item a line, as long as nothing goes wrong. See careful.sh for what it lacks.
url=$1
out=$2

get() {
  curl --silent --max-time 3 --header 'Authorization: Bearer sim-api-key' --get "$@"
}

page=$(get "$url/orders?limit=100")
while :; do
  printf %s "$page" | jq --compact-output '.data[]' >>"$out/orders.jsonl"
  cursor=$(printf %s "$page" | jq --raw-output '.next_cursor // empty')
  [ -n "$cursor" ] || break
  page=$(get "$url/orders?limit=100" --data-urlencode "cursor=$cursor")
done
