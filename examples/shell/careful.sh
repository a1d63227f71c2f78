#!/bin/sh
# Saves a list as one item a line, or fails. It needs curl 7.84 and jq, and passes this sweep:
#
#   npx tapyr-sim sweep --provider examples/openapi/shop.yaml -- sh examples/shell/careful.sh {url} {out}
set -eu
url=$1
out=$2
page=$out/page.json

# A 401 is not worth a retry, and a cut connection is: a choice that curl's --retry cannot make.
get() {
  for pause in 1 2 4 none; do
    if answer=$(curl --silent --show-error --location --max-time 5 --output "$page" \
      --write-out '%{http_code} %header{retry-after}' \
      --header 'Authorization: Bearer sim-api-key' --get "$@"); then
      case $answer in
      200*) return ;;
      429* | 5*) echo "HTTP $answer" >&2 ;;
      *) break ;;
      esac
    fi
    [ $pause != none ] || break
    sleep "$(seconds_to_wait "${answer#* }" $pause)"
  done
  echo "gave up at HTTP $answer" >&2
  exit 1
}

# Retry-After is seconds or a date. Where it is neither, or is shorter, our own pause holds.
seconds_to_wait() {
  jq --null-input --arg asked "$1" --argjson pause "$2" '
    $asked | (tonumber? // (strptime("%a, %d %b %Y %T GMT") | mktime - now)? // 0) | [., $pause] | max'
}

followed=
get "$url/orders?limit=100"
while :; do
  # With --slurp, a body that is empty fails as one that is no JSON does.
  jq --slurp --compact-output '.[0].data[]' "$page" >>"$out/orders.jsonl"
  cursor=$(jq --raw-output '.next_cursor // empty' "$page")
  [ -n "$cursor" ] || break
  case $followed in *" $cursor "*)
    echo 'the list leads back to a page that was already read' >&2
    exit 1
    ;;
  esac
  followed="$followed $cursor "
  get "$url/orders?limit=100" --data-urlencode "cursor=$cursor"
done
rm "$page"
