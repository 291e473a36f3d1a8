# shellcheck shell=bash
timer=$(build_target bench_validation)
while IFS='|' read -r -u 3 method package shape title; do
  time_progsig "$title" "$shape" "$timer" "$method" "$(get_temporary_path signatures.tsv)"
  time_peer "$package" validation.R "$method"
done 3<<'TASKS'
concordance|survival|20000|Harrell's C with its standard error
auc|riskRegression|20000|Time-dependent AUC with standard errors, 3 horizons
brier|riskRegression|20000|Brier score with standard errors, 3 horizons
cut-off|maxstat|20000|Maximally selected log-rank cut-off
published|survival|8 x 300|109 signatures in 8 cohorts: Cox and paired C
TASKS
