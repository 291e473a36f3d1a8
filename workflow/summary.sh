#!/usr/bin/env bash
# summary.sh DIRECTORY...   A row for each directory of results: the saved model, its expected C-index and the verdict.
set -euo pipefail

# read_cell TABLE KEY COLUMN   The cell of the row whose first field starts with KEY, or NA.
read_cell() {
  [[ -f $1 ]] || { echo NA && return; }
  awk -F '\t' -v key="$2" -v column="$3" 'index($1, key) == 1 { value = $column } END { print value == "" ? "NA" : value }' "$1"
}

printf 'study\tmodel\tc_index\tlower\tupper\tholds\tbeats_chance\tbeats_random_genes\tadds_to_stage\tbasis\n'
for directory in "$@"; do
  tables=$directory/tables
  {
    basename "$directory"
    read_cell "$tables/facts.tsv" model 2
    for column in 2 3 4; do read_cell "$tables/performance.tsv" expected "$column"; done
    for question in 'Does it hold' 'Does it beat chance' 'Does it beat random' 'Does it add'; do
      read_cell "$tables/verdict.tsv" "$question" 2
    done
    read_cell "$tables/performance.tsv" expected 5
  } | paste -s
done
