source(file.path(Sys.getenv("BENCH"), "peers", "common.R"))
method <- arguments[1]
package <- switch(method, tmm = , voom = "edgeR", combat = "sva", ranks = "RobustRankAggreg", "limma")
suppressMessages(library(package, character.only = TRUE))
genes <- 1:20000
counts <- outer(genes, 1:200, function(g, i) floor(2^(2 + 9 * sin(g)^2 + 1.5 * sin(g * i * i * 0.37 + i))))
logs <- log2(t(t(counts) / colSums(counts)) * 1e6 + 1)
group <- 1:200 %% 2
design <- if (method == "paired") model.matrix(~ group + factor(0:199 %/% 2)) else model.matrix(~group)
lists <- lapply(1:6, function(l) as.character(order(-sin(genes * l * l * 0.37) - 2 * cos(genes))))
result <- measure_cpu_time(switch(method,
  tmm = calcNormFactors(counts),
  quantile = normalizeQuantiles(logs),
  combat = suppressMessages(ComBat(logs, 0:199 %/% 50)),
  trend = ,
  paired = eBayes(lmFit(logs, design), trend = TRUE)$t[, "group"],
  voom = {
    filtered <- calcNormFactors(DGEList(counts[filterByExpr(counts, group = group), ]))
    eBayes(lmFit(voom(filtered, design), design))$t[, "group"]
  },
  ranks = {
    aggregateRanks(lapply(lists, rev)) # progsig ranks from both ends
    aggregateRanks(lists)$Score
  }
))
cat(sprintf("answer\tmean square %.7g\n", mean(result^2)))
