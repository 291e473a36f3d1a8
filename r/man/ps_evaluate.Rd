\name{ps_evaluate}
\alias{ps_evaluate}
\title{Validate a Model or a Score}
\description{Judges a saved model, a column of scores or a single gene in one cohort: discrimination, calibration, risk groups
and what it adds to the clinical traits.}
\usage{ps_evaluate(model = NULL, expression = NULL, ..., seed = NULL, threads = NULL, quiet = FALSE)}
\arguments{
  \item{model}{A model, a fit or the path of a model file. Leave it out to judge a \code{score}.}
  \item{expression}{A cohort, or expression in any form that \code{\link{ps_cohort}} takes.}
  \item{...}{Any of \code{ps_options("evaluate")}, such as \code{clinical}, \code{time}, \code{event}, \code{score} and
    \code{horizons}.}
  \item{seed}{The seed of every random choice. By default 1, or the study file's.}
  \item{threads}{The number of threads; by default all. Results do not depend on it.}
  \item{quiet}{Whether to suppress messages and progress. Warnings still show.}
}
\value{\link{progsig_results}. The main table has a row for each measure, with its interval and what it rests on.}
\examples{
cohorts <- ps_simulate(patients = c(150, 80, 80), genes = 40, effect_size = 0.5)$cohorts
fit <- ps_train(cohorts[1:2], model = list(grid = "lasso"), quiet = TRUE)
ps_evaluate(fit, cohorts$Sim3, horizons = 3, quiet = TRUE)
}
