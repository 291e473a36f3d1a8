# shellcheck shell=bash
# progsig's times are whole commands: files read, tables and figures written. The peers' are the computation alone.
data=$(get_temporary_path discovery)
mkdir -p "$data"
"$(build_target bench_discovery_data)" "$data"
progsig=("$(build_target progsig)" --threads 1 --quiet)

time_progsig "Regulator screen, 17 pathways" "15299 x 19526 x 584" "${progsig[@]}" regulators \
  --regulators "$data/regulators.tsv" --genes "$data/genes.tsv" --sets "$data/pathways.gmt" --purity "$data/purity.tsv"
time_peer fgsea discovery.R regulators "$data"
time_progsig "Consensus k-means, k = 2 to 9, 1,000 resamples" "584 x 28" \
  "${progsig[@]}" cluster "$data/scores.tsv" -o "$(get_temporary_path clusters)"
time_peer ConsensusClusterPlus discovery.R clusters "$data"
time_progsig "WGCNA: 20 powers, overlap, tree cut" "584 x 5000" "${progsig[@]}" modules "$data/network.tsv" -o "$(get_temporary_path modules)"
time_peer WGCNA discovery.R modules "$data"
