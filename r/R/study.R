# Cohorts, and the commands that run a whole study.

ps_cohort <- function(expression, clinical = NULL, ...) {
  settings <- check_setting_names(list(...))
  cohort <- unpack_cohort(expression, "`expression`", settings[["measure"]], settings[["traits"]])
  if (is_container(expression)) settings[["measure"]] <- NULL
  if (!is.null(clinical)) cohort[["clinical"]] <- if (is.null(dim(clinical))) clinical else as_plain_table(clinical)
  cohort[names(settings)] <- settings
  structure(cohort, class = "progsig_cohort")
}

print.progsig_cohort <- function(x, ...) {
  descriptions <- vapply(x, function(value) {
    if (is.null(dim(value))) toString(unlist(value), width = 60) else paste(dim(value), collapse = " x ")
  }, "")
  writeLines(c("<progsig cohort>", paste0("  ", format(names(x)), "  ", descriptions)))
  invisible(x)
}

# Returns each cohort's settings, with a name and a role. As in Mime, the default role is train for the first cohort
# and validate for the others.
make_cohort_settings <- function(study) {
  if (inherits(study, "progsig_cohort") || is_data_object(study)) study <- list(cohort = study)
  if (!is.list(study) || length(study) == 0) {
    stop_with_error("`study` must be a study file's path, or a named list of cohorts.")
  }
  lapply(seq_along(study), function(i) {
    cohort <- unclass(if (inherits(study[[i]], "progsig_cohort")) study[[i]] else ps_cohort(study[[i]]))
    name <- names(study)[i]
    if (is.null(cohort[["name"]])) cohort$name <- if (isTRUE(nzchar(name))) name else paste0("cohort", i)
    if (is.null(cohort[["role"]])) cohort$role <- if (i == 1) "train" else "validate"
    cohort
  })
}

execute_study_call <- function(command, study, settings, output = NULL, ...) {
  if (is.character(study) && length(study) == 1 && is.null(dim(study))) {
    if (length(settings) > 0) stop_with_error("`study` is a study file, so `...` must be empty.")
    settings <- list(study = path.expand(study))
  } else {
    settings <- c(check_setting_names(settings), list(cohort = make_cohort_settings(study)))
  }
  if (!is.null(output)) settings$output <- expand_path(output, "output")
  execute_call(command, settings, sprintf("ps_%s()", command), ...)
}

ps_train <- function(study, ..., output = NULL, seed = NULL, threads = NULL, quiet = FALSE) {
  trained <- execute_study_call("train", study, list(...), output, seed = seed, threads = threads, quiet = quiet)
  new_results(trained, "train")
}

ps_run <- function(study, ..., output = NULL, seed = NULL, threads = NULL, quiet = FALSE) {
  trained <- execute_study_call("run", study, list(...), output, seed = seed, threads = threads, quiet = quiet)
  new_results(trained, "run")
}

ps_check <- function(study, ..., seed = NULL) {
  text <- translate_message(execute_study_call("check", study, list(...), seed = seed, quiet = TRUE)$text)
  cat(text)
  invisible(text)
}

ps_simulate <- function(..., seed = NULL) {
  directory <- tempfile("progsig-simulated-")
  on.exit(unlink(directory, recursive = TRUE))
  run_command("simulate", list(..., output = directory), "ps_simulate()", seed = seed, quiet = TRUE)
  get_path <- function(...) file.path(directory, paste0(...))
  read_matrix <- function(file) {
    if (file.exists(file)) as.matrix(utils::read.delim(file, row.names = 1, check.names = FALSE))
  }
  read_sets <- function(file) {
    rows <- if (file.exists(file)) strsplit(readLines(file), "\t")
    stats::setNames(lapply(rows, `[`, -(1:2)), vapply(rows, `[`, "", 1))
  }
  study_lines <- readLines(get_path("study.toml"))
  get_values <- function(key) sub(".*\"(.*)\"", "\\1", study_lines[startsWith(study_lines, paste(key, "= "))])
  cohorts <- Map(function(name, role) {
    clinical <- utils::read.delim(get_path(name, ".clinical.tsv"))
    cohort <- ps_cohort(read_matrix(get_path(name, ".expression.tsv")), clinical, role = role)
    cohort[c("time", "event", "traits")] <- list("os_days", "os_event", names(clinical)[-(1:5)])
    if ("normal" %in% clinical$tissue) cohort[c("id", "patient", "tissue")] <- list("sample", "patient", "tissue")
    if (file.exists(get_path("genes.tsv"))) cohort$annotation <- utils::read.delim(get_path("genes.tsv"))
    cohort$mirna <- read_matrix(get_path(name, ".mirna.tsv"))
    cohort
  }, get_values("name"), get_values("role"))
  list(
    cohorts = cohorts, truth = utils::read.delim(get_path("truth.tsv")),
    pathways = read_sets(get_path("pathways.gmt")), cell_types = read_sets(get_path("cell_types.gmt"))
  )
}
