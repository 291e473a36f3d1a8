\name{ps_gsea}
\alias{ps_gsea}
\title{Test Gene Sets}
\description{Gene set enrichment analysis, between two groups of samples or on a ranked list.}
\usage{ps_gsea(expr, ..., seed = NULL, threads = NULL, quiet = FALSE)}
\arguments{
  \item{expr}{A cohort, expression in any form that \code{\link{ps_cohort}} takes, or a numeric vector named by
    genes, which ranks them.}
  \item{...}{Any of \code{ps_options("gsea")}, such as \code{sets} (a named list of gene sets, a file or a resource),
    \code{by} and \code{cases}.}
  \item{seed}{The seed of every random choice. By default 1, or the study file's.}
  \item{threads}{The number of threads; by default all. Results do not depend on it.}
  \item{quiet}{Whether to suppress messages and progress. Warnings still show.}
}
\value{\link{progsig_results}. The main table has a row for each gene set.}
\examples{
data <- ps_simulate(patients = 80, genes = 300, immune_pathways = 3)
ps_gsea(data$cohorts[[1]], by = "response", cases = "yes", sets = data$pathways)
}
