fit <- unserialize(serialize(suppressWarnings(ps_run(simulated$cohorts, model = lasso_model, quiet = TRUE)), NULL))

test_that("the coefficients reproduce the scores, after a fit has been stored", {
  z <- scale(t(validation_cohort$expression[names(coef(fit)), , drop = FALSE]))
  scores <- predict(fit, validation_cohort, quiet = TRUE)
  expect_equal(scores$score - mean(scores$score), as.vector(z %*% coef(fit)))
  expect_identical(scores$group, ifelse(scores$score > fit$model$cut_off, "high", "low"))
})

test_that("a single sample requires a reference", {
  single_sample <- validation_cohort$expression[, 1, drop = FALSE]
  expect_error(predict(fit, single_sample), "`reference`", class = "progsig_input_error")
  expect_equal(
    predict(fit, single_sample, reference = validation_cohort, quiet = TRUE)$score,
    predict(fit, validation_cohort, quiet = TRUE)$score[1]
  )
})

test_that("print() and summary() show the estimate and the features", {
  expected <- subset(fit$tables$performance, estimate == "expected")
  expect_output(print(fit), sprintf("new patients: %.3f", expected$c_index))
  expect_output(print(summary(fit)), names(coef(fit))[1])
  expect_output(print(fit$model), "lasso")
  expect_output(ps_check(simulated$cohorts, model = lasso_model), "Sim2")
})

test_that("every figure is drawn, with its text", {
  grDevices::pdf(NULL)
  on.exit(grDevices::dev.off())
  figures <- ps_figures(fit)$name
  expect_gt(length(figures), 10)
  for (name in figures) {
    expect_silent(grob <- plot(fit, name))
    expect_true(any(vapply(grob$children, inherits, NA, "text")), label = name)
  }
  expect_error(plot(fit, paste0(figures[1], "x")), "Did you mean", class = "progsig_input_error")
})

test_that("ps_report() does not overwrite a file of the user", {
  directory <- create_directory()
  writeLines("mine", file.path(directory, "report.html"))
  expect_error(ps_report(fit, directory), class = "progsig_input_error")
  expect_identical(readLines(file.path(directory, "report.html")), "mine")
})

test_that("the options of every command are listed", {
  for (command in ps_options()$command) expect_false(anyDuplicated(ps_options(command)$name) > 0, label = command)
  expect_identical(subset(ps_options("cluster"), name == "max_k")$default, "9")
})

test_that("an output directory caches results until the data change", {
  directory <- tempfile()
  train_messages <- function(cohorts) {
    capture_messages(suppressWarnings(ps_train(cohorts, model = lasso_model, output = directory)))
  }
  reuses_cache <- function(cohorts) any(grepl("Reused", train_messages(cohorts)))
  cohorts <- simulated$cohorts
  expect_false(reuses_cache(cohorts))
  expect_true(reuses_cache(cohorts))
  cohorts[[1]]$expression[1, 1] <- 5
  expect_false(reuses_cache(cohorts))
  expect_error(ps_report(fit, directory), "progsig train", class = "progsig_input_error")
})

test_that("a study that fails after its first model keeps that model", {
  models <- list(list(name = "a", grid = "lasso"), list(name = "b", grid = "lasso", genes = "UNMEASURED"))
  directory <- tempfile()
  error <- expect_error(train_quietly(simulated$cohorts, model = models, output = directory), "no final model")
  expect_identical(error$earlier_models, list(ps_read_model(file.path(directory, "model1.json"))))
})
