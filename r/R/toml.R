# Formats settings as TOML, which the library reads like a study file.

check_setting_names <- function(settings) {
  keys <- names(settings)
  if (length(settings) > 0 && (is.null(keys) || !all(nzchar(keys)))) stop_with_error("Every setting requires a name.")
  if (anyDuplicated(keys)) stop_with_error("The setting `", keys[anyDuplicated(keys)], "` is specified twice.")
  settings
}

drop_null_settings <- function(settings) check_setting_names(Filter(Negate(is.null), settings))

format_toml_strings <- function(x) {
  x <- gsub("([\"\\\\])", "\\\\\\1", enc2utf8(as.character(x)))
  if (any(grepl("[[:cntrl:]]", x))) {
    for (code in c(1:31, 127)) x <- gsub(intToUtf8(code), sprintf("\\u%04x", code), x, fixed = TRUE)
  }
  sprintf("\"%s\"", x)
}

format_toml_array <- function(elements) paste0("[", paste(elements, collapse = ", "), "]")

format_toml_scalars <- function(x, key) {
  if (is.factor(x)) x <- as.character(x)
  if (!mode(x) %in% c("character", "numeric", "logical") || anyNA(x)) {
    stop_with_error("`", key, "` must be character, numeric or logical, with no NA.")
  }
  switch(mode(x),
    character = format_toml_strings(ifelse(startsWith(x, "~/"), path.expand(x), x)),
    numeric = tolower(sprintf("%.17g", as.double(x))),
    logical = tolower(x)
  )
}

format_toml_value <- function(x, key) {
  if (!is.list(x)) {
    scalars <- format_toml_scalars(x, key)
    return(if (length(x) == 1) scalars else format_toml_array(scalars))
  }
  if (length(x) > 0 && is.null(names(x))) return(format_toml_array(vapply(x, format_toml_value, "", key)))
  paste0("{", paste(format_toml_pairs(x), collapse = ", "), "}")
}

format_toml_pairs <- function(settings) {
  settings <- drop_null_settings(settings)
  format_pair <- function(key) paste(format_toml_strings(key), "=", format_toml_value(settings[[key]], key))
  vapply(names(settings), format_pair, "")
}

format_toml <- function(settings) paste(format_toml_pairs(settings), collapse = "\n")
