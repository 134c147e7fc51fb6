#!/usr/bin/env bash
# Runs shards under GNU parallel as docs/long-proofs.md does. One is killed, and parallel must retry it.
set -euo pipefail
PATH=$(cd "$(dirname "${1:?give the deosil binary}")" && pwd):$PATH
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"
export XDG_CACHE_HOME=$folder PARALLEL_HOME=$folder PARALLEL_SHELL=$BASH

shard() {
  local command=(deosil codes strategy mastermind --colours 7 --threads 1 --json --shard "$1/4" --checkpoint "$1.ckpt")
  if [[ $1 != 2 || -e never ]]; then
    "${command[@]}"
    return
  fi
  # Nobody reads this pipe, so the first try cannot end by itself. It is killed once it has saved some work.
  mkfifo never
  "${command[@]}" --output never &
  until ! kill -0 $! || { grep -qas '"notes":{"0"' 2.ckpt && kill -KILL $!; }; do sleep 0.05; done
  wait $! || echo $? >killed
  return 1
}
export -f shard

parallel --will-cite --jobs 2 --timeout 300 --retries 2 shard ::: 1 2 3 4 >answers.json 2>notes
expect() { grep -q "$1" "$2" || { echo "expected $1 in $2:" && cat "$2" && exit 1; }; }
expect 137 killed
expect "resuming from 2.ckpt" notes
deosil merge answers.json --json --output tree >merged
expect '"status":"exact","total":11228' merged
deosil codes check mastermind --colours 7 tree --json >checked
expect '"total":11228.*"valid":true' checked
grep -v '"index":2' answers.json | deosil merge - --json >partial
expect '"status":"found".*"missing":\[2\]' partial
echo "GNU parallel: a killed shard was retried, and the merge is exact"
