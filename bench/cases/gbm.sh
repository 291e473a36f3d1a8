# shellcheck shell=bash
time_learners "Gradient boosting, up to 10,000 trees, 10 folds" gbm
time_peer gbm gbm.R "$(get_cohort_directory)"
