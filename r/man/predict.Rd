\name{predict.progsig_fit}
\alias{predict.progsig_fit}
\alias{predict.progsig_model}
\title{Score New Patients}
\description{Gives each patient's score and risk group. No outcomes are needed, and nothing is refitted.}
\usage{
\method{predict}{progsig_fit}(object, newdata, ..., threads = NULL, quiet = FALSE)
\method{predict}{progsig_model}(object, newdata, ..., threads = NULL, quiet = FALSE)
}
\arguments{
  \item{object}{The result of \code{\link{ps_train}}, \code{\link{ps_run}} or \code{\link{ps_read_model}}.}
  \item{newdata}{A cohort, or expression in any form that \code{\link{ps_cohort}} takes.}
  \item{...}{Any of \code{ps_options("predict")}, such as \code{reference} and \code{horizons}.}
  \item{threads}{The number of threads; by default all.}
  \item{quiet}{Whether to suppress messages.}
}
\details{
Genes are scaled within \code{newdata}, which needs 20 patients and makes the groups relative to them. Fewer patients,
and survival estimates, need a \code{reference}: the name of a cohort stored in the model, or expression from the same
platform.
}
\value{A data frame with \code{sample}, \code{score} (higher is worse), \code{group}, and with a reference, the survival
at each horizon.}
\examples{
cohorts <- ps_simulate(patients = c(150, 80), genes = 40, effect_size = 0.5)$cohorts
fit <- ps_train(cohorts, model = list(grid = "lasso"), quiet = TRUE)
head(predict(fit, cohorts$Sim2))
predict(fit, cohorts$Sim1$expression[, 1, drop = FALSE], reference = "Sim1", horizons = c(2, 4))
}
