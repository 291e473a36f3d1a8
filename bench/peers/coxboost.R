source(file.path(Sys.getenv("BENCH"), "peers", "common.R"))
suppressMessages(library(CoxBoost))
train <- read_cohort("train")
time <- train$frame$time
event <- train$frame$event
fit <- measure_cpu_time({
  penalty <- optimCoxBoostPenalty(time, event, train$x, start.penalty = 500)$penalty
  steps <- cv.CoxBoost(time, event, train$x, maxstepno = 500, K = 10, type = "verweij", penalty = penalty)$optimal.step
  CoxBoost(time, event, train$x, stepno = steps, penalty = penalty)
})
print_mean_c_index(function(cohort) as.numeric(predict(fit, cohort$x, type = "lp")))
