# shellcheck shell=bash
# The 101 models on simulated studies of other shapes, with every gene passed on by the screen.
while IFS='|' read -r -u 3 title patients genes; do
  directory=$(get_temporary_path "scaling-$genes-$patients")
  "$(build_target progsig)" simulate -o "$directory" --quiet --patients "$patients" --genes "$genes" --effects 10 \
    --effect-size 0.15 --correlation 0.3 --censored 0.78
  printf '[screen]\np = 1\nmax = %s\n[model]\nchoose = "best-validation"\n' "$genes" >>"$directory/study.toml"
  time_progsig "train: all 101, $title" "${patients%%,*} x $genes" \
    "$(build_target progsig)" train "$directory/study.toml" -o "$directory/out" --threads 1 --quiet
  print_row
done 3<<'SHAPES'
small|60,60|20
simulated at the paper's size|584,177,55,65,122,573,124|43
ten times the patients|5840,1770,550,650,1220,5730,1240|43
ten times the genes|584,177,55,65,122,573,124|430
SHAPES
