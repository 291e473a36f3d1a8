# The value of a study or a command: named tables, notes and Methods paragraphs, and for a fit also its models.

# `output` is the value of execute_call().
new_results <- function(output, command, main_table = NULL) {
  fields <- output$results
  fields$notes$text <- translate_message(fields$notes$text)
  model_count <- length(output$models)
  main_candidates <- c(main_table, output$main_table, if (model_count > 0) c("scores", "classifier_scores"))
  fields$command <- command
  fields$main <- c(intersect(main_candidates, names(fields$tables)), names(fields$tables))[1]
  if (model_count == 0) return(structure(fields, class = "progsig_results"))
  fields$model <- new_model(output$models[[model_count]])
  fields$earlier_models <- lapply(output$models[-model_count], new_model)
  fields$headline <- output$text
  structure(fields, class = c("progsig_fit", "progsig_results"))
}

# The user may have changed a table's columns to types that the C API does not have.
as_plain_results <- function(x) {
  if (!inherits(x, "progsig_results")) stop_with_error("`x` must be the result of a progsig study or command.")
  x$tables <- lapply(x$tables, function(table) {
    if (all(vapply(table, typeof, "") %in% c("double", "character"))) table else as_plain_table(table)
  })
  x
}

as.data.frame.progsig_results <- function(x, ...) x$tables[[x$main]]

print_head <- function(table, max_row_count = 10) {
  first_rows <- utils::head(table, max_row_count)
  first_rows[] <- lapply(first_rows, function(column) {
    if (is.character(column)) sub("^(.{87}).{4,}$", "\\1...", column) else column
  })
  print(first_rows, digits = 4, row.names = FALSE)
  if (nrow(table) > max_row_count) cat("... and", nrow(table) - max_row_count, "more rows\n")
}

print_table_names <- function(x) writeLines(strwrap(paste("$tables:", toString(names(x$tables))), exdent = 2))

print.progsig_results <- function(x, ...) {
  cat(sprintf("<progsig %s>\n", x$command))
  print_head(as.data.frame(x))
  print_table_names(x)
  invisible(x)
}

print.progsig_fit <- function(x, ...) {
  writeLines(c(sprintf("<progsig %s>", x$command), x$headline))
  print_table_names(x)
  invisible(x)
}

summary.progsig_results <- function(object, ...) {
  sizes <- data.frame(table = names(object$tables), rows = vapply(object$tables, nrow, 0L), row.names = NULL)
  structure(list(tables = sizes, notes = object$notes$text), class = "progsig_summary")
}

summary.progsig_fit <- function(object, ...) {
  table_names <- intersect(c("cohorts", "performance", "classifiers"), names(object$tables))
  parts <- c(
    list(verdict = object$headline), object$tables[table_names],
    list(features = summary(object$model), warnings = object$notes$text[object$notes$level == "warning"])
  )
  structure(parts, class = "progsig_summary")
}

print.progsig_summary <- function(x, ...) {
  for (part in names(Filter(length, x))) {
    cat(sprintf("--- %s\n", part))
    if (is.data.frame(x[[part]])) print_head(x[[part]], 25) else writeLines(x[[part]])
  }
  invisible(x)
}

ps_report <- function(x, output, threads = NULL) {
  results <- as_plain_results(x)
  settings <- list(model = x[["model"]], output = expand_path(output, "output"))
  execute_call("report", settings, "ps_report()", results = results, threads = threads, quiet = TRUE)
  invisible(file.path(output, "report.html"))
}
