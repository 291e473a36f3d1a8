# r_package.R JOB DIRECTORY: the R package's time for one call, with its data in memory and the program's files written.
job <- commandArgs(TRUE)[1]
folder <- commandArgs(TRUE)[2]
read_table <- function(name, ...) read.delim(file.path(folder, name), check.names = FALSE, ...)
read_matrix <- function(name) as.matrix(read_table(name, row.names = 1))

if (job %in% c("train", "run")) {
  cohorts <- sapply(c("train", paste0("val", 1:6)), simplify = FALSE, function(name) {
    clinical <- read_table(paste0(name, ".clin.tsv"))
    progsig::ps_cohort(read_matrix(paste0(name, ".expr.tsv")), clinical, time = "os_years", event = "os_event")
  })
  model <- list(grid = "irls-101", choose = "best-validation")
  fit <- if (job == "train") progsig::ps_train else progsig::ps_run
  call <- function() fit(cohorts, screen = list(p = 1), model = model, output = tempfile(), threads = 1, quiet = TRUE)
} else if (job == "immune") {
  genes <- read_matrix("Sim1.expression.tsv")
  sets <- file.path(folder, "cell_types.gmt")
  call <- function() progsig::ps_immune(genes, method = "ssgsea", sets = sets, threads = 1, quiet = TRUE)
} else {
  cells <- read_table("cells.tsv")
  call <- function() progsig::ps_report(progsig::ps_cluster(cells, threads = 1, quiet = TRUE), tempfile(), threads = 1)
}
seconds <- replicate(3, sum(system.time(suppressWarnings(call()))[1:2]))
cat("seconds\t", median(seconds), "\n", sep = "")
