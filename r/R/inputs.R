# Converts R's containers to the matrices, tables, gene sets and bytes that the C API binds.

is_container <- function(x) inherits(x, c("ExpressionSet", "SummarizedExperiment"))

is_data_object <- function(x) {
  !is.null(dim(x)) || is_container(x) || inherits(x, c("progsig_results", "progsig_model"))
}

is_gene_sets <- function(x) is.list(x) && !is.null(names(x)) && all(vapply(x, is.character, NA))

is_clinical_name <- function(names) unwrap_value(.Call(C_detect_clinical_names, as.character(names)))

# Converts each column to double or character, and drops columns that are lists or matrices.
as_plain_table <- function(x) {
  row_names <- if (is.data.frame(x) && is.numeric(attr(x, "row.names"))) NULL else rownames(x)
  columns <- if (is.matrix(x)) as.list(as.data.frame(x)) else as.list(x)
  columns <- Filter(function(column) is.atomic(column) && is.null(dim(column)), columns)
  columns <- lapply(columns, function(column) {
    if (is.numeric(column) || is.logical(column)) as.double(column) else as.character(column)
  })
  list2DF(c(if (!is.null(row_names)) list(row_names = row_names), columns))
}

as_plain_matrix <- function(x, label) {
  x <- as.matrix(x)
  if (!is.numeric(x)) stop_with_error(label, " must be numeric; got type ", typeof(x), ".")
  if (is.null(rownames(x)) || is.null(colnames(x))) stop_with_error(label, " requires both row and column names.")
  if (!is.double(x)) storage.mode(x) <- "double"
  x
}

# Mime's data frames start with ID, OS.time and OS, or with ID and Var; the genes follow. Returns NULL for any other.
detect_mime_settings <- function(x) {
  if (identical(names(x)[1:3], c("ID", "OS.time", "OS"))) {
    list(id = "ID", time = "OS.time", event = "OS", time_unit = "days")
  } else if (identical(names(x)[1:2], c("ID", "Var"))) {
    list(id = "ID", traits = "response=Var:N<Y")
  }
}

unpack_data_frame <- function(x, label, traits) {
  x <- as.data.frame(x)
  is_numeric <- vapply(x, is.numeric, NA)
  settings <- detect_mime_settings(x)
  if (!is.null(settings)) {
    referenced_names <- c("Var", unlist(settings), unlist(strsplit(as.character(traits), "[=:]")))
    is_clinical <- !is_numeric | names(x) %in% referenced_names | is_clinical_name(names(x))
    gene_indices <- which(!is_clinical)
    values <- as.double(unlist(.subset(x, gene_indices), use.names = FALSE))
    values <- matrix(values, length(gene_indices), nrow(x), byrow = TRUE)
    dimnames(values) <- list(names(x)[gene_indices], as.character(x$ID))
    return(c(list(expression = values, clinical = as_plain_table(list2DF(.subset(x, is_clinical)))), settings))
  }
  # The library interprets any other data frame with character or clinical columns, as it would a file.
  if (!all(is_numeric) || is.numeric(attr(x, "row.names")) || any(is_clinical_name(names(x)))) {
    return(list(expression = x))
  }
  list(expression = as_plain_matrix(x, label))
}

# Returns the cohort settings that `x` implies: `expression`, and for a container or Mime's data frame also `clinical`
# and the outcome's keys.
unpack_cohort <- function(x, label, measure = NULL, traits = NULL) {
  if (inherits(x, "ExpressionSet")) {
    values <- Biobase::assayDataElement(x, if (is.null(measure)) "exprs" else measure)
    samples <- Biobase::pData(x)
  } else if (inherits(x, "SummarizedExperiment")) {
    assay_names <- SummarizedExperiment::assayNames(x)
    if (!is.null(measure) && !measure %in% assay_names) {
      stop_with_error(label, " has no assay '", measure, "'; it has ", toString(assay_names), ".")
    }
    values <- SummarizedExperiment::assay(x, if (is.null(measure)) 1 else measure)
    samples <- SummarizedExperiment::colData(x)
  } else if (is.data.frame(x)) {
    return(unpack_data_frame(x, label, traits))
  } else {
    return(list(expression = if (is.null(dim(x))) x else as_plain_matrix(x, label)))
  }
  if (is.null(values)) stop_with_error(label, " has no assay '", measure, "'.")
  c(list(expression = as_plain_matrix(values, label)), if (ncol(samples) > 0) list(clinical = as_plain_table(samples)))
}

tabulate_named_vector <- function(x, key) {
  if (is.null(names(x))) stop_with_error("`", key, "` must be named by its samples or genes.")
  stats::setNames(data.frame(names(x), unname(x)), c("id", if (key == "expr") "statistic" else key))
}

encode_lines <- function(lines) charToRaw(paste(enc2utf8(lines), collapse = "\n"))

# Returns the value of the setting `key` as one of the types that bind_input() in src/routines.c accepts.
convert_input_value <- function(x, key) {
  if (key == "model" && inherits(x, c("progsig_model", "progsig_fit"))) return(encode_lines(get_model(x)$json))
  if (inherits(x, "progsig_results")) x <- as.data.frame(x)
  if (is_container(x)) x <- unpack_cohort(x, key)$expression
  if (is.vector(x, "numeric")) x <- tabulate_named_vector(x, key)
  if (inherits(x, c("data.frame", "DataFrame"))) return(as_plain_table(x))
  if (!is.null(dim(x))) return(as_plain_matrix(x, key))
  if (is_gene_sets(x)) return(x)
  if (!is.character(x)) stop_with_error("`", key, "` must be a path, a matrix, a table or a named list of gene sets.")
  encode_lines(x)
}

new_input <- function(x, key) structure(list(value = convert_input_value(x, key)), class = "progsig_input")

is_input_value <- function(x, key) {
  is_data_object(x) || (grepl("sets$", key) && is_gene_sets(x)) || (key == "purity" && is.numeric(x))
}

# Returns list(settings, inputs). Each input in `settings`, at any depth, is replaced by an empty string and listed in
# `inputs` with its key path, such as "cohort[0].expression", and its label, such as "TCGA expression".
separate_inputs <- function(settings) {
  inputs <- list()
  visit_value <- function(x, key, path, label, label_prefix) {
    if (is_input_value(x, key)) x <- new_input(x, key)
    if (inherits(x, "progsig_input")) {
      inputs[[length(inputs) + 1]] <<- list(key = path, label = paste0(label_prefix, label), value = x$value)
      return("")
    }
    if (!is.list(x)) return(x)
    if (is.null(names(x))) {
      labels <- if (length(x) == 1) label else paste0(label, seq_along(x))
      return(Map(visit_value, x, key, sprintf("%s[%d]", path, seq_along(x) - 1L), labels, label_prefix))
    }
    if (key == "cohort") label_prefix <- paste0(toString(x[["name"]]), " ")
    keys <- names(check_setting_names(x))
    Map(visit_value, x, keys, paste0(path, if (nzchar(path)) ".", keys), keys, label_prefix)
  }
  settings <- visit_value(drop_null_settings(settings), "", "", "", "")
  list(settings = settings, inputs = inputs)
}
