#include <string.h>

#include "conversion.h"

#define ALLOCATE_ARRAY(type, count) ((type*)R_alloc((size_t)(count), sizeof(type)))

static void require_vector(SEXP value, int type, R_xlen_t length) {
    if (TYPEOF(value) != type || Rf_xlength(value) != length)
        Rf_error("expected a vector of type %s and length %.0f", Rf_type2char((SEXPTYPE)type), (double)length);
}

/* NA becomes `na_text`. A vector of length 0 may be NULL. */
static const char** import_strings(SEXP strings, R_xlen_t length, const char* na_text) {
    if (length > 0) require_vector(strings, STRSXP, length);
    const char** texts = ALLOCATE_ARRAY(const char*, length);
    for (R_xlen_t i = 0; i < length; ++i)
        texts[i] = STRING_ELT(strings, i) == NA_STRING ? na_text : Rf_translateCharUTF8(STRING_ELT(strings, i));
    return texts;
}

static const char** import_list_names(SEXP list) {
    require_vector(list, VECSXP, Rf_xlength(list));
    SEXP names = PROTECT(Rf_getAttrib(list, R_NamesSymbol));
    const char** texts = import_strings(names, Rf_xlength(list), "NA");
    UNPROTECT(1);
    return texts;
}

static SEXP get_list_element(SEXP list, const char* name) {
    const char** names = import_list_names(list);
    for (R_xlen_t i = 0; i < Rf_xlength(list); ++i)
        if (strcmp(names[i], name) == 0) return VECTOR_ELT(list, i);
    Rf_error("expected a list with the element '%s'", name);
}

const char* import_string(SEXP string) {
    return import_strings(string, 1, "NA")[0];
}

progsig_matrix import_matrix(SEXP matrix, const char* name) {
    const R_xlen_t row_count = Rf_nrows(matrix);
    const R_xlen_t column_count = Rf_ncols(matrix);
    require_vector(matrix, REALSXP, row_count * column_count);
    SEXP names = Rf_getAttrib(matrix, R_DimNamesSymbol);
    require_vector(names, VECSXP, 2);
    return (progsig_matrix){
        .name = name,
        .values = REAL_RO(matrix),
        .row_count = (size_t)row_count,
        .column_count = (size_t)column_count,
        .row_stride = 1,
        .column_stride = row_count > 0 ? (size_t)row_count : 1,
        .row_names = import_strings(VECTOR_ELT(names, 0), row_count, "NA"),
        .column_names = import_strings(VECTOR_ELT(names, 1), column_count, "NA"),
    };
}

static progsig_column import_column(SEXP values, const char* name, R_xlen_t row_count) {
    if (TYPEOF(values) == REALSXP) {
        require_vector(values, REALSXP, row_count);
        return (progsig_column){name, REAL_RO(values), NULL};
    }
    const char** strings = import_strings(values, row_count, NULL);
    SEXP numbers = Rf_getAttrib(values, Rf_install("numbers"));
    if (TYPEOF(numbers) != REALSXP || Rf_xlength(numbers) != row_count) return (progsig_column){name, NULL, strings};
    for (R_xlen_t row = 0; row < row_count; ++row)
        if (!ISNAN(REAL_ELT(numbers, row))) strings[row] = NULL;
    return (progsig_column){name, REAL_RO(numbers), strings};
}

progsig_table import_table(SEXP columns, const char* name) {
    const char** names = import_list_names(columns);
    const R_xlen_t column_count = Rf_xlength(columns);
    const R_xlen_t row_count = column_count == 0 ? 0 : Rf_xlength(VECTOR_ELT(columns, 0));
    progsig_column* imported = ALLOCATE_ARRAY(progsig_column, column_count);
    for (R_xlen_t j = 0; j < column_count; ++j)
        imported[j] = import_column(VECTOR_ELT(columns, j), names[j], row_count);
    return (progsig_table){name, (size_t)row_count, (size_t)column_count, imported};
}

const progsig_gene_set* import_gene_sets(SEXP sets) {
    const char** names = import_list_names(sets);
    progsig_gene_set* imported = ALLOCATE_ARRAY(progsig_gene_set, Rf_xlength(sets));
    for (R_xlen_t i = 0; i < Rf_xlength(sets); ++i) {
        const R_xlen_t gene_count = Rf_xlength(VECTOR_ELT(sets, i));
        imported[i] =
            (progsig_gene_set){names[i], (size_t)gene_count, import_strings(VECTOR_ELT(sets, i), gene_count, "NA")};
    }
    return imported;
}

static const progsig_note* import_notes(SEXP notes, R_xlen_t count) {
    const char** sections = import_strings(get_list_element(notes, "section"), count, "");
    const char** levels = import_strings(get_list_element(notes, "level"), count, "");
    const char** texts = import_strings(get_list_element(notes, "text"), count, "");
    progsig_note* imported = ALLOCATE_ARRAY(progsig_note, count);
    for (R_xlen_t i = 0; i < count; ++i)
        imported[i] =
            (progsig_note){sections[i], strcmp(levels[i], "warning") == 0 ? PROGSIG_WARNING : PROGSIG_NOTE, texts[i]};
    return imported;
}

static const progsig_method* import_methods(SEXP methods) {
    require_vector(methods, VECSXP, Rf_xlength(methods));
    progsig_method* imported = ALLOCATE_ARRAY(progsig_method, Rf_xlength(methods));
    for (R_xlen_t i = 0; i < Rf_xlength(methods); ++i) {
        SEXP method = VECTOR_ELT(methods, i);
        SEXP references = get_list_element(method, "references");
        imported[i] = (progsig_method){import_string(get_list_element(method, "title")),
                                       import_string(get_list_element(method, "text")), (size_t)Rf_xlength(references),
                                       import_strings(references, Rf_xlength(references), "")};
    }
    return imported;
}

progsig_results import_results(SEXP results) {
    SEXP tables = get_list_element(results, "tables");
    SEXP notes = get_list_element(results, "notes");
    SEXP methods = get_list_element(results, "methods");
    const char** names = import_list_names(tables);
    progsig_table* imported = ALLOCATE_ARRAY(progsig_table, Rf_xlength(tables));
    for (R_xlen_t i = 0; i < Rf_xlength(tables); ++i) imported[i] = import_table(VECTOR_ELT(tables, i), names[i]);
    const R_xlen_t note_count = Rf_xlength(get_list_element(notes, "text"));
    return (progsig_results){
        .table_count = (size_t)Rf_xlength(tables),
        .tables = imported,
        .note_count = (size_t)note_count,
        .notes = import_notes(notes, note_count),
        .method_count = (size_t)Rf_xlength(methods),
        .methods = import_methods(methods),
    };
}
