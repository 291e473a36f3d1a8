#!/usr/bin/env bash
# Runs every linter. With layer names (scripts/lint.sh learn io), clang-tidy reads only those layers and their tests.
set -euo pipefail
cd "$(dirname "$0")/.."
export LC_ALL=C.UTF-8

# run_on_files COMMAND PATTERN...
run_on_files() {
  git ls-files -z --cached --others --exclude-standard -- "${@:2}" | xargs -0 -r bash -c "$1 \"\$@\"" --
}

run_on_files 'clang-format-22 --dry-run --Werror' '*.cpp' '*.hpp' '*.c' '*.h'
run_on_files shellcheck '*.sh' .ci/run r/configure r/cleanup
run_on_files "Rscript -e 'lints <- lapply(commandArgs(TRUE), lintr::lint); invisible(lapply(lints, print))' \
  -e 'quit(status = as.integer(sum(lengths(lints)) > 0))'" '*.R' '*.Rmd'
scripts/check-layers.sh

# Without --gcc-install-dir, clang reads the standard library of the distribution's GCC.
clang_tidy=(clang-tidy-22 --config-file=.clang-tidy --quiet --extra-arg=-w --extra-arg=-fno-caret-diagnostics
  --extra-arg=--gcc-install-dir="$(dirname "$("${CXX:-c++}" -print-libgcc-file-name)")")
layers=$(IFS='|' && echo "${*:-.*}")
cmake --preset lint >/dev/null
sed -nE "s/^ *\"file\": \"(.*[/_]($layers)[/.].*)\",?$/\1/p" build/lint/compile_commands.json |
  grep -v 'build/lint/[a-z_]*\.cpp$' | xargs -d '\n' -n 1 -P "$(nproc)" "${clang_tidy[@]}" -p build/lint

# The sources that CMake does not build.
(($# == 0)) || exit 0
git ls-files 'examples/*.cpp' 'fuzz/*.cpp' | xargs -P "$(nproc)" -I {} "${clang_tidy[@]}" {} -- -std=c++23 -Isrc -Itests
git ls-files 'examples/*.c' 'r/src/*.c' |
  xargs -P "$(nproc)" -I {} "${clang_tidy[@]}" {} -- -Isrc/api -isystem "$(Rscript -e 'cat(R.home("include"))')"
