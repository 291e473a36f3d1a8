# shellcheck shell=bash
directory=$(get_cohort_directory)
time_progsig "stability: bootstrap lasso, 100 rounds of 10 folds" "$(get_shape "$directory/train.expr.tsv")" "$(build_target progsig)" stability \
  --expression "$directory/train.expr.tsv" --clinical "$directory/train.clin.tsv" --p 1 --rounds 100 --threads 1 --quiet
time_peer glmnet lasso_rounds.R "$directory"
