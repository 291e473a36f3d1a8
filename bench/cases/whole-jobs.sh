# shellcheck shell=bash
time_progsig "run: the same study, with validation, nulls and figures" "584 x 43" \
  "$(build_target progsig)" run "$(get_cohort_directory)/study.toml" -o "$(get_temporary_path run)" --threads 1 --quiet
print_row
time_progsig "demo" "750 x 1200" "$(build_target progsig)" demo -o "$(get_temporary_path demo)" --threads 1 --quiet
print_row
