// score MODEL EXPR: scores the patients in a matrix through the C API, and prints the rows of the predictions.
#include <progsig.h>
#include <stdio.h>
#include <string.h>

static void print_rows(const progsig_table* table) {
    for (size_t row = 0; row < table->row_count; ++row)
        for (size_t j = 0; j < table->column_count; ++j) {
            const progsig_column* column = &table->columns[j];
            if (column->strings != NULL && column->strings[row] != NULL)
                fputs(column->strings[row], stdout);
            else
                printf("%.10g", column->numbers[row]);
            putchar(j + 1 < table->column_count ? '\t' : '\n');
        }
}

int main(int count, char** arguments) {
    char settings[8192];
    if (count != 3 || snprintf(settings, sizeof settings, "model = '%s'\nexpr = '%s'", arguments[1], arguments[2]) >=
                          (int)sizeof settings) {
        fputs("usage: score MODEL EXPR\n", stderr);
        return 2;
    }
    progsig_call* call = NULL;
    const progsig_output* output = NULL;
    progsig_status status = progsig_create_call("predict", settings, "score", &call);
    if (status == PROGSIG_OK) status = progsig_start_call(call);
    if (status == PROGSIG_OK) status = progsig_get_output(call, &output);
    if (status != PROGSIG_OK) fprintf(stderr, "%s\n", progsig_get_last_error());
    for (size_t i = 0; status == PROGSIG_OK && i < output->results.table_count; ++i)
        if (strcmp(output->results.tables[i].name, output->main_table) == 0) print_rows(&output->results.tables[i]);
    progsig_destroy_call(call);
    return status == PROGSIG_OK ? 0 : 2;
}
