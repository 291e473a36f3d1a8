source(file.path(Sys.getenv("BENCH"), "peers", "common.R"))
suppressMessages(library(gbm))
train <- read_cohort("train")
# One cross-validation, whose fit is cut at the best size. Liu et al. (2022) run a second one at that size.
fit <- measure_cpu_time(gbm(
  Surv(time, event) ~ ., "coxph", train$frame,
  n.trees = 10000, interaction.depth = 3, n.minobsinnode = 10, shrinkage = 0.001, cv.folds = 10, n.cores = 1
))
print_mean_c_index(function(cohort) predict(fit, cohort$frame, n.trees = which.min(fit$cv.error)))
