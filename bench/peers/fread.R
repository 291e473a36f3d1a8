source(file.path(Sys.getenv("BENCH"), "peers", "common.R"))
invisible(loadNamespace("data.table"))
table <- measure_cpu_time(data.table::fread(arguments[1], nThread = 1, showProgress = FALSE))
cat(sprintf("answer\tmean %.9f\n", mean(as.matrix(table[, -1]))))
