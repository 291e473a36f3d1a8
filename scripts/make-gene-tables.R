#!/usr/bin/env Rscript
# Writes assets/genes.tsv.gz and assets/go-immune.gmt.gz. Run it from the top of the source tree.
# Needs Bioconductor's org.Hs.eg.db and GO.db (Debian: r-bioc-org.hs.eg.db, r-bioc-go.db),
# by Marc Carlson, Artistic-2.0.
# Their data are NCBI Gene's (public domain) and the Gene Ontology Consortium's (CC BY 4.0).
suppressPackageStartupMessages(library(org.Hs.eg.db))

split_by_gene <- function(map) {
  pairs <- AnnotationDbi::toTable(map)
  split(pairs[[2]], pairs$gene_id)
}
join_sorted <- function(lists) {
  vapply(lists, function(x) paste(sort(as.character(x), method = "radix"), collapse = "|"), "")
}
write_gzipped <- function(lines, path) {
  file <- gzfile(path, "wb", compression = 9)
  on.exit(close(file))
  writeLines(lines, file)
}

symbol <- unlist(split_by_gene(org.Hs.egSYMBOL))
entrez <- names(symbol)
title <- unlist(split_by_gene(org.Hs.egGENENAME))[entrez]
type <- unlist(split_by_gene(org.Hs.egGENETYPE))[entrez]
ensembl <- join_sorted(split_by_gene(org.Hs.egENSEMBL)[entrez])
aliases <- join_sorted(Map(setdiff, split_by_gene(org.Hs.egALIAS2EG)[entrez], symbol))

# NCBI's "ncRNA" holds long and short RNAs alike; the gene's full name tells them apart.
short_rna <- "^(RNA, (Ro60|7S|U[0-9]|variant)|vault RNA|small (Cajal|NF90|nucle(ol)?ar RNA,)|piwi-interacting)"
biotype <- setNames(rep("other", length(entrez)), entrez)
biotype[type == "protein-coding"] <- "protein_coding"
biotype[type == "pseudo"] <- "pseudogene"
biotype[type == "ncRNA" & !grepl(short_rna, title)] <- "lncRNA"
biotype[type == "ncRNA" & grepl("^microRNA ", title)] <- "miRNA"

unnamed <- startsWith(symbol, "LOC") & ensembl == "" & aliases == ""
is_retained <- !(type %in% c("biological-region", "unknown", "tRNA")) & !(unnamed & type != "protein-coding")
rows <- paste(entrez, symbol, biotype, ensembl, aliases, sep = "\t")[is_retained]
write_gzipped(rows[order(as.numeric(entrez[is_retained]))], "assets/genes.tsv.gz")

# A pathway is the genes under some GO terms. GO has no terms for protein families, so a family is the genes under
# a wider term whose full names match a pattern.
define_pathway <- function(terms, family = "") list(terms = paste0("GO:", terms), family = family)
tgf_family <- paste0(
  "^(transforming growth factor beta|bone morphogenetic|growth differentiation|inhibin|nodal|left-right|",
  "myostatin|anti-Mullerian)"
)
tnf_family <- "^(TNF superfamily|tumor necrosis factor$|lymphotoxin|CD70|CD40 ligand|Fas ligand|ectodysplasin A$)"
pathways <- list(
  Antigen_Processing_and_Presentation = define_pathway(c("0019882", "0023023")),
  Antimicrobials = define_pathway(c("0019730", "0042742", "0051607", "0050832")),
  BCR_Signaling_Pathway = define_pathway("0050853"),
  Chemokines = define_pathway(c("0008009", "0042379")),
  Chemokine_Receptors = define_pathway("0004950"),
  Cytokines = define_pathway("0048018"),
  Cytokine_Receptors = define_pathway(c("0004896", "0008528", "0004879", "0019199", "0005035")),
  Interferons = define_pathway("0048018", "^interferon"),
  Interferon_Receptors = define_pathway("0004904"),
  Interleukins = define_pathway("0048018", "^interleukin"),
  Interleukin_Receptors = define_pathway("0004896", "^interleukin"),
  Natural_Killer_Cell_Cytotoxicity = define_pathway(c("0002228", "0030101")),
  TCR_Signaling_Pathway = define_pathway("0050852"),
  TGFb_Family_Members = define_pathway("0048018", tgf_family),
  TGFb_Family_Receptors = define_pathway("0004675"),
  TNF_Family_Members = define_pathway("0032813", tnf_family),
  TNF_Family_Receptors = define_pathway("0003674", "^TNF receptor superfamily")
)
format_gmt_line <- function(name, pathway) {
  members <- unique(unlist(AnnotationDbi::mget(pathway$terms, org.Hs.egGO2ALLEGS)))
  members <- members[grepl(pathway$family, title[members])]
  genes <- sort(unique(symbol[members]), method = "radix")
  paste(c(name, paste(pathway$terms, collapse = " "), genes), collapse = "\t")
}
write_gzipped(mapply(format_gmt_line, names(pathways), pathways), "assets/go-immune.gmt.gz")
