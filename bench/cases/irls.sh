# shellcheck shell=bash
# The whole recipe at the paper's size: 584 training patients and six validation cohorts, on two threads.
directory=$(get_temporary_path irls)
"$(build_target progsig)" simulate -o "$directory" --quiet --patients 584,177,55,65,122,573,124 --genes 19526 --lncrnas 15299 \
  --immune-pathways 17 --cell-types 28 --regulators 235 --effects 43 --effect-size 0.3 --blocks 11 --block-size 1000 \
  --correlation 0.3 --censored 0.75
# Further genes bring the pathways to the size of ImmLnc's.
awk '{ for (j = 1; j <= 105; j++) $0 = $0 "\tGENE" 15000 + 105 * NR + j; print }' "$directory/pathways.gmt" >"$directory/immune.gmt"
cat - "$directory/study.toml" >"$directory/irls.toml" <<'STUDY'
recipe = "irls"
model.choose = "best-validation"
discover = [
  { name = "infiltration", sets = "cell_types.gmt" },
  { name = "hubs", annotation = "genes.tsv" },
  { name = "immlnc", annotation = "genes.tsv", sets = "immune.gmt", purity_trait = "purity" },
]
STUDY
time_progsig "run: the irls recipe, from files to the report" "1700 x 34825" \
  "$(build_target progsig)" run "$directory/irls.toml" -o "$(get_temporary_path irls-report)" --threads 2 --quiet
print_row
