# Runs a command through the C API, and converts its messages and errors to R conditions.

stop_with_error <- function(..., class = "progsig_input_error", fields = list()) {
  stop(do.call(errorCondition, c(list(paste0(...), class = c(class, "progsig_error")), fields)))
}

# The library's messages refer to a study file and to command-line flags.
translate_message <- function(text) {
  text <- sub("^(ps_\\w+\\(\\)|predict\\(\\))(, line \\d+)?, key ", "\\1, setting ", text)
  text <- sub(" Paths are relative to the study file.", "", text, fixed = TRUE)
  matches <- gregexpr("(?<= )--[a-z][a-z-]*", text, perl = TRUE)
  regmatches(text, matches) <- lapply(regmatches(text, matches), function(flags) {
    sprintf("`%s`", chartr("-", "_", substring(flags, 3)))
  })
  text
}

# `returned` is the list(status, message, value) of a routine in src/routines.c; `status` is a progsig_status.
unwrap_value <- function(returned, fields = list()) {
  if (returned$status == 0) return(returned$value)
  class <- switch(returned$status, "progsig_input_error", "progsig_fit_error")
  stop_with_error(translate_message(returned$message), class = class, fields = fields)
}

# Returns a function that redraws the progress bar; called without arguments, it erases the bar.
make_progress_bar <- function(is_enabled) {
  previous_line <- ""
  function(label = "", fraction = 1) {
    bar <- sprintf("%.45s [%-24s] %d%%", label, strrep("#", 24 * fraction), floor(100 * fraction))
    line <- if (is_enabled && fraction < 1) bar else ""
    if (line != previous_line) {
      text <- paste0("\r", strrep(" ", nchar(previous_line)), "\r", line)
      message(structure(
        list(message = text, call = NULL, label = label, share = fraction),
        class = c("progsig_progress", "message", "condition")
      ))
    }
    previous_line <<- line
  }
}

signal_messages <- function(messages, is_warning) {
  for (i in seq_along(messages)) {
    text <- translate_message(messages[i])
    if (is_warning[i]) warning(warningCondition(text, class = "progsig_warning")) else message(text)
  }
}

# Runs `command` and returns its output (export_output() in src/conversion.h). `settings` may contain data at any depth.
# `caller` names the settings in messages. Leaving this function in any way, an interrupt included, cancels the call.
execute_call <- function(command, settings, caller, results = NULL, seed = NULL, threads = NULL, quiet = FALSE) {
  separated <- separate_inputs(c(settings, list(seed = seed, threads = threads, quiet = quiet)))
  handle <- unwrap_value(.Call(C_create_call, command, format_toml(separated$settings), caller))
  draw_progress <- make_progress_bar(!isTRUE(quiet) && isTRUE(getOption("progsig.progress", interactive())))
  on.exit({
    .Call(C_destroy_call, handle)
    draw_progress()
  })
  for (input in separated$inputs) unwrap_value(.Call(C_bind_input, handle, input$key, input$label, input$value))
  if (!is.null(results)) unwrap_value(.Call(C_bind_results, handle, results))
  unwrap_value(.Call(C_start_call, handle))
  repeat {
    progress <- unwrap_value(.Call(C_poll_call, handle))
    if (length(progress$messages) > 0) draw_progress()
    signal_messages(progress$messages, progress$is_warning)
    if (progress$is_finished) break
    draw_progress(progress$label, progress$fraction)
  }
  returned <- .Call(C_get_output, handle)
  unwrap_value(returned, fields = list(earlier_models = lapply(returned$value$models, new_model)))
}
