#!/usr/bin/env bash
# tests/workflow.sh PROGRAM   The Snakemake workflow, killed midway and restarted, gives the results of plain runs.
set -euo pipefail
progsig=$(realpath "$1")
snakefile=$(realpath "$(dirname "$0")/../workflow/Snakefile")
directory=$(mktemp -d)
trap 'rm -rf "$directory"' EXIT
cd "$directory"
export PROGSIG_HOME=$directory/home

"$progsig" simulate -q --patients 150 --genes 30 --effects 4 --effect-size 0.6 -o 'one cohort'
"$progsig" simulate -q --patients 100,60,60 --genes 30 --effects 0 -o noise
printf '[model]\ngrid = ["lasso", "rsf"]\n' >>'one cohort/study.toml'
printf 'name\tstudy\tshards\nsignal\tone cohort/study.toml\t3\n\nnoise\tnoise/study.toml\t\n' >studies.tsv
workflow=(snakemake -s "$snakefile" --cores 1 --rerun-incomplete --nolock --config progsig="$progsig")

setsid "${workflow[@]}" >first.log 2>&1 &
until [[ -f results/shards/signal/round1/1-of-3 ]]; do
  kill -0 $! || { cat first.log && exit 1; }
  sleep 0.05
done
kill -KILL -- "-$!"
wait $! 2>/dev/null || true
[[ ! -f results/summary.tsv ]]
"${workflow[@]}" >second.log 2>&1 || { cat second.log && exit 1; }

"$progsig" run -q 'one cohort/study.toml' -o signal 2>/dev/null
diff -r signal results/studies/signal
cut -f 1,2,6 results/summary.tsv >summary
grep -qx $'signal\tlasso\tyes' summary
grep -qxE $'noise\tpooled\t(no|unclear)' summary
echo "The workflow resumed and gave the results of a plain run."
