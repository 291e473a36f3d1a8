# shellcheck shell=bash
time_learners "Survival forest, 1,000 trees, with importance" rsf
time_peer randomForestSRC rsf.R "$(get_cohort_directory)"
