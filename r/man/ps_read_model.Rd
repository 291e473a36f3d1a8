\name{ps_read_model}
\alias{ps_read_model}
\alias{ps_write_model}
\alias{coef.progsig_fit}
\alias{coef.progsig_model}
\alias{print.progsig_model}
\alias{summary.progsig_model}
\title{Model Files}
\description{Read and write \file{model.json}, the file that the program's \command{train} writes and its
\command{predict} reads. It holds nothing about any one patient.}
\usage{
ps_read_model(file)
ps_write_model(model, file)
}
\arguments{
  \item{file}{The file's path. \code{ps_write_model} replaces it.}
  \item{model}{A model, or the result of \code{\link{ps_train}} or \code{\link{ps_run}}.}
}
\value{
A \code{progsig_model}: a list with \code{name}, \code{outcome}, \code{features}, \code{cut_off} and the file's text,
\code{json}, which alone decides predictions. \code{summary} gives the features by importance, and \code{coef} a linear
model's weights. \code{ps_write_model} returns the path, invisibly.
}
\examples{
cohorts <- ps_simulate(patients = c(150, 80), genes = 40, effect_size = 0.5)$cohorts
fit <- ps_train(cohorts, model = list(grid = "lasso"), quiet = TRUE)
model <- ps_read_model(ps_write_model(fit, tempfile(fileext = ".json")))
coef(model)
}
