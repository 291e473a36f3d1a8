\name{ps_simulate}
\alias{ps_simulate}
\title{Simulate a Study}
\description{Cohorts in which the truth is known, for examples and for trying a design.}
\usage{ps_simulate(..., seed = NULL)}
\arguments{
  \item{...}{Any of \code{ps_options("simulate")} but \code{output}, such as \code{patients}, \code{genes} and
    \code{effects}.}
  \item{seed}{The seed; by default 1.}
}
\value{
  \item{cohorts}{A named list of \code{\link{ps_cohort}}s.}
  \item{truth}{A data frame of the features and their planted effects.}
  \item{pathways, cell_types}{Named lists of gene sets, if any were asked for.}
}
\examples{
data <- ps_simulate(patients = c(100, 50), genes = 30, effects = 3)
data$cohorts$Sim2
subset(data$truth, effect != 0)
}
