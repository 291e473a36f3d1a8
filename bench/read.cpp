// Times reading a matrix from a file, on one thread.
#include <print>

#include "io/assay_reader.hpp"
#include "measure.hpp"
#include "stats/summary.hpp"

int main(int argc, char** argv) try {
    using namespace progsig;
    if (argc != 2) {
        std::print(stderr, "usage: bench_read MATRIX\n");
        return 2;
    }
    bench::measure_cpu_time([&] { (void)read_assay(argv[1]); }, 7);
    std::print("answer\tmean {:.9f}\n", compute_mean(read_assay(argv[1]).values.values()));
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
