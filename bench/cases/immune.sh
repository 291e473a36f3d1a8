# shellcheck shell=bash
# Needs the resources in PROGSIG_HOME. A peer is stopped after 90 seconds.
timer=$(build_target bench_immune)
while IFS='|' read -r -u 3 method package title; do
  time_progsig "$title" "584 x 20527" "$timer" "$method" 584
  if [ -n "$package" ]; then time_peer "$package" immune.R "$method" 584; else print_row; fi
done 3<<'TASKS'
ssgsea|GSVA|ssGSEA, 28 cell types
estimate|estimate|ESTIMATE
mcpcounter|MCPcounter|MCP-counter
quantiseq|quantiseqr|quanTIseq
epic|EPIC|EPIC, stand-in profiles
timer||TIMER, 140 made-up purified cells
xcell|xCell|xCell
nusvr|e1071|nu-SVR with ABIS, no permutations
ips||Immunophenoscore
tide||TIDE
ssp|CMSclassifier|CMS, single-sample predictor
rf|CMSclassifier|CMS, forest
ntp|CMScaller|CMS, nearest template
submap||SubMap against 27 tumours, 50 permutations
drug|oncoPredict|Drug sensitivity, 805 cell lines, one drug
drugs||The same for 198 drugs
hubs||GO similarity of 50 genes
stage||The describing stage, everything on
TASKS
