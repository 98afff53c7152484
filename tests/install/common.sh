# shellcheck shell=bash
# For the checks of an installation: takes its prefix, and leaves the caller in a scratch folder with it on the PATH.

set -euo pipefail

prefix=$(cd "${1:?usage: $0 PREFIX}" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export PATH="$prefix/bin:$PATH" CROWNHEAD_DIR="$scratch/tables"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# expect WHAT TEXT PART
expect() {
  [[ $2 == *"$3"* ]] || fail "$1: expected '$3' in: $2"
}

[[ $(command -v crownhead) == "$prefix/bin/crownhead" ]] || fail "no crownhead in $prefix/bin"
