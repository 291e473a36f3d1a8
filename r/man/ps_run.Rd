\name{ps_run}
\alias{ps_run}
\alias{ps_train}
\alias{ps_check}
\alias{print.progsig_fit}
\alias{summary.progsig_fit}
\title{Train and Validate a Signature}
\description{
\code{ps_train} discovers candidates, screens them, fits the grid of learners and chooses the model. \code{ps_run} goes
on to validate it and to describe its risk groups. \code{ps_check} reads the data and prints how they were interpreted.
}
\usage{
ps_train(study, ..., output = NULL, seed = NULL, threads = NULL, quiet = FALSE)
ps_run(study, ..., output = NULL, seed = NULL, threads = NULL, quiet = FALSE)
ps_check(study, ..., seed = NULL)
}
\arguments{
  \item{study}{A named list of cohorts, a single cohort, or the path of a study file. A cohort comes from
    \code{\link{ps_cohort}}, or is a data frame in Mime's layout. Unless they have a \code{role}, the first cohort
    trains and the others validate.}
  \item{...}{The other keys of a study file, with a list for each table: \code{recipe = "irls"},
    \code{screen = list(p = 0.01)}, \code{model = list(grid = "mime-117", genes = candidates)},
    \code{discover = list(list(method = "regulators"))}. A matrix, a data frame or a named list of gene sets may stand
    where the file takes a path.}
  \item{output}{A directory for the files that the program would write. A later call with the same directory reuses
    the cached results whose settings and data are unchanged.}
  \item{seed}{The seed of every random choice. By default 1, or the study file's.}
  \item{threads}{The number of threads; by default all. Results do not depend on it.}
  \item{quiet}{Whether to suppress messages and progress. Warnings still show.}
}
\value{
A \code{progsig_fit}: \link{progsig_results} whose main table holds the patients' scores, and also
  \item{model}{the saved model (\code{\link{ps_read_model}});}
  \item{earlier_models}{the other models of a study that has several;}
  \item{headline}{the text that \code{print} shows.}
In \code{tables$performance}, the row \code{expected} is the C-index to expect in new patients.
\code{ps_check} returns its text, invisibly.
}
\examples{
cohorts <- ps_simulate(patients = c(150, 80), genes = 40, effect_size = 0.5)$cohorts
fit <- ps_train(cohorts, model = list(grid = c("lasso", "ridge", "coxboost")), quiet = TRUE)
summary(fit)
fit$tables$models
}
