#include "study/jobs/predict.hpp"

#include "cli/command.hpp"
#include "io/model_file.hpp"
#include "io/output.hpp"
#include "io/resources.hpp"
#include "report/patient_sheet.hpp"

namespace progsig {
void declare_predict(Command& command) {
    struct PredictFlags {
        InputSource model;
        InputSource expression;
        std::string pdf_path;
        PredictOptions options;
    };
    auto& flags = command.make_state<PredictFlags>();
    command.add_file("MODEL", flags.model, "A model.json");
    command.add_file("EXPR", flags.expression, "The patients' expression; no outcomes are needed");
    command.add_string("pdf", flags.pdf_path, "Also write this PDF, with a sheet for each patient");
    declare_options(command, flags.options);
    command.add_example("progsig predict results/model.json new_cohort.tsv");
    command.add_example("progsig predict results/model.json one_patient.tsv --reference TCGA --pdf patient.pdf");
    command.set_table_job("predictions", [&](const CommonOptions&) {
        flags.options.include_patient_sheets = !flags.pdf_path.empty();
        require_distinct_output(flags.pdf_path, command.get_input_paths());
        const Signature signature = read_model(flags.model);
        const std::string label = get_resource_label(flags.expression);
        Results results;
        const Assay assay = prepare_for_scoring(load_assay(flags.expression, flags.options.input, results), label,
                                                flags.options, results);
        results.merge(predict(signature, assay, label, flags.options));
        if (flags.options.include_patient_sheets) write_file(flags.pdf_path, render_pdf(draw_patient_sheets(results)));
        return results;
    });
}
}  // namespace progsig
