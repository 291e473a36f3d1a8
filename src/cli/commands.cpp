#include "cli/command.hpp"
#include "core/errors.hpp"
#include "core/names.hpp"
#include "core/text.hpp"

// One line per command: its name, heading, summary, and the function, defined under commands/, that declares it.
// clang-format off
#define PROGSIG_COMMANDS(COMMAND) \
    COMMAND("demo", "Studies", "Run every stage on a simulated study, offline", declare_demo) \
    COMMAND("example", "Studies", "Write a study of real, public data and run it", declare_example) \
    COMMAND("init", "Studies", "Print a commented study file", declare_init) \
    COMMAND("check", "Studies", "Read a study and say what was understood and what would be dropped", declare_check) \
    COMMAND("train", "Studies", "Discover, screen, fit the grid, choose, and save the model", declare_train) \
    COMMAND("run", "Studies", "Train, then validate, describe and report", declare_run) \
    COMMAND("predict", "Studies", "Score new patients with a saved model", declare_predict) \
    COMMAND("merge", "Studies", "Finish a job from the files of its shards", declare_merge) \
    COMMAND("simulate", "Studies", "Write a simulated study in which the truth is known", declare_simulate) \
    COMMAND("screen", "Discovery", "Univariate Cox regression of every gene", declare_screen) \
    COMMAND("classify", "Studies", "Train and compare classifiers of a binary outcome", declare_classify) \
    COMMAND("evaluate", "Studies", "Validate a saved model or any score in a cohort", declare_evaluate) \
    COMMAND("manual", "Data", "Print the manual page, or completions for a shell", declare_manual) \
    COMMAND("resources", "Data", "List or download reference data", declare_resources) \
    COMMAND("convert", "Data", "Write a download of any known format as a clean table", declare_convert) \
    COMMAND("reannotate", "Data", "Give array probes their genes by matching sequences", declare_reannotate) \
    COMMAND("prepare", "Data", "Normalise, filter and batch-correct a matrix", declare_prepare) \
    COMMAND("tmb", "Data", "Mutational burden and mutated genes from MAF files", declare_tmb) \
    COMMAND("diffexp", "Discovery", "Differential expression by moderated t-tests", declare_diffexp) \
    COMMAND("aggregate", "Discovery", "Robust rank aggregation of fold changes over data sets", declare_aggregate) \
    COMMAND("regulators", "Discovery", "Find lncRNAs or miRNAs that go with immune pathways", declare_regulators) \
    COMMAND("coexpression", "Discovery", "Find features that correlate with immune genes", declare_coexpression) \
    COMMAND("cluster", "Discovery", "Group samples by consensus clustering", declare_cluster) \
    COMMAND("modules", "Discovery", "Find co-expression modules and their hubs (WGCNA)", declare_modules) \
    COMMAND("gsea", "Discovery", "Test gene sets between groups or on a ranked list", declare_gsea) \
    COMMAND("stability", "Discovery", "How often the lasso selects each gene under resampling", declare_stability) \
    COMMAND("describe", "Immune and therapy", "Relate a score to cell types, therapy and pathways", declare_describe) \
    COMMAND("immune", "Immune and therapy", "Estimate cell types in each sample", declare_immune) \
    COMMAND("tide", "Immune and therapy", "Predict response to checkpoint blockade with TIDE", declare_tide) \
    COMMAND("submap", "Immune and therapy", "Match classes with those of a labelled cohort", declare_submap) \
    COMMAND("drugs", "Immune and therapy", "Impute drug sensitivity from cell lines", declare_drugs) \
    COMMAND("cms", "Immune and therapy", "Call colorectal consensus molecular subtypes", declare_cms) \
    COMMAND("enrich", "Immune and therapy", "Over-representation of genes, or of miRNAs' targets", declare_enrich) \
    COMMAND("factors", "Immune and therapy", "Rank the transcription factors behind some genes", declare_factors) \
    COMMAND("hubs", "Immune and therapy", "Rank genes by their similarity in the Gene Ontology", declare_hubs) \
    // end of the list
// clang-format on

namespace progsig {
#define PROGSIG_DECLARE_COMMAND(name, group, summary, declare) void declare(Command&);
PROGSIG_COMMANDS(PROGSIG_DECLARE_COMMAND)

std::vector<CommandEntry> list_commands() {
#define PROGSIG_LIST_COMMAND(name, group, summary, declare) {name, group, summary, declare},
    return {PROGSIG_COMMANDS(PROGSIG_LIST_COMMAND)};
}

CommandEntry find_command(std::string_view name, const std::vector<CommandEntry>& entries) {
    if (const CommandEntry* entry = find_by_name(entries, name)) return *entry;
    throw InputError("'{}' is not a command. {}", name, format_suggestion(name, get_names(entries)));
}
}  // namespace progsig
