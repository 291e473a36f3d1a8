/* The routines of .Call(), each a wrapper of progsig.h. They return list(status, message, value), from which R raises
 * the condition. */
#include <R_ext/Rdynload.h>

#include "conversion.h"

static SEXP make_return_value(progsig_status status, SEXP value) {
    PROTECT(value);
    SEXP fields = PROTECT(MAKE_LIST("status", "message", "value"));
    SET_VECTOR_ELT(fields, 0, Rf_ScalarInteger((int)status));
    SET_VECTOR_ELT(fields, 1, export_string(status == PROGSIG_OK ? "" : progsig_get_last_error()));
    SET_VECTOR_ELT(fields, 2, value);
    UNPROTECT(2);
    return fields;
}

static SEXP list_options(SEXP command) {
    const progsig_table* table = NULL;
    const progsig_status status =
        Rf_isNull(command) ? progsig_list_commands(&table) : progsig_list_options(import_string(command), &table);
    return make_return_value(status, status == PROGSIG_OK ? export_table(table) : R_NilValue);
}

static SEXP detect_clinical_names(SEXP names) {
    SEXP flags = PROTECT(Rf_allocVector(LGLSXP, Rf_xlength(names)));
    progsig_status status = PROGSIG_OK;
    for (R_xlen_t i = 0; status == PROGSIG_OK && i < Rf_xlength(names); ++i) {
        bool is_clinical = false;
        status = progsig_detect_clinical_name(Rf_translateCharUTF8(STRING_ELT(names, i)), &is_clinical);
        LOGICAL(flags)[i] = is_clinical;
    }
    UNPROTECT(1);
    return make_return_value(status, flags);
}

/* A call is an external pointer, whose protected value is the list of the matrices that it borrows. */
static void finalise_call(SEXP handle) {
    progsig_destroy_call(R_ExternalPtrAddr(handle));
    R_ClearExternalPtr(handle);
    R_SetExternalPtrProtected(handle, R_NilValue);
}

static SEXP create_call(SEXP command, SEXP settings, SEXP label) {
    SEXP handle = PROTECT(R_MakeExternalPtr(NULL, R_NilValue, R_NilValue));
    R_RegisterCFinalizerEx(handle, finalise_call, TRUE);
    progsig_call* call = NULL;
    const progsig_status status =
        progsig_create_call(import_string(command), import_string(settings), import_string(label), &call);
    R_SetExternalPtrAddr(handle, call);
    UNPROTECT(1);
    return make_return_value(status, handle);
}

static SEXP destroy_call(SEXP handle) {
    finalise_call(handle);
    return make_return_value(PROGSIG_OK, R_NilValue);
}

/* `value` is a raw vector, a data frame, a matrix or a list of gene sets. */
static SEXP bind_input(SEXP handle, SEXP key_string, SEXP label_string, SEXP value) {
    progsig_call* call = R_ExternalPtrAddr(handle);
    const char* key = import_string(key_string);
    const char* label = import_string(label_string);
    progsig_status status = PROGSIG_OK;
    if (TYPEOF(value) == RAWSXP) {
        status = progsig_bind_bytes(call, key, label, RAW(value), (size_t)Rf_xlength(value));
    } else if (Rf_inherits(value, "data.frame")) {
        const progsig_table table = import_table(value, label);
        status = progsig_bind_table(call, key, &table);
    } else if (Rf_isMatrix(value)) {
        R_SetExternalPtrProtected(handle, Rf_cons(value, R_ExternalPtrProtected(handle)));
        const progsig_matrix matrix = import_matrix(value, label);
        status = progsig_bind_matrix(call, key, &matrix);
    } else {
        status = progsig_bind_gene_sets(call, key, label, import_gene_sets(value), (size_t)Rf_xlength(value));
    }
    return make_return_value(status, R_NilValue);
}

static SEXP bind_results(SEXP handle, SEXP value) {
    const progsig_results results = import_results(value);
    return make_return_value(progsig_bind_results(R_ExternalPtrAddr(handle), &results), R_NilValue);
}

static SEXP start_call(SEXP handle) {
    return make_return_value(progsig_start_call(R_ExternalPtrAddr(handle)), R_NilValue);
}

static SEXP poll_call(SEXP handle) {
    const uint32_t timeout_ms = 100;
    progsig_progress progress;
    const progsig_status status = progsig_poll_call(R_ExternalPtrAddr(handle), timeout_ms, &progress);
    SEXP fields = PROTECT(make_return_value(status, status == PROGSIG_OK ? export_progress(&progress) : R_NilValue));
    R_CheckUserInterrupt();
    UNPROTECT(1);
    return fields;
}

static SEXP get_output(SEXP handle) {
    const progsig_output* output = NULL;
    const progsig_status status = progsig_get_output(R_ExternalPtrAddr(handle), &output);
    return make_return_value(status, output != NULL ? export_output(output) : R_NilValue);
}

/* Casting through void (*)(void) avoids -Wcast-function-type. */
#define DECLARE_ROUTINE(name, argument_count) {#name, (DL_FUNC)(void (*)(void))(name), argument_count}

void R_init_progsig(DllInfo* library) { /* NOLINT(readability-identifier-naming) */
    static const R_CallMethodDef routines[] = {
        DECLARE_ROUTINE(list_options, 1), DECLARE_ROUTINE(detect_clinical_names, 1),
        DECLARE_ROUTINE(create_call, 3),  DECLARE_ROUTINE(destroy_call, 1),
        DECLARE_ROUTINE(bind_input, 4),   DECLARE_ROUTINE(bind_results, 2),
        DECLARE_ROUTINE(start_call, 1),   DECLARE_ROUTINE(poll_call, 1),
        DECLARE_ROUTINE(get_output, 1),   {NULL, NULL, 0},
    };
    R_registerRoutines(library, NULL, routines, NULL, NULL);
    R_useDynamicSymbols(library, FALSE);
}
