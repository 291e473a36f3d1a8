\name{ps_cohort}
\alias{ps_cohort}
\alias{print.progsig_cohort}
\title{Describe a Cohort}
\description{Joins a cohort's expression, its clinical table and its settings. Nothing is cleaned until it is used.}
\usage{ps_cohort(expression, clinical = NULL, ...)}
\arguments{
  \item{expression}{A numeric matrix with row and column names, a data frame, an \code{ExpressionSet}, a
    \code{SummarizedExperiment}, or a file's path. Genes usually stand in rows; the other way round is detected.}
  \item{clinical}{A data frame or a file's path, with the samples' ids in a column or as row names. By default, a
    container's own sample table, or the clinical columns of the data frame.}
  \item{...}{The keys of a study file's \code{[[cohort]]} table, such as \code{time}, \code{event}, \code{time_unit},
    \code{role}, \code{traits}, \code{keep} and \code{mirna}. A matrix or data frame may stand where the file takes a
    path. \code{measure} names a container's assay; the default is the first, or \code{exprs}.}
}
\details{
A data frame that starts with the columns \code{ID}, \code{OS.time} and \code{OS} is read as the package Mime reads it,
with times in days; \code{time_unit} overrides that. One that starts with \code{ID} and \code{Var} gets the trait
\code{response}, from the values \code{N} and \code{Y}.
}
\value{A list of the cohort's keys, of class \code{progsig_cohort}.}
\examples{
data <- ps_simulate(patients = 80, genes = 30)$cohorts[[1]]
cohort <- ps_cohort(data$expression, data$clinical, time = "os_days", event = "os_event", keep = "age >= 50")
cohort
ps_check(list(hospital = cohort), model = list(grid = "lasso"))
}
