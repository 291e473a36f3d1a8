# A saved model. It holds the text of model.json, so saveRDS() can store it and its bytes equal the program's.

new_model <- function(fields) structure(fields, class = "progsig_model")

get_model <- function(x) {
  if (inherits(x, "progsig_fit")) x <- x$model
  if (!inherits(x, "progsig_model")) stop_with_error("Expected a model, or the result of ps_train() or ps_run().")
  x
}

expand_path <- function(path, argument) {
  if (!is.character(path) || length(path) != 1 || is.na(path) || !nzchar(path)) {
    stop_with_error("`", argument, "` must be a single path.")
  }
  path.expand(path)
}

ps_read_model <- function(file) {
  new_model(execute_call("model", list(model = expand_path(file, "file")), "ps_read_model()")$models[[1]])
}

ps_write_model <- function(model, file) {
  execute_call("model", list(model = get_model(model), output = expand_path(file, "file")), "ps_write_model()")
  invisible(file)
}

predict.progsig_model <- function(object, newdata, ..., threads = NULL, quiet = FALSE) {
  if (missing(newdata)) {
    stop_with_error("`newdata` is required. For the scores of the study's cohorts, use as.data.frame(fit).")
  }
  settings <- list(model = get_model(object), expr = newdata, ...)
  if (is_data_object(settings[["reference"]])) {
    settings$reference <- unpack_cohort(settings$reference, "`reference`")$expression
  }
  as.data.frame(run_command("predict", settings, "predict()", threads = threads, quiet = quiet))
}

predict.progsig_fit <- predict.progsig_model

coef.progsig_model <- function(object, ...) {
  model <- get_model(object)
  if (anyNA(model$features$coefficient)) {
    stop_with_error(model$name, " is not a linear model; summary() of the model gives each feature's importance.")
  }
  stats::setNames(model$features$coefficient, model$features$feature)
}

coef.progsig_fit <- coef.progsig_model

summary.progsig_model <- function(object, ...) {
  features <- object$features[order(-abs(object$features$importance)), ]
  rownames(features) <- NULL
  Filter(function(column) !all(is.na(column)), features)
}

print.progsig_model <- function(x, ...) {
  cat(sprintf("<progsig model> %s for %s; scores above %.4g are high\n", x$name, x$outcome, x$cut_off))
  print_head(summary(x))
  invisible(x)
}
