/* The C API of progsig (docs/c-api.md). Link with libprogsig_c.so.
 *
 * A call runs one command: create it, bind its inputs, start it, poll or cancel it, read its output, destroy it.
 * Calls are independent, and any number can run at once. Use each call from one thread at a time; only
 * progsig_cancel_call() may overlap other functions. No function prints, exits, calls back or throws.
 *
 * Strings are null-terminated UTF-8. Arguments are copied, except the values of a matrix. A pointer may be null only
 * where this is stated, or where it is an array with no elements. */
#ifndef PROGSIG_H
#define PROGSIG_H

/* NOLINTBEGIN(modernize-*,readability-identifier-naming,performance-enum-size): this header is C */
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum progsig_status {
    PROGSIG_OK = 0,
    PROGSIG_INPUT_ERROR = 1,   /* invalid data or settings */
    PROGSIG_FIT_ERROR = 2,     /* a model or statistic is undefined for the data */
    PROGSIG_CANCELLED = 3,     /* after progsig_cancel_call(); no output directory was changed */
    PROGSIG_OUT_OF_MEMORY = 4, /* an allocation failed */
    PROGSIG_USAGE_ERROR = 5,   /* a null pointer, or a function that is invalid in the call's state */
    PROGSIG_OTHER_ERROR = 6    /* such as a file that cannot be written */
} progsig_status;

/* Returns the message of the last function that failed on this thread. It is valid until the next one fails. */
const char* progsig_get_last_error(void);
/* Returns the library's version, such as "0.1.0". The layout of the structs may change with each minor version. */
const char* progsig_get_version(void);

/* Data. The same structs describe inputs and outputs. */

/* Cell i is strings[i], unless that or `strings` is null. Otherwise it is numbers[i], where NaN is a missing value; if
 * `numbers` is null too, it is missing. In an output, `strings` is null if no cell is a string, `numbers` is never
 * null for a table with rows, and numbers[i] is NaN for a string. */
typedef struct progsig_column {
    const char* name;
    const double* numbers;      /* one per row */
    const char* const* strings; /* one per row */
} progsig_column;

typedef struct progsig_table {
    const char* name; /* of a result, as in docs/outputs.md; of an input, its label in messages */
    size_t row_count;
    size_t column_count;
    const progsig_column* columns;
} progsig_table;

/* Oriented as in a file: usually features in rows and samples in columns. NaN is a missing value. */
typedef struct progsig_matrix {
    const char* name;     /* its label in messages */
    const double* values; /* element (i, j) is values[i * row_stride + j * column_stride] */
    size_t row_count;
    size_t column_count;
    size_t row_stride; /* in elements, at least 1 */
    size_t column_stride;
    const char* const* row_names;
    const char* const* column_names;
} progsig_matrix;

typedef struct progsig_gene_set {
    const char* name;
    size_t gene_count;
    const char* const* genes;
} progsig_gene_set;

typedef enum progsig_severity { PROGSIG_NOTE = 0, PROGSIG_WARNING = 1 } progsig_severity;

typedef struct progsig_note {
    const char* section; /* the id of the report section that shows it */
    progsig_severity severity;
    const char* text;
} progsig_note;

/* A paragraph for a paper's Methods. */
typedef struct progsig_method {
    const char* title;
    const char* text;
    size_t reference_count;
    const char* const* references;
} progsig_method;

/* Everything that the report and its figures are made from. */
typedef struct progsig_results {
    size_t table_count;
    const progsig_table* tables;
    size_t note_count;
    const progsig_note* notes;
    size_t method_count;
    const progsig_method* methods;
} progsig_results;

typedef struct progsig_model {
    const char* json;       /* the text of model.json; pass it to progsig_bind_bytes() to apply the model */
    const char* name;       /* such as "lasso+stepcox-both" */
    const char* outcome;    /* such as "os" */
    double cut_off;         /* a score above it is "high"; NaN if there is none */
    progsig_table features; /* feature, coefficient (NaN unless the model is linear), importance */
} progsig_model;

typedef enum progsig_shape_kind {
    PROGSIG_LINES = 0,    /* open paths */
    PROGSIG_POLYGONS = 1, /* closed paths */
    PROGSIG_DOTS = 2,     /* a filled circle at each point */
    PROGSIG_TEXT = 3,     /* one line, whose baseline passes through the only point */
    PROGSIG_IMAGE = 4     /* a raster, centred on the only point */
} progsig_shape_kind;

/* Lengths are in points (1/72 inch), from the top left of the figure. Members of other kinds are zero. */
typedef struct progsig_shape {
    progsig_shape_kind kind;
    size_t point_count;
    const double* x;
    const double* y;
    uint32_t colour; /* 0xRRGGBBAA: of the lines, dots or text */
    /* Lines and polygons. */
    size_t path_count;
    const size_t* path_lengths; /* they sum to point_count */
    uint32_t fill;              /* 0xRRGGBBAA */
    double line_width;
    bool is_dashed;
    /* Dots. */
    double radius;
    /* Text. */
    const char* text;
    double font_size;
    double alignment; /* the position of the point along the text: 0 left, 0.5 centre, 1 right */
    double angle;     /* degrees anticlockwise */
    bool is_bold;
    /* Images. */
    double width;
    double height;
    size_t pixel_row_count;
    size_t pixel_column_count;
    const uint32_t* pixels; /* 0xRRGGBB, row by row from the top */
} progsig_shape;

typedef struct progsig_figure {
    double width; /* points */
    double height;
    size_t shape_count;
    const progsig_shape* shapes; /* in painting order */
} progsig_figure;

/* What a command produced. Parts that it does not produce are empty. */
typedef struct progsig_output {
    const char* text; /* what the command prints, unless that is a table; the summary of a study; an SVG or PDF file */
    size_t text_size; /* in bytes, without the terminator; a PDF file contains null bytes */
    progsig_results results;
    const char* main_table; /* the name of the table that the command prints, or "" */
    size_t model_count;
    const progsig_model* models;  /* in the order of the study file, so that the final model is last */
    const progsig_figure* figure; /* null except for the command "figure" with the format "shapes" */
} progsig_output;

/* Commands. These tables are valid until the process ends. */

/* Columns: command, group, summary. The group "Stored results" exists only in this API. */
progsig_status progsig_list_commands(const progsig_table** commands);
/* Columns: name, type (number, count, logical, text, data, choice), length (one, any), default, help.
 * Every command also accepts the keys seed, threads and quiet. */
progsig_status progsig_list_options(const char* command, const progsig_table** options);
/* Sets *is_clinical to whether a column of a table with samples in rows would be read as clinical, not as a gene. */
progsig_status progsig_detect_clinical_name(const char* column, bool* is_clinical);

/* Calls. */

typedef struct progsig_call progsig_call;

/* `settings` is TOML with the command's options; for train, run and check without the key `study`, it also holds the
 * study itself. `label` names the settings in messages. Relative input paths are resolved against its directory, which
 * is the working directory if it has no slash; `study`, `reference` and output paths always against the latter.
 * Fails for an unknown command or malformed TOML, and then sets *call
 * to null. Invalid keys and values are reported by progsig_get_output(). */
progsig_status progsig_create_call(const char* command, const char* settings, const char* label, progsig_call** call);
/* Cancels the call, waits for it to end, and frees it with its output. `call` may be null. */
void progsig_destroy_call(progsig_call* call);

/* Each of these supplies an input in place of a file, before the call starts. `key` is a path into the settings, such
 * as "expr", "cohort[0].expression" or "describe.pathways[1]". The input replaces any value there. Missing tables and
 * lists are created, and the index after a list's last element appends to it. */

/* matrix->values is borrowed: it must stay valid and unchanged until the call has finished or is destroyed. */
progsig_status progsig_bind_matrix(progsig_call* call, const char* key, const progsig_matrix* matrix);
progsig_status progsig_bind_table(progsig_call* call, const char* key, const progsig_table* table);
progsig_status progsig_bind_gene_sets(progsig_call* call, const char* key, const char* label,
                                      const progsig_gene_set* sets, size_t set_count);
/* The contents of a file in any supported format. Where the extension identifies the format, end `label` with it. */
progsig_status progsig_bind_bytes(progsig_call* call, const char* key, const char* label, const void* bytes,
                                  size_t size);
/* Supplies stored results to the commands "report", "figures" and "figure". */
progsig_status progsig_bind_results(progsig_call* call, const progsig_results* results);

/* Starts the call on a new thread, and returns at once. A call can be started only once. */
progsig_status progsig_start_call(progsig_call* call);

typedef struct progsig_message {
    progsig_severity severity;
    const char* text;
} progsig_message;

typedef struct progsig_progress {
    bool is_finished;
    const char* label; /* of the current loop, or of the last one */
    size_t done;       /* iterations; equal to `total` between loops */
    size_t total;
    size_t message_count;
    const progsig_message* messages; /* since the last poll */
} progsig_progress;

/* Waits until a started call finishes, but at most `timeout_ms`. The pointers in *progress are valid until the call is
 * polled again or destroyed. A call that failed is only reported as finished. */
progsig_status progsig_poll_call(progsig_call* call, uint32_t timeout_ms, progsig_progress* progress);
/* Requests that the call stops at its next check, and returns at once. `call` may be null. */
void progsig_cancel_call(progsig_call* call);

/* Waits until a started call finishes, and returns its status. *output is valid until the call is destroyed. After a
 * failure it is empty, with one exception: if a study fails after its first model, it holds the earlier models and
 * their tables. */
progsig_status progsig_get_output(progsig_call* call, const progsig_output** output);

#ifdef __cplusplus
}
#endif
/* NOLINTEND(modernize-*,readability-identifier-naming,performance-enum-size) */
#endif
