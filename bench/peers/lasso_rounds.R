source(file.path(Sys.getenv("BENCH"), "peers", "common.R"))
suppressMessages(library(glmnet))
train <- read_cohort("train")
# The copies of a patient share a fold, as in progsig.
select_in_round <- function() {
  drawn <- sample(nrow(train$x), replace = TRUE)
  folds <- sample(rep_len(1:10, nrow(train$x)))[drawn]
  fit <- cv.glmnet(train$x[drawn, ], train$y[drawn], family = "cox", foldid = folds)
  as.vector(coef(fit, s = "lambda.min") != 0)
}
selected <- measure_cpu_time(replicate(100, select_in_round()))
