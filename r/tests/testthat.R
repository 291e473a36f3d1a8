library(testthat)
library(progsig)

test_check("progsig")
