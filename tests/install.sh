#!/usr/bin/env bash
# tests/install.sh BUILD   Installs, moves the tree, and uses its program and its libraries from there.
set -euo pipefail
examples=$(cd "$(dirname "$0")/../examples" && pwd)
build=$(cd "$1" && pwd)
temporary_directory=$(mktemp -d)
trap 'rm -rf "$temporary_directory"' EXIT
cd "$temporary_directory"

cmake --install "$build" --prefix first >/dev/null
mv first 'moved tree'
for file in man/man1/progsig.1 bash-completion/completions/progsig zsh/site-functions/_progsig \
  fish/vendor_completions.d/progsig.fish; do
  grep -q regulators "moved tree/share/$file"
done
# The installed headers include only each other and the standard library, whose C++ headers have no extension.
headers='moved tree/include/progsig'
grep -rh --include='*.hpp' '^#include' "$headers" | sort -u | while read -r _ name _; do
  [[ $name =~ ^\<[a-z_]+\>$ || -f $headers/${name//\"/} ]] || { echo "$name is not a public header" >&2 && exit 1; }
done
ls 'moved tree'/lib*/libprogsig_cli.a
cmake -S "$examples" -B example -G Ninja -DCMAKE_PREFIX_PATH="$temporary_directory/moved tree" --log-level=WARNING
cmake --build example

progsig() { 'moved tree/bin/progsig' "$@" --quiet; }
progsig simulate --patients 120,60 --genes 40 -o data
printf '\n[model]\ngrid = "lasso"\n' >>data/study.toml
matrices=(data/*.expression.tsv)
progsig train data/study.toml -o results
progsig predict results/model.json "${matrices[0]}" -o expected.tsv
example/train_and_score data/study.toml "${matrices[0]}" | cmp - expected.tsv
example/score results/model.json "${matrices[0]}" | cmp - <(tail -n +2 expected.tsv)
