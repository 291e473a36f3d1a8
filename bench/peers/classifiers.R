source(file.path(Sys.getenv("BENCH"), "peers", "common.R"))
train <- read_cohort("train")
x <- train$x
y <- train$frame$event
root <- sqrt(ncol(x))
weights <- c("0" = 0.5 / mean(1 - y), "1" = 0.5 / mean(y))
peer <- switch(arguments[2],
  lasso = list(
    fit = function() glmnet::cv.glmnet(x, y, family = "binomial"),
    score = function(fit, x) predict(fit, x, s = "lambda.min")
  ),
  logistic = list(
    fit = function() glm.fit(cbind(1, x), y, family = binomial()),
    score = function(fit, x) x %*% fit$coefficients[-1]
  ),
  tree = list(
    fit = function() rpart::rpart(factor(y) ~ ., data.frame(x), minbucket = 7, xval = 0, maxsurrogate = 0),
    score = function(fit, x) predict(fit, data.frame(x))[, 2]
  ),
  forest = list(
    fit = function() {
      ranger::ranger(x = x, y = factor(y), probability = TRUE, replace = FALSE, min.node.size = 13, num.threads = 1)
    },
    score = function(fit, x) predict(fit, x, num.threads = 1)$predictions[, "1"]
  ),
  svm = list(
    fit = function() {
      e1071::svm(x / root, factor(y), kernel = "linear", scale = FALSE, class.weights = weights, fitted = FALSE)
    },
    score = function(fit, x) x %*% crossprod(fit$SV, fit$coefs) * ifelse(fit$labels[1] == 2, 1, -1)
  ),
  network = list(
    fit = function() nnet::nnet(x, y, size = 5, decay = 1, entropy = TRUE, trace = FALSE),
    score = predict
  )
)
invisible(peer$fit()) # loads the package
fit <- measure_cpu_time(peer$fit())
areas <- sapply(read_validation_cohorts(), function(cohort) {
  survival::concordancefit(cohort$frame$event, as.numeric(peer$score(fit, cohort$x)))$concordance
})
cat(sprintf("answer\tAUC %.3f\n", mean(areas)))
