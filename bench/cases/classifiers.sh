# shellcheck shell=bash
directory=$(get_cohort_directory)
time_classifier() {
  time_progsig "$3" "$(get_shape "$directory/train.expr.tsv")" "$(build_target bench_classifiers)" "$directory" "$1"
  time_peer "$2" classifiers.R "$directory" "$1"
}
time_classifier lasso glmnet "Lasso logistic regression, 10 folds"
time_classifier logistic stats "Logistic regression"
time_classifier tree rpart "Decision tree"
time_classifier forest ranger "Random forest, 500 trees"
time_classifier svm e1071 "SVM classifier, linear"
time_classifier network nnet "Neural network, 5 units"
