# Writes the binary seeds, which the tests read too.
# Run it in this directory; it needs Biobase and SummarizedExperiment.
genes <- matrix(c(1.5, 2.5, 3.5, 4.5, 5.5, NA), 2, dimnames = list(c("TP53", "MYC"), c("A", "B", "C")))
patients <- data.frame(
  os_years = 1:3, os_event = c(TRUE, FALSE, TRUE), stage = factor(c("II", "I", "II")), row.names = colnames(genes)
)
frame <- as.data.frame(genes)
cohort <- data.frame(ID = colnames(genes), OS.time = c(10, 20, 30), OS = c(1, 0, 1), t(genes), row.names = NULL)
cohorts <- list(train = cohort, test = cohort[c(3, 1), ])
save(genes, frame, cohorts, file = "seeds/r-data/plain.rda", compress = FALSE)
save_seed <- function(object, name) saveRDS(object, file.path("seeds/r-data", name), compress = FALSE)
save_seed(Biobase::ExpressionSet(genes, Biobase::AnnotatedDataFrame(patients)), "expression-set.rds")
save_seed(SummarizedExperiment::SummarizedExperiment(
  list(tpm = unname(genes), doubled = 2 * unname(genes)),
  colData = patients, rowRanges = GenomicRanges::GRanges(c(TP53 = "1:1-5", MYC = "2:1-5"))
), "summarized-experiment.rds")

# The chip of seeds/affymetrix/text.cel and text.cdf in the binary formats.
encode_int <- function(x, size = 4) writeBin(as.integer(x), raw(), size, endian)
encode_float <- function(x) writeBin(x, raw(), 4, endian)
encode_text <- function(x) c(encode_int(nchar(x)), charToRaw(x))
encode_wide <- function(x) c(encode_int(nchar(x)), encode_int(utf8ToInt(x), 2))
intensities <- c(10.5, 20.5, 30.5, 40.5)
endian <- "little"
writeBin(c(
  encode_int(c(64, 4, 2, 2, 4)), encode_text("DatHeader=scan Tiny.1sq end"), encode_text(""), encode_text(""), raw(16),
  sapply(intensities, function(x) c(encode_float(c(x, 1)), encode_int(9, 2)))
), "seeds/affymetrix/version-4.cel")
name <- c(charToRaw("1_at"), raw(60))
encode_probe <- function(x, y, bases) c(raw(4), encode_int(c(x, y), 2), raw(4), charToRaw(bases))
writeBin(c(
  encode_int(c(67, 1)), encode_int(c(2, 2), 2), encode_int(c(1, 0, 0)), name,
  encode_int(92), raw(7), encode_int(1), raw(9), encode_int(1:2), raw(10),
  name, encode_probe(0, 1, "ta"), encode_probe(1, 1, "aa")
), "seeds/affymetrix/binary.cdf")
endian <- "big"
header <- c(
  encode_text("affymetrix-calvin-intensity"), encode_text(""), encode_wide(""), encode_wide(""), encode_int(3),
  encode_wide("affymetrix-array-type"), encode_int(8), encode_int(utf8ToInt("Tiny"), 2), encode_wide(""),
  encode_wide("affymetrix-cel-cols"), encode_int(c(4, 2)), encode_wide(""),
  encode_wide("affymetrix-cel-rows"), encode_int(c(4, 2)), encode_wide("")
)
group <- 10 + length(header)
writeBin(c(
  as.raw(c(59, 1)), encode_int(c(1, group)), header, encode_int(c(0, group + 8, group + 38, 0)),
  encode_wide("Intensity"), encode_float(intensities)
), "seeds/affymetrix/console.cel")
