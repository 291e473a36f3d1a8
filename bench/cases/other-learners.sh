# shellcheck shell=bash
# Neither Debian nor conda-forge carries plsRcox, superpc or survivalsvm.
time_learners "plsRcox, 10 folds" plsrcox
print_row
time_learners "SuperPC, 10 folds" superpc
print_row
time_learners "Survival SVM, regression form" survsvm
print_row
