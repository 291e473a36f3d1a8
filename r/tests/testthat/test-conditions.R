expect_input_error <- function(call, text) testthat::expect_error(call, text, class = "progsig_input_error")

# Runs for many seconds unless it is cancelled.
run_long_job <- function() ps_cluster(t(train_cohort$expression), resamples = 1e4, max_k = 12, threads = 1)

test_that("invalid input raises progsig_input_error with its cause", {
  expect_input_error(ps_gsea(train_cohort, permutatons = 10), "Did you mean 'permutations'")
  expect_input_error(ps_gsea(train_cohort, fdr = 2), "'fdr': 2 is too large")
  expect_input_error(ps_gsea(train_cohort, fdr = NA), "no NA")
  expect_input_error(ps_gsea(train_cohort, 3), "requires a name")
  expect_input_error(ps_gsea(train_cohort, threads = 0), "threads")
  expect_input_error(ps_gsea(unname(train_cohort$expression)), "row and column names")
  expect_input_error(ps_command("gesa"), "Did you mean 'gsea'")
  expect_input_error(ps_command("cluster"), "'table'.*needed")
  expect_input_error(ps_train(simulated$cohorts, model = list(grid = "laso")), "Did you mean 'lasso'")
  expect_input_error(ps_train(tempfile()), "cannot be read")
  expect_input_error(ps_train(list()), "list of cohorts")
  expect_input_error(ps_read_model(write_exact_table(train_cohort$clinical, create_directory(), "a.json")), "a.json")
  infinite_cohort <- train_cohort
  infinite_cohort$expression[2, 3] <- -Inf
  expect_input_error(ps_train(infinite_cohort), "cohort expression, row 3, column 'Sim1-P0003': '-inf' is infinite")
})

test_that("messages and warnings are R conditions, and quiet suppresses only messages", {
  duplicated_matrix <- train_cohort$expression[, c(1, 1:40)]
  score_cell_types <- function(...) ps_immune(duplicated_matrix, method = "ssgsea", sets = simulated$cell_types, ...)
  expect_match(capture_messages(suppressWarnings(score_cell_types())), "200 features in 40 samples", all = FALSE)
  messages <- capture_messages(expect_warning(score_cell_types(quiet = TRUE), "repeated", class = "progsig_warning"))
  expect_length(messages, 0)
})

test_that("an interrupt cancels the call, and the next call succeeds", {
  previous_options <- options(progsig.progress = TRUE)
  on.exit(options(previous_options))
  interrupted_label <- NULL
  interrupt_once <- function(progress) {
    if (is.null(interrupted_label) && progress$share < 1) {
      interrupted_label <<- progress$label
      tools::pskill(Sys.getpid(), tools::SIGINT)
    }
    invokeRestart("muffleMessage")
  }
  outcome <- tryCatch(
    withCallingHandlers(run_long_job(), progsig_progress = interrupt_once),
    interrupt = function(condition) "stopped"
  )
  expect_identical(outcome, "stopped")
  expect_type(interrupted_label, "character")
  expect_s3_class(ps_command("screen", input = train_cohort, quiet = TRUE), "progsig_results")
})

test_that("a call can run inside another call's handler", {
  previous_options <- options(progsig.progress = TRUE)
  on.exit(options(previous_options))
  run_nested_call <- function(progress) {
    if (progress$share < 1) invokeRestart("return_results", ps_command("screen", input = train_cohort, quiet = TRUE))
    invokeRestart("muffleMessage")
  }
  nested_results <- withRestarts(
    withCallingHandlers(run_long_job(), progsig_progress = run_nested_call),
    return_results = identity
  )
  expect_identical(nested_results, ps_command("screen", input = train_cohort, quiet = TRUE))
})

test_that("forked workers give the same coefficients as the parent process", {
  train_coefficients <- function(seed) coef(train_quietly(simulated$cohorts, model = lasso_model, seed = seed))
  expected <- lapply(1:2, train_coefficients)
  expect_identical(parallel::mclapply(1:2, train_coefficients, mc.cores = 2), expected)
})
