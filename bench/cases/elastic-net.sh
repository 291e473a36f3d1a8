# shellcheck shell=bash
time_learners "Elastic net at 11 mixes, 10 folds" ridge enet-0.{1..9} lasso
time_peer glmnet elastic_net.R "$(get_cohort_directory)"
