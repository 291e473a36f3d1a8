\name{progsig-package}
\alias{progsig-package}
\alias{progsig}
\docType{package}
\title{Prognostic Signatures from Tumour Expression}
\description{
Builds and validates a prognostic signature from several cohorts. The package calls the library of the
\command{progsig} program, so the two share their settings, their model files and their numbers.
}
\details{
Start with \code{vignette("progsig")}, or with \code{vignette("coming-from-mime")}.

\tabular{ll}{
  A whole study \tab \code{\link{ps_cohort}}, \code{\link{ps_check}}, \code{\link{ps_train}}, \code{\link{ps_run}}\cr
  New patients \tab \code{\link{predict.progsig_fit}}, \code{\link{ps_evaluate}}\cr
  Single steps \tab \code{\link{ps_regulators}}, \code{\link{ps_immune}}, \code{\link{ps_cluster}},
    \code{\link{ps_modules}}, \code{\link{ps_gsea}}, \code{\link{ps_command}}\cr
  Results \tab \code{\link{progsig_results}}, \code{\link{ps_figures}}, \code{\link{ps_report}}
}
}
\section{Conditions}{
\describe{
  \item{\code{progsig_error}}{Every error from the library.}
  \item{\code{progsig_input_error}}{Also this, if the data or a setting is invalid. If a study fails after its first
    model, the field \code{earlier_models} holds the models that were fitted.}
  \item{\code{progsig_fit_error}}{Also this, if a statistic does not exist for the data.}
  \item{\code{progsig_warning}}{A possible problem with the data or a result. \code{quiet} does not silence it.}
  \item{\code{progsig_progress}}{A message that redraws the progress bar, with the fields \code{label} and
    \code{share}. It is sent if \code{getOption("progsig.progress", interactive())} is true.}
}
An interrupt stops the work at its next check and leaves output directories unchanged.
}
\section{Random numbers}{
Results follow from \code{seed} alone, for any number of threads. \code{\link{set.seed}} has no effect on them, and R's
own random numbers are not touched.
}
