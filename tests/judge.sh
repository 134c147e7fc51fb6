#!/usr/bin/env bash
# Judges a right, a wrong and a slow program with online-judge-tools, as docs/contest.md does.
set -euo pipefail
cd "$(dirname "$0")/.."
tools=$PWD/target/judge
[[ -x $tools/bin/oj ]] || {
  python3 -m venv "$tools"
  "$tools/bin/pip" install --quiet --disable-pip-version-check online-judge-tools==11.5.1 "setuptools<81"
}
PATH=$(cd "$(dirname "${1:?give the deosil binary}")" && pwd):$tools/bin:$PATH
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
export XDG_CACHE_HOME=$folder XDG_DATA_HOME=$folder
# With a fresh answer in its cache, oj does not ask the network for a newer version of itself.
mkdir online-judge-tools
known="{\"time\": $(date +%s), \"version\": \"0.0\"}"
echo "{\"online-judge-tools\": $known, \"online-judge-api-client\": $known}" >online-judge-tools/pypi.json

cat >snake.py <<'PROGRAM'
import sys
a, b, c, d, _, *sizes = map(int, sys.stdin.read().split())
letters = iter("".join(chr(ord("a") + party) * size for party, size in enumerate(sizes)))
rows = [["."] * (a + c) for _ in range(max(b, d))]
parity = 0 if "wrong" in sys.argv else a % 2
for x in range(a + c):
    for y in range(b if x < a else d)[:: 1 if x % 2 == parity else -1]:
        rows[y][x] = next(letters)
print("YES", *map("".join, rows), sep="\n")
PROGRAM

# judge STATUS WORDS PROGRAM [FLAG...]: oj must end with that status, and print those words.
judge() {
  local status=0
  oj test --command "$3" --judge-command "deosil contest check island" "${@:4}" >log 2>&1 || status=$?
  [[ $status == "$1" ]] && grep -q "$2" log || { echo "expected status $1 and '$2' for $3:" && cat log && exit 1; }
}
deosil contest generate island --output test --seed 1 >/dev/null
judge 0 "success.*10 cases" "python3 snake.py"
judge 1 "separate.pieces" "python3 snake.py wrong"
judge 1 "output.is.empty" true test/01.in test/01.out
judge 1 TLE "sleep 60" --tle 1 test/01.in test/01.out
echo "online-judge-tools: the right program passes, and the wrong and the slow ones fail"
