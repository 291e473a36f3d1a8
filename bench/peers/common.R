# Shared by the peers' scripts. Only measure_cpu_time() is timed: not R's start, its libraries or the files.
library(survival)
set.seed(1)
arguments <- commandArgs(trailingOnly = TRUE)

# Repeats `work` for at least a second, since R's clock has a resolution of one millisecond.
measure_cpu_time <- function(work) {
  work <- substitute(work)
  caller <- parent.frame()
  get_cpu_seconds <- function() sum(proc.time()[-3], na.rm = TRUE)
  start <- get_cpu_seconds()
  run_count <- 0
  while (run_count == 0 || get_cpu_seconds() - start < 1) {
    result <- eval(work, caller)
    run_count <- run_count + 1
  }
  cat("seconds\t", (get_cpu_seconds() - start) / run_count, "\n", sep = "")
  invisible(result)
}

# x: patients x genes, z-scored. y: the outcome. frame: both, for formulas.
read_cohort <- function(name) {
  stem <- file.path(arguments[1], name)
  clinical <- read.delim(paste0(stem, ".clin.tsv"), row.names = "sample")
  expression <- read.delim(paste0(stem, ".expr.tsv"), row.names = 1, check.names = FALSE)
  x <- scale(t(expression)[rownames(clinical), ])
  list(
    x = x, y = survival::Surv(clinical$os_years, clinical$os_event),
    frame = data.frame(time = clinical$os_years, event = clinical$os_event, x)
  )
}

read_validation_cohorts <- function() {
  lapply(sub("\\.expr\\.tsv$", "", list.files(arguments[1], "^val[0-9]+\\.expr\\.tsv$")), read_cohort)
}

# Prints the mean C-index in the validation cohorts; risk(cohort) gives a column of scores for each model.
print_mean_c_index <- function(risk) {
  c_indices <- sapply(read_validation_cohorts(), function(cohort) {
    apply(as.matrix(risk(cohort)), 2, function(score) survival::concordancefit(cohort$y, -score)$concordance)
  })
  cat(sprintf("answer\tC %.3f\n", mean(c_indices)))
}
