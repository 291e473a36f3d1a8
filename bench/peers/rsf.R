source(file.path(Sys.getenv("BENCH"), "peers", "common.R"))
suppressMessages(library(randomForestSRC))
train <- read_cohort("train")
fit <- measure_cpu_time(rfsrc(
  Surv(time, event) ~ ., train$frame,
  ntree = 1000, nodesize = 5, splitrule = "logrank", importance = TRUE
))
print_mean_c_index(function(cohort) predict(fit, cohort$frame)$predicted)
