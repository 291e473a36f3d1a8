# R and the program give the same bytes.

test_that("a study in memory gives the program's tables, figures and model", {
  directory <- create_directory()
  keys <- c("seed = 7", "[model]", "grid = ['lasso', 'coxboost', 'lasso+rsf']", "outer_folds = 3")
  cohorts <- list()
  for (name in names(simulated$cohorts)) {
    cohort <- simulated$cohorts[[name]]
    cohorts[[name]] <- ps_cohort(cohort$expression, cohort$clinical, time = "os_days", event = "os_event")
    keys <- c(
      keys, "[[cohort]]", "time = 'os_days'", "event = 'os_event'",
      sprintf("%s = '%s'", c("name", "role", "expression", "clinical"), c(
        name, cohort$role, write_exact_table(cohort$expression, directory, name),
        write_exact_table(cohort$clinical, directory, paste0(name, ".clinical"))
      ))
    )
  }
  writeLines(keys, file.path(directory, "study.toml"))
  expected <- tempfile()
  run_program("run", file.path(directory, "study.toml"), "-o", expected)

  actual <- tempfile()
  model <- list(grid = c("lasso", "coxboost", "lasso+rsf"), outer_folds = 3)
  fit <- suppressWarnings(ps_run(cohorts, model = model, seed = 7, output = actual, threads = 1, quiet = TRUE))
  expect_same_files(actual, expected)
  expect_same_files(actual, expected, "model.json")
  figure_files <- file.path("figures", dir(file.path(expected, "figures"), "svg$"))
  expect_same_files(write_report_directory(fit), expected, figure_files)
  expect_identical(ps_read_model(file.path(expected, "model.json"))$json, fit$model$json)
})

test_that("the program scores with a model that R saved", {
  directory <- create_directory()
  fit <- train_quietly(simulated$cohorts, model = lasso_model)
  printed <- run_program(
    "predict", ps_write_model(fit, file.path(directory, "model.json")),
    write_exact_table(validation_cohort$expression, directory, "x.tsv"), "--reference", "Sim1"
  )
  actual <- suppressWarnings(predict(fit, validation_cohort$expression, reference = "Sim1", quiet = TRUE))
  expected <- utils::read.delim(text = printed, colClasses = "character")
  expect_identical(sprintf("%.10g", actual$score), expected$score)
  expect_identical(sprintf("%.10g", actual$survival_3y), expected$survival_3y)
  expect_identical(actual$group, expected$group)
})

test_that("each command gives the program's tables", {
  directory <- create_directory()
  genes <- write_exact_table(train_cohort$expression, directory, "genes.tsv")
  clinical <- write_exact_table(train_cohort$clinical, directory, "clinical.tsv")
  expect_same_table <- function(results, table, ..., flag = "--report") {
    suppressWarnings(force(results), classes = "progsig_warning")
    expected <- tempfile()
    run_program(..., flag, expected)
    expect_gt(nrow(results$tables[[table]]), 0)
    expect_same_files(write_report_directory(results), expected, file.path("tables", paste0(table, ".tsv")))
  }
  cells <- ps_immune(train_cohort$expression, method = "ssgsea", sets = simulated$cell_types, quiet = TRUE)
  cell_types <- write_gene_sets(simulated$cell_types, directory)
  expect_same_table(cells, "immune", "immune", genes, "--method", "ssgsea", "--sets", cell_types)
  transposed <- ps_immune(
    t(train_cohort$expression),
    samples_in_rows = TRUE, method = "ssgsea", sets = simulated$cell_types, quiet = TRUE
  )
  expect_identical(transposed$tables$immune, cells$tables$immune)
  expect_same_table(
    ps_cluster(cells, max_k = 3, resamples = 30, seed = 4, quiet = TRUE), "clusters",
    "cluster", write_exact_table(as.data.frame(cells), directory, "cells.tsv"),
    "--max-k=3", "--resamples=30", "--seed=4",
    flag = "-o"
  )
  expect_same_table(
    ps_modules(train_cohort$expression, min_size = 8, power = 6, quiet = TRUE), "modules",
    "modules", genes, "--min-size=8", "--power=6",
    flag = "-o"
  )
  sets <- write_gene_sets(simulated$pathways, directory)
  expect_same_table(
    ps_gsea(
      train_cohort$expression,
      clinical = train_cohort$clinical, by = "response", cases = "yes", sets = sets, quiet = TRUE
    ),
    "gsea", "gsea", genes, "--clinical", clinical, "--by=response", "--cases=yes", "--sets", sets
  )
  expect_same_table(
    ps_regulators(
      train_cohort$mirna, train_cohort$expression,
      sets = simulated$pathways, purity = "none", quiet = TRUE
    ),
    "regulators", "regulators", "--regulators", write_exact_table(train_cohort$mirna, directory, "mirna.tsv"),
    "--genes", genes, "--sets", sets, "--purity=none"
  )
  expect_same_table(
    ps_evaluate(clinical = train_cohort$clinical, score = "tmb", time = "os_days", event = "os_event", quiet = TRUE),
    "evaluation", "evaluate", "--clinical", clinical, "--score=tmb", "--time=os_days", "--event=os_event"
  )
})
