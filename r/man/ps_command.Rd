\name{ps_command}
\alias{ps_command}
\alias{ps_options}
\title{Any Command of the Program}
\description{\code{ps_command} runs a command of the program on R's data. \code{ps_options} lists the commands, or one
command's settings as the library declares them.}
\usage{
ps_command(.command, ..., seed = NULL, threads = NULL, quiet = FALSE)
ps_options(command = NULL)
}
\arguments{
  \item{.command, command}{A command's name, such as \code{"diffexp"}.}
  \item{...}{Its settings by name: the flag \option{--max-genes} is \code{max_genes}, and the argument \code{EXPR} is
    \code{expr}. A setting of type \code{data} takes a path, a matrix, a data frame, a container, earlier results, a
    named vector, a vector of several genes or a named list of gene sets.}
  \item{seed}{The seed of every random choice. By default 1, or the study file's.}
  \item{threads}{The number of threads; by default all. Results do not depend on it.}
  \item{quiet}{Whether to suppress messages and progress. Warnings still show.}
}
\value{
\link{progsig_results}; or the text, for a command that prints one; or \code{NULL}, for one that only writes
files. The results of a command that trains a model are a \code{progsig_fit} (\code{\link{ps_run}}).
\code{ps_options} returns a data frame.
}
\examples{
ps_options()
head(ps_options("screen"))
ps_command("screen", input = ps_simulate(patients = 100, genes = 30)$cohorts[[1]])
}
