# shellcheck shell=bash
time_progsig "train: all 101 models, from files to the saved model" "584 x 43" \
  "$(build_target progsig)" train "$(get_cohort_directory)/study.toml" -o "$(get_temporary_path train)" --threads 1 --quiet
print_row
time_learners "The 101 fits alone" irls-101
print_row
BENCH_AVX2=1 time_learners "The 101 fits alone, kernels held to AVX2" irls-101
print_row
