\name{ps_cluster}
\alias{ps_cluster}
\title{Cluster Samples by Consensus}
\description{Clusters many subsets of the samples, and chooses the number of clusters on which they agree.}
\usage{ps_cluster(table, ..., seed = NULL, threads = NULL, quiet = FALSE)}
\arguments{
  \item{table}{The result of \code{\link{ps_immune}}, or a data frame or matrix with samples in rows.}
  \item{...}{Any of \code{ps_options("cluster")}, such as \code{max_k}, \code{k} and \code{resamples}.}
  \item{seed}{The seed of every random choice. By default 1, or the study file's.}
  \item{threads}{The number of threads; by default all. Results do not depend on it.}
  \item{quiet}{Whether to suppress messages and progress. Warnings still show.}
}
\value{\link{progsig_results}. The main table gives each sample's cluster.}
\examples{
data <- ps_simulate(patients = 60, cell_types = 4)
cells <- ps_immune(data$cohorts[[1]], method = "ssgsea", sets = data$cell_types, quiet = TRUE)
clusters <- ps_cluster(cells, max_k = 4, resamples = 100)
table(as.data.frame(clusters)$cluster)
plot(clusters)
}
