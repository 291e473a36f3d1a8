\name{ps_regulators}
\alias{ps_regulators}
\title{Find Regulators of Immune Pathways}
\description{Ranks the genes by their partial correlation with each lncRNA or miRNA, given tumour purity, and tests each
pathway for enrichment in that ranking.}
\usage{ps_regulators(regulators, genes, ..., seed = NULL, threads = NULL, quiet = FALSE)}
\arguments{
  \item{regulators, genes}{The candidates' and the genes' expression in the same samples, in any form that
    \code{\link{ps_cohort}} takes.}
  \item{...}{Any of \code{ps_options("regulators")}, such as \code{sets} (a named list of gene sets, a file or a resource)
    and \code{purity} (a named vector, a table, \code{"estimate"} or \code{"none"}).}
  \item{seed}{The seed of every random choice. By default 1, or the study file's.}
  \item{threads}{The number of threads; by default all. Results do not depend on it.}
  \item{quiet}{Whether to suppress messages and progress. Warnings still show.}
}
\value{\link{progsig_results}. The main table has a row for each regulator and pathway.}
\examples{
data <- ps_simulate(patients = 100, genes = 400, mirnas = 10, immune_pathways = 2, regulators = 2)
cohort <- data$cohorts[[1]]
purity <- setNames(cohort$clinical$purity, cohort$clinical$sample)
found <- ps_regulators(cohort$mirna, cohort$expression, sets = data$pathways, purity = purity)
subset(as.data.frame(found), call == 1)
}
