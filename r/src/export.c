#include <math.h>
#include <stdio.h>

#include "conversion.h"

/* Allocates element `index` of `list`, which protects it, and returns it. */
static SEXP allocate_element(SEXP list, size_t index, SEXPTYPE type, size_t length) {
    return SET_VECTOR_ELT(list, (R_xlen_t)index, Rf_allocVector(type, (R_xlen_t)length));
}

static void set_string(SEXP strings, size_t index, const char* text) {
    SET_STRING_ELT(strings, (R_xlen_t)index, Rf_mkCharCE(text, CE_UTF8));
}

static double convert_nan_to_na(double value) {
    return isnan(value) ? NA_REAL : value;
}

static void mark_as_data_frame(SEXP columns, size_t row_count) {
    SEXP row_names = PROTECT(Rf_allocVector(INTSXP, 2));
    INTEGER(row_names)[0] = NA_INTEGER;
    INTEGER(row_names)[1] = -(int)row_count;
    Rf_setAttrib(columns, R_RowNamesSymbol, row_names);
    Rf_setAttrib(columns, R_ClassSymbol, PROTECT(Rf_mkString("data.frame")));
    UNPROTECT(2);
}

SEXP export_string(const char* text) {
    return Rf_ScalarString(Rf_mkCharCE(text, CE_UTF8));
}

static SEXP export_numbers(const double* values, size_t count) {
    SEXP numbers = Rf_allocVector(REALSXP, (R_xlen_t)count);
    double* const target = REAL(numbers);
    for (size_t i = 0; i < count; ++i) target[i] = convert_nan_to_na(values[i]);
    return numbers;
}

static SEXP export_column(const progsig_column* column, size_t row_count) {
    if (column->strings == NULL) return export_numbers(column->numbers, row_count);
    SEXP strings = PROTECT(Rf_allocVector(STRSXP, (R_xlen_t)row_count));
    bool has_numbers = false;
    for (size_t row = 0; row < row_count; ++row) {
        const double number = column->numbers[row];
        if (column->strings[row] != NULL) {
            set_string(strings, row, column->strings[row]);
        } else if (isnan(number)) {
            SET_STRING_ELT(strings, (R_xlen_t)row, NA_STRING);
        } else {
            char digits[32];
            snprintf(digits, sizeof digits, "%.10g", number + 0.0); /* adding zero turns -0 into 0 */
            set_string(strings, row, !isinf(number) ? digits : number > 0 ? "Inf" : "-Inf");
            has_numbers = true;
        }
    }
    if (has_numbers) {
        SEXP numbers = PROTECT(export_numbers(column->numbers, row_count));
        Rf_setAttrib(strings, Rf_install("numbers"), numbers);
        UNPROTECT(1);
    }
    UNPROTECT(1);
    return strings;
}

SEXP export_table(const progsig_table* table) {
    SEXP columns = PROTECT(Rf_allocVector(VECSXP, (R_xlen_t)table->column_count));
    SEXP names = PROTECT(Rf_allocVector(STRSXP, (R_xlen_t)table->column_count));
    for (size_t j = 0; j < table->column_count; ++j) {
        set_string(names, j, table->columns[j].name);
        SET_VECTOR_ELT(columns, (R_xlen_t)j, export_column(&table->columns[j], table->row_count));
    }
    Rf_setAttrib(columns, R_NamesSymbol, names);
    mark_as_data_frame(columns, table->row_count);
    UNPROTECT(2);
    return columns;
}

static SEXP export_notes(const progsig_note* notes, size_t count) {
    SEXP columns = PROTECT(MAKE_LIST("section", "level", "text"));
    for (size_t j = 0; j < 3; ++j) allocate_element(columns, j, STRSXP, count);
    for (size_t i = 0; i < count; ++i) {
        set_string(VECTOR_ELT(columns, 0), i, notes[i].section);
        set_string(VECTOR_ELT(columns, 1), i, notes[i].severity == PROGSIG_WARNING ? "warning" : "note");
        set_string(VECTOR_ELT(columns, 2), i, notes[i].text);
    }
    mark_as_data_frame(columns, count);
    UNPROTECT(1);
    return columns;
}

static SEXP export_method(const progsig_method* method) {
    SEXP fields = PROTECT(MAKE_LIST("title", "text", "references"));
    SET_VECTOR_ELT(fields, 0, export_string(method->title));
    SET_VECTOR_ELT(fields, 1, export_string(method->text));
    SEXP references = allocate_element(fields, 2, STRSXP, method->reference_count);
    for (size_t i = 0; i < method->reference_count; ++i) set_string(references, i, method->references[i]);
    UNPROTECT(1);
    return fields;
}

static SEXP export_results(const progsig_results* results) {
    SEXP fields = PROTECT(MAKE_LIST("tables", "notes", "methods"));
    SEXP names = PROTECT(Rf_allocVector(STRSXP, (R_xlen_t)results->table_count));
    SEXP tables = allocate_element(fields, 0, VECSXP, results->table_count);
    for (size_t i = 0; i < results->table_count; ++i) {
        set_string(names, i, results->tables[i].name);
        SET_VECTOR_ELT(tables, (R_xlen_t)i, export_table(&results->tables[i]));
    }
    Rf_setAttrib(tables, R_NamesSymbol, names);
    SET_VECTOR_ELT(fields, 1, export_notes(results->notes, results->note_count));
    SEXP methods = allocate_element(fields, 2, VECSXP, results->method_count);
    for (size_t i = 0; i < results->method_count; ++i)
        SET_VECTOR_ELT(methods, (R_xlen_t)i, export_method(&results->methods[i]));
    UNPROTECT(2);
    return fields;
}

static SEXP export_model(const progsig_model* model) {
    SEXP fields = PROTECT(MAKE_LIST("name", "outcome", "features", "cut_off", "json"));
    SET_VECTOR_ELT(fields, 0, export_string(model->name));
    SET_VECTOR_ELT(fields, 1, export_string(model->outcome));
    SET_VECTOR_ELT(fields, 2, export_table(&model->features));
    SET_VECTOR_ELT(fields, 3, Rf_ScalarReal(convert_nan_to_na(model->cut_off)));
    SET_VECTOR_ELT(fields, 4, export_string(model->json));
    UNPROTECT(1);
    return fields;
}

static SEXP export_colour(uint32_t rgba) {
    char text[16];
    snprintf(text, sizeof text, "#%08lx", (unsigned long)rgba);
    return Rf_mkString(text);
}

static SEXP export_shape(const progsig_shape* shape) {
    static const char* const kind_names[] = {"lines", "polygons", "dots", "text", "image"};
    SEXP fields = PROTECT(MAKE_LIST("kind", "x", "y", "colour", "fill", "text", "is_dashed", "is_bold", "path_lengths",
                                    "pixels", "line_width", "radius", "font_size", "alignment", "angle", "width",
                                    "height", "pixel_column_count"));
    R_xlen_t index = 0;
    SET_VECTOR_ELT(fields, index++, Rf_mkString(kind_names[shape->kind]));
    SET_VECTOR_ELT(fields, index++, export_numbers(shape->x, shape->point_count));
    SET_VECTOR_ELT(fields, index++, export_numbers(shape->y, shape->point_count));
    SET_VECTOR_ELT(fields, index++, export_colour(shape->colour));
    SET_VECTOR_ELT(fields, index++, export_colour(shape->fill));
    SET_VECTOR_ELT(fields, index++, export_string(shape->text != NULL ? shape->text : ""));
    SET_VECTOR_ELT(fields, index++, Rf_ScalarLogical(shape->is_dashed));
    SET_VECTOR_ELT(fields, index++, Rf_ScalarLogical(shape->is_bold));
    int* const path_lengths = INTEGER(allocate_element(fields, (size_t)index++, INTSXP, shape->path_count));
    for (size_t i = 0; i < shape->path_count; ++i) path_lengths[i] = (int)shape->path_lengths[i];
    const size_t pixel_count = shape->pixel_row_count * shape->pixel_column_count;
    int* const pixels = INTEGER(allocate_element(fields, (size_t)index++, INTSXP, pixel_count));
    for (size_t i = 0; i < pixel_count; ++i) pixels[i] = (int)shape->pixels[i];
    const double numbers[] = {shape->line_width, shape->radius, shape->font_size, shape->alignment,
                              shape->angle,      shape->width,  shape->height,    (double)shape->pixel_column_count};
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; ++i)
        SET_VECTOR_ELT(fields, index++, Rf_ScalarReal(numbers[i]));
    UNPROTECT(1);
    return fields;
}

static SEXP export_figure(const progsig_figure* figure) {
    SEXP fields = PROTECT(MAKE_LIST("width", "height", "shapes"));
    SET_VECTOR_ELT(fields, 0, Rf_ScalarReal(figure->width));
    SET_VECTOR_ELT(fields, 1, Rf_ScalarReal(figure->height));
    SEXP shapes = allocate_element(fields, 2, VECSXP, figure->shape_count);
    for (size_t i = 0; i < figure->shape_count; ++i)
        SET_VECTOR_ELT(shapes, (R_xlen_t)i, export_shape(&figure->shapes[i]));
    UNPROTECT(1);
    return fields;
}

SEXP export_progress(const progsig_progress* progress) {
    SEXP fields = PROTECT(MAKE_LIST("is_finished", "label", "fraction", "messages", "is_warning"));
    SET_VECTOR_ELT(fields, 0, Rf_ScalarLogical(progress->is_finished));
    SET_VECTOR_ELT(fields, 1, export_string(progress->label));
    SET_VECTOR_ELT(
        fields, 2,
        Rf_ScalarReal(progress->done < progress->total ? (double)progress->done / (double)progress->total : 1));
    SEXP messages = allocate_element(fields, 3, STRSXP, progress->message_count);
    SEXP is_warning = allocate_element(fields, 4, LGLSXP, progress->message_count);
    for (size_t i = 0; i < progress->message_count; ++i) {
        set_string(messages, i, progress->messages[i].text);
        LOGICAL(is_warning)[i] = progress->messages[i].severity == PROGSIG_WARNING;
    }
    UNPROTECT(1);
    return fields;
}

SEXP export_output(const progsig_output* output) {
    SEXP fields = PROTECT(MAKE_LIST("text", "results", "main_table", "models", "figure"));
    SET_VECTOR_ELT(fields, 0, export_string(output->text));
    SET_VECTOR_ELT(fields, 1, export_results(&output->results));
    SET_VECTOR_ELT(fields, 2, export_string(output->main_table));
    SEXP models = allocate_element(fields, 3, VECSXP, output->model_count);
    for (size_t i = 0; i < output->model_count; ++i)
        SET_VECTOR_ELT(models, (R_xlen_t)i, export_model(&output->models[i]));
    if (output->figure != NULL) SET_VECTOR_ELT(fields, 4, export_figure(output->figure));
    UNPROTECT(1);
    return fields;
}
