\name{ps_modules}
\alias{ps_modules}
\title{Find Co-Expression Modules}
\description{Builds a weighted co-expression network, cuts it into modules, and finds the hubs of the module that follows a
trait.}
\usage{ps_modules(expr, ..., seed = NULL, threads = NULL, quiet = FALSE)}
\arguments{
  \item{expr}{A cohort, or expression in any form that \code{\link{ps_cohort}} takes.}
  \item{...}{Any of \code{ps_options("modules")}, such as \code{power}, \code{min_size}, \code{clinical} and \code{trait}.}
  \item{seed}{The seed of every random choice. By default 1, or the study file's.}
  \item{threads}{The number of threads; by default all. Results do not depend on it.}
  \item{quiet}{Whether to suppress messages and progress. Warnings still show.}
}
\value{\link{progsig_results}. The main table has a row for each gene.}
\examples{
cohort <- ps_simulate(patients = 80, genes = 150, blocks = 3, block_size = 25)$cohorts[[1]]
modules <- ps_modules(cohort, min_size = 15, power = 6)
table(as.data.frame(modules)$module)
}
