/* Conversions between R's values and the structs of progsig.h. A struct points into its R value and into memory from
 * R_alloc(), so it is valid until the .Call() returns. An R error leaks nothing. */
#ifndef PROGSIG_R_CONVERSION_H
#define PROGSIG_R_CONVERSION_H

#define R_NO_REMAP
#include <Rinternals.h>

#include "progsig.h"

/* `string` is a character vector of length 1. */
const char* import_string(SEXP string);
/* A double matrix with row and column names. Its values are borrowed. */
progsig_matrix import_matrix(SEXP matrix, const char* name);
/* A named list of double or character vectors of one length. */
progsig_table import_table(SEXP columns, const char* name);
/* A named list of character vectors. Returns one set per element. */
const progsig_gene_set* import_gene_sets(SEXP sets);
/* list(tables, notes, methods), as export_output() makes it. */
progsig_results import_results(SEXP results);

/* Returns a list with the given names, the last of which is "". */
#define MAKE_LIST(...) Rf_mkNamed(VECSXP, (const char*[]){__VA_ARGS__, ""})

SEXP export_string(const char* text);
/* Returns a data frame. A column with any string is character; if it also has numbers, its attribute `numbers` keeps
 * their exact values. */
SEXP export_table(const progsig_table* table);
/* list(is_finished, label, fraction, messages, is_warning) */
SEXP export_progress(const progsig_progress* progress);
/* list(text, results, main_table, models, figure) */
SEXP export_output(const progsig_output* output);

#endif
