# The program's commands as functions. Only the library declares their options.

check_command_name <- function(command) {
  if (!is.character(command) || length(command) != 1) {
    stop_with_error("`command` must be a single string, such as \"gsea\".")
  }
  command
}

ps_options <- function(command = NULL) {
  if (!is.null(command)) return(unwrap_value(.Call(C_list_options, check_command_name(command))))
  commands <- unwrap_value(.Call(C_list_options, NULL))
  commands[commands$group != "Stored results", c("command", "summary")]
}

# If the matrix is a cohort or a container, adds those of its settings that the command has and the caller did not set.
add_cohort_settings <- function(settings, options) {
  key <- intersect(c("expr", "expression", "input"), as.character(names(settings)))[1]
  x <- if (!is.na(key)) settings[[key]]
  if (!is_data_object(x) && !inherits(x, "progsig_cohort")) return(settings)
  cohort <- x
  if (is_data_object(x)) cohort <- unpack_cohort(x, paste0("`", key, "`"), settings[["measure"]], settings[["traits"]])
  if (is_container(x)) settings[["measure"]] <- NULL
  settings[[key]] <- cohort[["expression"]]
  if (!"clinical" %in% options$name) names(cohort)[names(cohort) == "clinical"] <- "samples"
  added_keys <- setdiff(intersect(names(cohort), options$name), c(names(settings), "expression"))
  c(settings, unclass(cohort)[added_keys])
}

# Marks the value of an option of type `data` as an input in memory, unless it is a path or a list of inputs.
# Several strings for an option that takes a single file are genes.
convert_data_option <- function(x, key, is_list) {
  if (inherits(x, "progsig_cohort")) x <- x[["expression"]]
  is_named_data <- !is.null(names(x)) && !is.character(x)
  if (is_data_object(x) || is_named_data || !is_list && length(x) != 1) new_input(x, key) else x
}

run_command <- function(command, settings, caller, ..., main_table = NULL) {
  options <- ps_options(command)
  settings <- add_cohort_settings(drop_null_settings(settings), options)
  for (key in intersect(names(settings), options$name[options$type == "data"])) {
    settings[[key]] <- convert_data_option(settings[[key]], key, options$length[options$name == key] == "any")
  }
  output <- execute_call(command, settings, caller, ...)
  if (length(output$results$tables) > 0) return(new_results(output, command, main_table))
  if (nzchar(output$text)) output$text else invisible(NULL)
}

ps_command <- function(.command, ..., seed = NULL, threads = NULL, quiet = FALSE) {
  run_command(check_command_name(.command), list(...), "ps_command()", seed = seed, threads = threads, quiet = quiet)
}

ps_evaluate <- function(model = NULL, expression = NULL, ..., seed = NULL, threads = NULL, quiet = FALSE) {
  settings <- list(model = model, expression = expression, ...)
  settings$name <- c(settings[["name"]], if (inherits(expression, "progsig_cohort")) expression[["name"]], "cohort")[1]
  run_command("evaluate", settings, "ps_evaluate()", seed = seed, threads = threads, quiet = quiet)
}

ps_regulators <- function(regulators, genes, ..., seed = NULL, threads = NULL, quiet = FALSE) {
  settings <- list(regulators = regulators, genes = genes, ...)
  run_command("regulators", settings, "ps_regulators()", seed = seed, threads = threads, quiet = quiet)
}

ps_immune <- function(expr, ..., seed = NULL, threads = NULL, quiet = FALSE) {
  run_command("immune", list(expr = expr, ...), "ps_immune()", seed = seed, threads = threads, quiet = quiet)
}

ps_cluster <- function(table, ..., seed = NULL, threads = NULL, quiet = FALSE) {
  run_command(
    "cluster", list(table = table, ...), "ps_cluster()",
    seed = seed, threads = threads, quiet = quiet, main_table = "clusters"
  )
}

ps_modules <- function(expr, ..., seed = NULL, threads = NULL, quiet = FALSE) {
  run_command(
    "modules", list(expr = expr, ...), "ps_modules()",
    seed = seed, threads = threads, quiet = quiet, main_table = "modules"
  )
}

ps_gsea <- function(expr, ..., seed = NULL, threads = NULL, quiet = FALSE) {
  settings <- list(expr = expr, ...)
  if (is.numeric(expr) && is.null(dim(expr))) settings$ranked <- TRUE
  run_command("gsea", settings, "ps_gsea()", seed = seed, threads = threads, quiet = quiet)
}
