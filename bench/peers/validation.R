source(file.path(Sys.getenv("BENCH"), "peers", "common.R"))
method <- arguments[1]

simulate_patients <- function(count, genes = 0, number = 0) {
  i <- seq_len(count) + 1000 * number
  score <- sin(0.37 * i * i)
  list(
    frame = data.frame(score, time = 4 * exp(1.5 * sin(2.1 * i * i) - 0.6 * score), event = +(0:(count - 1) %% 5 < 2)),
    x = outer(i, seq_len(genes), function(i, g) sin(i * i * (0.37 + 0.11 * g)))
  )
}

# The bare fitting functions, which are several times faster than the formula interfaces.
compute_paired_differences <- function(cohort) {
  y <- survival::Surv(cohort$frame$time, cohort$frame$event)
  reference <- survival::concordancefit(y, -cohort$frame$score, influence = 1)
  z <- scale(cohort$x[, 1:(15 * 109)])
  sapply(0:108, function(s) {
    genes <- 15 * s + 1:15
    score <- scale(z[, genes] %*% cos(genes))
    survival::coxph.fit(score, y, NULL, NULL, NULL, survival::coxph.control(), NULL, "efron", NULL, FALSE)
    other <- survival::concordancefit(y, -score[, 1], influence = 1)
    c(difference = reference$concordance - other$concordance, se = sqrt(sum((reference$dfbeta - other$dfbeta)^2)))
  })
}

frame <- simulate_patients(20000)$frame
if (method == "published") cohorts <- lapply(1:8, simulate_patients, count = 300, genes = 2000)
if (method == "cut-off") suppressMessages(library(maxstat))
if (method %in% c("auc", "brier")) suppressMessages(library(riskRegression))
risk <- matrix(0.2 + 0.1 * frame$score, nrow(frame), 3)
result <- measure_cpu_time(switch(method,
  concordance = concordancefit(Surv(frame$time, frame$event), -frame$score)$concordance,
  auc = ,
  brier = Score(list(risk), Surv(time, event) ~ 1, frame, metrics = method, times = c(1, 3, 5), null.model = FALSE),
  "cut-off" = maxstat.test(Surv(time, event) ~ score, frame, smethod = "LogRank", pmethod = "Lau94")$statistic,
  published = lapply(cohorts, compute_paired_differences)[[1]]["difference", ]
))
result <- switch(method, auc = result$AUC$score$AUC, brier = result$Brier$score$Brier, result)
cat(sprintf("answer\t%.6f\n", mean(result)))
