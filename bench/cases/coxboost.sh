# shellcheck shell=bash
time_learners "CoxBoost, penalty search and 10 folds" coxboost
time_peer CoxBoost coxboost.R "$(get_cohort_directory)"
