#!/usr/bin/env bash
# Compiles the command of each release against today's crates. It uses nearly all that they offered.
set -euo pipefail
cd "$(dirname "$0")/.."
root=$PWD
releases=(4bc81ea)

for release in "${releases[@]}"; do
  if ! git cat-file -e "$release^{commit}" 2>/dev/null; then
    echo "skipped: this copy has no history back to $release" >&2
    continue
  fi
  folder=target/released/$release
  rm -rf "$folder" && mkdir -p "$folder"
  git archive "$release" src | tar -x -C "$folder"
  git show "$release:Cargo.toml" |
    sed -e "s|path = \"crates/|path = \"$root/crates/|" -e '/^members = /d' -e '/^default-members = /d' >"$folder/Cargo.toml"
  cp Cargo.lock "$folder"
  cargo check --manifest-path "$folder/Cargo.toml" --target-dir target
done
