# shellcheck shell=bash
timer=$(build_target bench_preparation)
while IFS='|' read -r -u 3 method package title; do
  time_progsig "$title" "$([ "$method" = ranks ] && echo "6 x 20000" || echo "200 x 20000")" "$timer" "$method"
  time_peer "$package" preparation.R "$method"
done 3<<'TASKS'
tmm|edgeR|TMM factors
quantile|limma|Quantile normalisation
combat|sva|ComBat, 4 batches
trend|limma|Moderated t with trend
paired|limma|Moderated t with trend, 100 pairs
voom|edgeR|Filter, TMM, voom and moderated t
ranks|RobustRankAggreg|Robust rank aggregation, both directions
TASKS
