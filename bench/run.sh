#!/usr/bin/env bash
# Times progsig beside its peers and prints a Markdown table. See docs/performance.md.
#   bench/run.sh [--no-peers] [CASE...]     a case is a file in bench/cases; none means all
set -euo pipefail
shopt -s inherit_errexit
export LC_ALL=C OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 RF_CORES=1 MC_CORES=1
BENCH=$(cd "$(dirname "$0")" && pwd)
export BENCH
build=${BENCH_BUILD:-$BENCH/../build/release}
temporary_directory=$(mktemp -d)
trap 'rm -rf "$temporary_directory"' EXIT

# The functions that a case may call.

# build_target NAME: builds progsig or bench_NAME and prints its path.
build_target() {
  cmake --build "$build" --target "$1" >&2
  if [ "$1" = progsig ]; then echo "$build/progsig"; else echo "$build/bench/$1"; fi
}

# get_temporary_path NAME: a path that lasts for this run.
get_temporary_path() { echo "$temporary_directory/$1"; }

# get_cohort_directory: the directory of study.toml and of train, val1, val2, ... (.expr.tsv and .clin.tsv).
get_cohort_directory() {
  local directory=${PROGSIG_DATA:-}/bench
  if [ ! -f "$directory/study.toml" ]; then
    echo "bench/run.sh: set PROGSIG_DATA to a directory with bench/study.toml (see docs/performance.md)" >&2
    return 2
  fi
  echo "$directory"
}

# get_shape FILE: "samples x genes" of a plain table with genes in rows.
get_shape() { awk -F'\t' 'END { print NF - 1 " x " NR - 1 }' "$1"; }

# time_learners TASK LEARNER...: time_progsig for survival learners, tuned and fitted on the cohorts.
time_learners() {
  local timer directory
  timer=$(build_target bench_learners)
  directory=$(get_cohort_directory)
  time_progsig "$1" "$(get_shape "$directory/train.expr.tsv")" "$timer" "$directory" "${@:2}"
}

# time_progsig TASK SHAPE COMMAND...: times progsig. Each following time_peer is compared with it.
time_progsig() {
  task=$1 shape=$2
  measure_command "${@:3}"
  progsig_seconds=$seconds progsig_megabytes=$megabytes progsig_answer=$answer
  if [ "$with_peers" = no ]; then print_row; fi
}

# time_peer PACKAGE SCRIPT ARGUMENT...: times bench/peers/SCRIPT with the first Rscript in BENCH_RSCRIPT that has PACKAGE.
time_peer() {
  [ "$with_peers" = yes ] || return 0
  local rscripts rscript version
  IFS=: read -ra rscripts <<<"${BENCH_RSCRIPT:-Rscript}"
  for rscript in "${rscripts[@]}"; do
    version=$("$rscript" -e "cat(packageDescription('$1')[['Version']])" 2>/dev/null) || continue
    measure_command "$rscript" "$BENCH/peers/$2" "${@:3}"
    print_row "$1 $version" "$seconds" "$(awk "BEGIN { printf \"%.1f\", $seconds / $progsig_seconds }")" " / $megabytes" \
      "${answer:+ / $answer}"
    return
  done
  print_row "$1 (not installed)"
}

# A command's own lines "seconds<TAB>X" and "answer<TAB>TEXT" are read; without the first, the whole process counts.
measure_command() {
  command time -f '%U %S %M' -o "$temporary_directory/time" "$@" >"$temporary_directory/output"
  seconds=$(awk -F'\t' '$1 == "seconds" { print $2 }' "$temporary_directory/output")
  seconds=${seconds:-$(awk '{ print $1 + $2 }' "$temporary_directory/time")}
  seconds=$(awk "BEGIN { printf \"%.3g\", ($seconds > 0.0001 ? $seconds : 0.0001) }")
  megabytes=$(awk '{ printf "%.0f", $3 / 1024 }' "$temporary_directory/time")
  answer=$(awk -F'\t' '$1 == "answer" { print $2 }' "$temporary_directory/output")
}

# print_row [PEER SECONDS RATIO MEGABYTES ANSWER]: without arguments, the row of a task that has no peer.
print_row() { echo "| $task | $shape | $progsig_seconds | ${1:-} | ${2:-} | ${3:-} | $progsig_megabytes${4:-} | $progsig_answer${5:-} |"; }

with_peers=yes
if [ "${1:-}" = --no-peers ]; then
  with_peers=no
  shift
fi
mapfile -t case_names < <(basename -s .sh "$BENCH"/cases/*.sh)
[ $# -gt 0 ] || set -- "${case_names[@]}"
for name; do
  if [ ! -f "$BENCH/cases/$name.sh" ]; then
    echo "usage: bench/run.sh [--no-peers] [CASE...]; the cases are: ${case_names[*]}" >&2
    exit 2
  fi
done

echo "| Task | Shape | CPU s | Peer | Peer's CPU s | Ratio | Peak MB, ours / peer's | Answer, ours / peer's |"
echo "|---|---|---|---|---|---|---|---|"
for name; do
  # shellcheck source=/dev/null
  source "$BENCH/cases/$name.sh" | uniq
done
