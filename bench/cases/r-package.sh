# shellcheck shell=bash
# The "peer" is the R package, which must be installed, so a ratio of 1 means no overhead.
timer=$(build_target progsig)
directory=$(get_cohort_directory)
for job in train run; do
  time_progsig "$job, against the R package on data in memory" "584 x 43" \
    "$timer" "$job" "$directory/study.toml" -o "$(get_temporary_path "r-$job")" --threads 1 --quiet
  time_peer progsig r_package.R "$job" "$directory"
done

wide_directory=$(get_temporary_path r-wide)
"$timer" simulate --patients 584 --genes 20000 --cell-types 28 -o "$wide_directory" --quiet
time_progsig "immune with ssGSEA, against the R package" "584 x 20000" "$timer" immune "$wide_directory/Sim1.expression.tsv" \
  --method ssgsea --sets "$wide_directory/cell_types.gmt" -o "$wide_directory/cells.tsv" --threads 1 --quiet
time_peer progsig r_package.R immune "$wide_directory"
time_progsig "cluster, against the R package" "584 x 28" "$timer" cluster "$wide_directory/cells.tsv" -o "$wide_directory/clusters" --threads 1 --quiet
time_peer progsig r_package.R cluster "$wide_directory"
