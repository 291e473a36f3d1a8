source(file.path(Sys.getenv("BENCH"), "peers", "common.R"))
method <- arguments[1]
resources <- file.path(Sys.getenv("PROGSIG_DATA"), "resources")
find_mirror_file <- function(name) {
  list.files(file.path(resources, "mirror"), name, recursive = TRUE, full.names = TRUE)[1]
}
read_matrix <- function(path) as.matrix(read.delim(path, row.names = 1, check.names = FALSE))
source_samples <- read_matrix(file.path(resources, "expected", "input", "ov12_log2tpm.tsv"))
mix_samples <- function(i) {
  fraction <- 0.5 + 0.4 * sin(i)
  level <- fraction * source_samples[, i %% 12 + 1] + (1 - fraction) * source_samples[, i %/% 12 %% 12 + 1]
  level * (1 + 0.1 * sin(seq_along(level) * i * 0.37 + i))
}
make_mixtures <- function(numbers) vapply(setNames(numbers, paste0("S", numbers)), mix_samples, source_samples[, 1])
logs <- make_mixtures(seq_len(as.integer(arguments[2])))
package <- c(
  ssgsea = "GSVA", estimate = "estimate", mcpcounter = "MCPcounter", quantiseq = "quantiseqr", xcell = "xCell",
  nusvr = "e1071", ssp = "CMSclassifier", rf = "CMSclassifier", ntp = "CMScaller", epic = "EPIC", drug = "oncoPredict"
)[method]
suppressMessages(library(package, character.only = TRUE))

if (method %in% c("ssp", "rf", "ntp")) {
  genes <- get(load(find_mirror_file("^grch38.rda$")))
  ids <- genes$entrez[match(rownames(logs), genes$symbol)]
  logs <- logs[!is.na(ids) & !duplicated(ids), ]
  rownames(logs) <- ids[!is.na(ids) & !duplicated(ids)]
}
cells <- read.delim(find_mirror_file("^Charoentong"))
cells <- cells[cells[[1]] != "", ]
sets <- split(cells[[1]], factor(cells[[2]], unique(cells[[2]])))
markers <- read.delim(find_mirror_file("^genes.txt$"), check.names = FALSE, colClasses = "character")
signature <- read_matrix(find_mirror_file("^sigmatrixRNAseq"))
signature <- signature[rownames(signature) %in% rownames(logs), ]
signature <- (signature - mean(signature)) / sd(signature)
deconvolve <- function(values) {
  mixture <- scale(2^values - 1)
  fractions <- sapply(c(0.25, 0.5, 0.75), function(nu) {
    fit <- svm(signature, mixture, type = "nu-regression", kernel = "linear", nu = nu, scale = FALSE)
    prop.table(pmax(t(fit$coefs) %*% fit$SV, 0))
  })
  fractions[, which.min(colSums((signature %*% fractions - c(mixture))^2))]
}
profiles <- read_matrix(file.path(resources, "expected", "epic", "standin_reference.tsv.gz"))
reference <- list(
  refProfiles = profiles[, 1:4], refProfiles.var = `colnames<-`(profiles[, 5:8], colnames(profiles)[1:4]),
  sigGenes = rownames(profiles)[profiles[, "signature"] == 1]
)
if (method == "drug") {
  responses <- t(read_matrix(file.path(resources, "..", "omics", "gdsc2-slice", "ln_ic50.tsv.gz")))[, 1, drop = FALSE]
  lines <- `colnames<-`(make_mixtures(1000 + seq_along(responses)), rownames(responses))
}
files <- tempfile(c("all", "common", "scores"))
if (method == "estimate") { # its interface is files; only the scoring is timed
  write.table(logs, files[1], sep = "\t", quote = FALSE)
  invisible(capture.output(filterCommonGenes(files[1], files[2])))
}

work <- quote(switch(method,
  ssgsea = gsva(logs, sets, method = "ssgsea", verbose = FALSE)[1],
  estimate = {
    estimateScore(files[2], files[3], "illumina")
    read.delim(files[3], skip = 2)[1, 3]
  },
  mcpcounter = MCPcounter.estimate(logs, "HUGO_symbols", probesets = NULL, genes = markers)[1],
  quantiseq = run_quantiseq(2^logs - 1, is_tumordata = TRUE)[1, 2],
  xcell = xCellAnalysis(logs, parallel.sz = 1)["aDC", 1],
  nusvr = apply(logs[rownames(signature), ], 2, deconvolve)[1],
  ssp = classifyCMS.SSP(as.data.frame(logs))[1, 1],
  rf = classifyCMS.RF(as.data.frame(logs))[1, 1],
  epic = EPIC(2^logs - 1, reference)$mRNAProportions[1, 1],
  drug = calcPhenotype(lines, responses, logs, "eb", FALSE,
    minNumSamples = 10, printOutput = FALSE, removeLowVaringGenesFrom = "homogenizeData"
  )[1],
  ntp = ntp(t(scale(t(logs[apply(logs, 1, sd) > 0, ]))), templates.CMS, nPerm = 1000, verbose = FALSE)[1, 2]
))

# A peer that is stopped gives a lower bound on its time.
limit <- 90
started <- sum(proc.time()[1:2])
setTimeLimit(cpu = limit)
first <- tryCatch(sprintf("first value %.4g", measure_cpu_time(suppressMessages(eval(work)))), error = function(error) {
  if (sum(proc.time()[1:2]) - started < limit) stop(error)
  cat("seconds\t", limit, "\n", sep = "")
  "stopped unfinished"
})
cat("answer\t", first, "\n", sep = "")
