#!/usr/bin/env bash
# Times each command on simulated studies of six shapes and prints a Markdown table. See docs/performance.md.
#   bench/shapes.sh [PATTERN]     only the tasks whose title matches. BENCH_KEEP names a directory that keeps the studies
set -euo pipefail
export LC_ALL=C
progsig=$(realpath "${BENCH_BUILD:-$(dirname "$0")/../build/release}/progsig")
temporary_directory=$(mktemp -d)
trap 'rm -rf "$temporary_directory"' EXIT
studies=${BENCH_KEEP:-$temporary_directory}

# simulate_shape SHAPE PATIENTS GENES: a study with a fifth as many lncRNAs as genes.
simulate_shape() {
  [ ! -d "$studies/$1" ] || return 0
  local small=$(($3 < 200))
  "$progsig" simulate -o "$studies/$1" --quiet --seed 8 --patients "$2" --genes "$3" --lncrnas $(($3 / 5)) --references \
    --immune-pathways $((small ? 1 : 5)) --cell-types $((small ? 2 : 10)) --effects 8 --effect-size 0.3 --censored 0.7
  cd "$studies/$1"
  if [ "$1" = ties ]; then # follow-up in whole years
    for file in *.clinical.tsv; do
      awk -v OFS='\t' 'NR > 1 { $4 = 365 * (int($4 / 365) + 1) } 1' "$file" >tied && mv tied "$file"
    done
  fi
  printf '[model]\nchoose = "best-validation"\n' | cat study.toml - >grid.toml
  printf '[model]\ngrid = ["lasso"]\n' | cat study.toml - >quick.toml
  "$progsig" train quick.toml -o model --quiet 2>/dev/null
  "$progsig" immune Sim1.expression.tsv --method ssgsea --sets cell_types.gmt -o cells.tsv --quiet
}

simulate_shape small 60,60,60 60
simulate_shape paper 584,300,200 2000
simulate_shape patients 5840,3000,2000 2000
simulate_shape genes 584,300,200 20000
simulate_shape ties 584,300,200 2000
simulate_shape wide 60,60,60 20000

echo "| Command | Small | Paper's size | 10 x patients | 10 x genes | Tied times | Genes > events |"
echo "|---|---|---|---|---|---|---|"
cohort="--expression Sim1.expression.tsv --clinical Sim1.clinical.tsv"
outcome="--time os_days --event os_event"
while IFS='|' read -r -u 3 title arguments; do
  [[ $title =~ ${1:-.} ]] || continue
  read -ra tokens <<<"$arguments"
  printf '| %s |' "$title"
  for shape in small paper patients genes ties wide; do
    cd "$studies/$shape"
    rm -rf out
    if command time -f '%U %S %M' -o "$temporary_directory/time" "$progsig" "${tokens[@]}" --threads 1 --quiet &>"$temporary_directory/log"; then
      awk '{ printf " %.2f s, %.0f MB |", $1 + $2, $3 / 1024 }' "$temporary_directory/time"
    else
      printf ' refused |'
      tail -n 1 "$temporary_directory/log" >&2
    fi
  done
  echo
done 3<<TASKS
check|check study.toml
train|train study.toml -o out
train, best-validation|train grid.toml -o out
run|run study.toml -o out
predict|predict model/model.json Sim2.expression.tsv
evaluate|evaluate --model model/model.json $cohort $outcome --report out
describe|describe --model model/model.json $cohort --methods ssgsea --sets cell_types.gmt --gsea none --pathways pathways.gmt -o out
classify|classify $cohort --outcome response -o out
screen|screen $cohort $outcome
stability, 50 rounds|stability $cohort $outcome --rounds 50
diffexp|diffexp Sim1.expression.tsv --samples Sim1.clinical.tsv --by response --cases yes
gsea|gsea Sim1.expression.tsv --clinical Sim1.clinical.tsv --by response --cases yes --sets pathways.gmt
regulators|regulators --regulators Sim1.expression.tsv --genes Sim1.expression.tsv --biotype lncrna --annotation genes.tsv --sets pathways.gmt --purity none
coexpression|coexpression --features Sim1.expression.tsv --genes Sim1.expression.tsv --biotype lncrna --annotation genes.tsv --sets pathways.gmt
cluster|cluster cells.tsv -o out
modules|modules Sim1.expression.tsv --biotype lncrna --annotation genes.tsv -o out
convert|convert Sim1.expression.tsv
prepare|prepare Sim1.expression.tsv --normalise quantile
immune, ssGSEA|immune Sim1.expression.tsv --method ssgsea --sets cell_types.gmt
immune, nu-SVR|immune Sim1.expression.tsv --method nusvr --signature signature_matrix.tsv
drugs|drugs Sim1.expression.tsv --cell-lines cell_lines.tsv --drug-responses drug_responses.tsv
submap|submap Sim1.expression.tsv --classes Sim1.clinical.tsv --by response --reference treated.tsv --reference-classes treated_classes.tsv
TASKS
