source(file.path(Sys.getenv("BENCH"), "peers", "common.R"))
train <- read_cohort("train")
fit <- measure_cpu_time(step(coxph(Surv(time, event) ~ ., train$frame), direction = "backward", trace = 0))
print_mean_c_index(function(cohort) predict(fit, cohort$frame))
