#!/usr/bin/env bash
# tests/api/symbols.sh LIBRARY PROGRAM   Checks that neither imports from the C++ runtime, and that the library exports
# exactly the functions of progsig.h.
set -euo pipefail
header=$(dirname "$0")/../../src/api/progsig.h

for binary in "$@"; do
  symbols=$(objdump -T "$binary")
  if grep -E 'GLIBCXX_|CXXABI_|GCC_[0-9]' <<<"$symbols"; then
    echo "$binary requires a shared libstdc++ or libgcc" >&2
    exit 1
  fi
done
diff <(objdump -T "$1" | awk '/^[0-9a-f]+ / && !/\*UND\*/ && $2 != "l" { print $NF }' | sort) \
  <(grep -E '^[a-z]' "$header" | grep -oP 'progsig_\w+(?=\()' | sort)
