# shellcheck shell=bash
matrix=$(get_temporary_path matrix.tsv)
awk 'BEGIN {
  srand(1)
  printf "gene"
  for (j = 1; j <= 600; j++) printf "\tS%d", j
  for (i = 1; i <= 20000; i++) {
    printf "\nG%d", i
    for (j = 1; j <= 600; j++) printf "\t%.6f", 2 + 5 * (rand() + rand())
  }
  print ""
}' >"$matrix"
time_progsig "Reading a TSV matrix of 110 MB" "600 x 20000" "$(build_target bench_read)" "$matrix"
time_peer data.table fread.R "$matrix"
