\name{ps_immune}
\alias{ps_immune}
\title{Estimate Cell Types}
\description{Scores each sample for immune and stromal cell types. Most methods need reference data, which
\code{ps_command("resources", action = "get", all = TRUE)} downloads once.}
\usage{ps_immune(expr, ..., seed = NULL, threads = NULL, quiet = FALSE)}
\arguments{
  \item{expr}{A cohort, or expression in any form that \code{\link{ps_cohort}} takes.}
  \item{...}{Any of \code{ps_options("immune")}, such as \code{method} and \code{sets}.}
  \item{seed}{The seed of every random choice. By default 1, or the study file's.}
  \item{threads}{The number of threads; by default all. Results do not depend on it.}
  \item{quiet}{Whether to suppress messages and progress. Warnings still show.}
}
\value{\link{progsig_results}. The main table has a row for each sample, and can go straight to \code{\link{ps_cluster}}.}
\examples{
data <- ps_simulate(patients = 60, cell_types = 4)
ps_immune(data$cohorts[[1]], method = "ssgsea", sets = data$cell_types)
}
