\name{progsig_results}
\alias{progsig_results}
\alias{as.data.frame.progsig_results}
\alias{print.progsig_results}
\alias{summary.progsig_results}
\alias{print.progsig_summary}
\alias{plot.progsig_results}
\alias{ps_figures}
\alias{ps_report}
\title{Tables, Figures and the Report}
\description{
A study or a step returns a list, which \code{\link{saveRDS}} can store: \code{tables}, the named data frames that the
program writes as files; \code{notes}, on how the input was interpreted, what was excluded, and warnings; and \code{methods}, paragraphs for a
paper. \code{as.data.frame} gives the main table.

\code{plot} draws one of the report's figures with \pkg{grid}, as large as the device or current viewport allows.
\code{ps_report} writes them all as SVG and PDF, with the tables and \file{report.html}.
}
\usage{
\method{plot}{progsig_results}(x, figure = NULL, ..., newpage = TRUE)
ps_figures(x)
ps_report(x, output, threads = NULL)
}
\arguments{
  \item{x}{The results.}
  \item{figure}{A name that \code{ps_figures} lists; by default the first.}
  \item{...}{Not used.}
  \item{newpage}{Whether to start a new page.}
  \item{output}{The output directory. The files of an earlier \code{ps_report} in it are replaced, and other files are
    unchanged. It must not hold the output of another command, such as \code{\link{ps_run}}.}
  \item{threads}{The number of threads; by default all.}
}
\value{\code{ps_figures} returns a data frame of names, sections and captions. Invisibly, \code{plot} returns the grob
and \code{ps_report} the page's path.}
\examples{
cohorts <- ps_simulate(patients = c(150, 80), genes = 40, effect_size = 0.5)$cohorts
fit <- ps_train(cohorts, model = list(grid = c("lasso", "ridge")), quiet = TRUE)
head(as.data.frame(fit))
ps_figures(fit)$name
plot(fit)
page <- ps_report(fit, tempfile())
}
