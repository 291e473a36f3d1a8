source(file.path(Sys.getenv("BENCH"), "peers", "common.R"))
get_path <- function(name) file.path(arguments[2], name)
read_matrix <- function(name) as.matrix(data.table::fread(get_path(name)), rownames = 1)
read_sets <- function(name) {
  lines <- strsplit(readLines(get_path(name)), "\t")
  setNames(lapply(lines, `[`, -(1:2)), sapply(lines, `[`, 1))
}

# The whole screen takes hours, so 20 regulators are timed and the time is scaled to all of them.
time_regulators <- function() {
  purity <- qr(cbind(1, read_matrix("purity.tsv")))
  genes <- scale(qr.resid(purity, t(read_matrix("genes.tsv"))))
  candidates <- scale(qr.resid(purity, t(read_matrix("regulators.tsv"))))
  pathways <- read_sets("pathways.gmt")
  degrees <- nrow(genes) - 3
  seconds <- system.time(for (j in 1:20) {
    r <- crossprod(genes, candidates[, j])[, 1] / (nrow(genes) - 1)
    log_p <- log(2) + pt(-abs(r) * sqrt(degrees / (1 - r^2)), degrees, log.p = TRUE)
    fgsea::fgseaSimple(pathways, -sign(r) * log_p / log(10), nperm = 1000, nproc = 1)
  })
  cat("seconds\t", sum(seconds[-3], na.rm = TRUE) / 20 * ncol(candidates), "\n", sep = "")
}

time_clusters <- function() {
  scores <- t(read_matrix("scores.tsv"))
  measure_cpu_time(suppressMessages(ConsensusClusterPlus::ConsensusClusterPlus(
    scores,
    maxK = 9, reps = 1000, clusterAlg = "km", distance = "euclidean", plot = "pdf", title = tempfile(), seed = 1
  )))
}

time_modules <- function() {
  suppressMessages(library(WGCNA))
  x <- t(read_matrix("network.tsv"))
  measure_cpu_time({
    power <- pickSoftThreshold(x, powerVector = 1:20)$powerEstimate
    distances <- 1 - TOMsimilarity(adjacency(x, power = if (is.na(power)) 6 else power), verbose = 0)
    tree <- fastcluster::hclust(as.dist(distances), "average")
    cutreeDynamic(tree, distM = distances, deepSplit = 2, pamRespectsDendro = FALSE, minClusterSize = 30, verbose = 0)
  })
}

invisible(get(paste0("time_", arguments[1]))())
