# shellcheck shell=bash
time_learners "Stepwise Cox, backward" stepcox-backward
time_peer survival stepcox.R "$(get_cohort_directory)"
