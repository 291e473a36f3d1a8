train_scores <- function(expression, ...) {
  cohort <- ps_cohort(expression, ..., time = "os_days", event = "os_event")
  train_quietly(list(a = cohort), model = list(grid = "lasso", outer_folds = 2))$tables$scores
}

test_that("every container gives the matrix's scores", {
  skip_if_not_installed("Biobase")
  skip_if_not_installed("SummarizedExperiment")
  expected <- train_scores(train_cohort$expression, train_cohort$clinical)
  expect_identical(expected$sample, colnames(train_cohort$expression))

  clinical <- train_cohort$clinical
  samples <- data.frame(clinical[-(1:2)], row.names = clinical$sample, stringsAsFactors = TRUE)
  set <- Biobase::ExpressionSet(train_cohort$expression, Biobase::AnnotatedDataFrame(samples))
  expect_identical(train_scores(set), expected)
  experiment <- SummarizedExperiment::SummarizedExperiment(
    list(counts = round(2^train_cohort$expression), log = train_cohort$expression),
    colData = samples
  )
  expect_identical(train_scores(experiment, measure = "log"), expected)
  expect_error(train_scores(experiment, measure = "tpm"), "it has counts, log", class = "progsig_input_error")
  expect_identical(train_scores(t(train_cohort$expression), samples), expected)
  expect_identical(train_scores(as.data.frame(train_cohort$expression), samples), expected)
  expect_identical(train_scores(data.frame(train_cohort$clinical[c(1, 4, 5)], t(train_cohort$expression))), expected)
})

test_that("Mime's list of cohorts needs no conversion", {
  frames <- lapply(simulated$cohorts, make_mime_frame)
  genes <- rownames(train_cohort$expression)[1:80]
  fit <- train_quietly(frames, model = list(genes = genes, grid = "ridge"), screen = list(p = 1))
  expected_fit <- train_quietly(simulated$cohorts, model = list(genes = genes, grid = "ridge"), screen = list(p = 1))
  expect_identical(coef(fit), coef(expected_fit))
  expect_setequal(names(coef(fit)), genes)
  expect_identical(fit$tables$cohorts$role, c("train", "validate"))
  expect_identical(predict(fit, frames[[2]], quiet = TRUE), predict(fit, validation_cohort$expression, quiet = TRUE))

  evaluation <- as.data.frame(suppressWarnings(ps_evaluate(fit, frames[[2]], quiet = TRUE)))
  models <- fit$tables$models
  expect_equal(evaluation$value[evaluation$measure == "Harrell's C"], models$c_index[models$cohort == "Sim2"])
})

test_that("Mime's data frames with a binary response train classifiers", {
  frames <- lapply(simulated$cohorts, function(cohort) {
    gene <- cohort$expression["GENE0150", ]
    responds <- gene + sin(seq_along(gene)) * stats::sd(gene) > mean(gene)
    data.frame(ID = names(gene), Var = ifelse(responds, "Y", "N"), t(cohort$expression))
  })
  fit <- train_quietly(frames, model = list(outcome = "response", classifiers = "lasso", outer_folds = 3))
  expect_identical(names(which.max(coef(fit))), "GENE0150")
})

test_that("names with quotes, commas and other scripts round-trip", {
  name <- "H\u00f4pital \"A\\B\", \u5317\u4eac"
  fit <- train_quietly(stats::setNames(simulated$cohorts, c("a", name)), model = lasso_model)
  expect_identical(fit$tables$cohorts$cohort, c("a", name))
})

test_that("a named vector is read as a ranked list", {
  ranks <- stats::setNames(cos(1:200), rownames(train_cohort$expression))
  ranks[simulated$pathways[[2]]] <- ranks[simulated$pathways[[2]]] + 2
  sets <- as.data.frame(ps_gsea(ranks, sets = simulated$pathways, quiet = TRUE))
  expect_identical(sets[[1]][which.max(sets$nes)], names(simulated$pathways)[2])
})

test_that("inputs are not written to temporary files", {
  list_temporary_files <- function() dir(tempdir(), all.files = TRUE, recursive = TRUE, include.dirs = TRUE)
  files_before <- list_temporary_files()
  files_during <- NULL
  record_files <- function(condition) {
    files_during <<- list_temporary_files()
    invokeRestart("muffleMessage")
  }
  withCallingHandlers(
    ps_immune(train_cohort, method = "ssgsea", sets = simulated$cell_types),
    message = record_files
  )
  expect_identical(files_during, files_before)
})

test_that("a step's gene sets and a list of clinical tables are passed in memory", {
  cohort <- train_cohort
  cohort$clinical <- list(cohort$clinical[1:4], cohort$clinical[-(2:4)])
  genes <- rownames(cohort$expression)[1:5]
  fit <- train_quietly(
    cohort,
    discover = list(list(method = "genes", sets = list(candidates = genes))),
    screen = list(p = 1), model = list(grid = "ridge", outer_folds = 2)
  )
  expect_setequal(names(coef(fit)), genes)
})
