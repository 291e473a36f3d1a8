// train_and_score STUDY EXPR: trains a study's model, and prints the scores of the patients in a matrix.
#include <iostream>

#include "core/errors.hpp"
#include "io/output.hpp"
#include "run/job.hpp"
#include "study/jobs/predict.hpp"

int main(int count, char** arguments) {
    using namespace progsig;
    try {
        if (count != 3) throw InputError("usage: train_and_score STUDY EXPR");
        const TrainedStudy trained = run_job(read_study(arguments[1]), Job::train);
        if (!trained.failure.empty()) throw InputError("{}", trained.failure);
        std::cerr << job_summary(trained) << '\n';

        const std::string path = arguments[2];
        const PredictOptions options;
        Results notes;
        const Assay patients = prepare_for_scoring(load_assay(path, options.input, notes), path, options, notes);
        std::cout << table_text(predict(trained.last.signature, patients, path, options).table("predictions"));
        return 0;
    } catch (const Error& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
}
