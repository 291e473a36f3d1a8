simulated <- ps_simulate(
  patients = c(120, 70), genes = 200, mirnas = 12, immune_pathways = 2, cell_types = 4, regulators = 3, effects = 3,
  effect_size = 0.7
)
train_cohort <- simulated$cohorts[[1]]
validation_cohort <- simulated$cohorts[[2]]
lasso_model <- list(grid = "lasso")

train_quietly <- function(...) suppressWarnings(ps_train(..., quiet = TRUE), classes = "progsig_warning")

make_mime_frame <- function(cohort) {
  clinical <- cohort$clinical
  data.frame(ID = clinical$sample, OS.time = clinical$os_days, OS = clinical$os_event, t(cohort$expression))
}

# Writes 17 significant digits, so that the program reads exactly R's values.
write_exact_table <- function(x, directory, name) {
  if (is.matrix(x)) x <- data.frame(gene = rownames(x), x, check.names = FALSE)
  x[] <- lapply(x, function(column) if (is.numeric(column)) sprintf("%.17g", column) else column)
  utils::write.table(x, file.path(directory, name), sep = "\t", quote = FALSE, row.names = FALSE)
  file.path(directory, name)
}

write_gene_sets <- function(sets, directory) {
  path <- file.path(directory, "sets.gmt")
  writeLines(paste(names(sets), "NA", vapply(sets, paste, "", collapse = "\t"), sep = "\t"), path)
  path
}

create_directory <- function() {
  directory <- tempfile()
  dir.create(directory)
  directory
}

run_program <- function(...) {
  program <- Sys.getenv("PROGSIG_PROGRAM")
  testthat::skip_if(program == "", "PROGSIG_PROGRAM does not name the program")
  output <- system2(program, c(shQuote(c(...)), "--quiet"), stdout = TRUE, stderr = FALSE)
  testthat::expect_null(attr(output, "status"))
  output
}

expect_same_files <- function(actual, expected, files = file.path("tables", dir(file.path(expected, "tables")))) {
  testthat::expect_gt(length(files), 0)
  for (file in files) {
    testthat::expect_identical(readLines(file.path(actual, file)), readLines(file.path(expected, file)), label = file)
  }
}

write_report_directory <- function(results) dirname(ps_report(results, tempfile()))
