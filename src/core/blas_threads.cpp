#include "core/blas_threads.hpp"

#include <cblas.h>

#include "core/execution_state.hpp"

namespace progsig {
namespace {
std::mutex blas_scope_mutex;
size_t blas_scope_count = 0;
int host_blas_thread_count = 1;
}  // namespace

SerialBlasScope::SerialBlasScope() : is_active_(get_execution_state() == nullptr) {
    if (!is_active_) return;
    const std::scoped_lock lock(blas_scope_mutex);
    if (blas_scope_count++ > 0) return;
    host_blas_thread_count = openblas_get_num_threads();
    openblas_set_num_threads(1);
}

SerialBlasScope::~SerialBlasScope() {
    if (!is_active_) return;
    const std::scoped_lock lock(blas_scope_mutex);
    if (--blas_scope_count == 0) openblas_set_num_threads(host_blas_thread_count);
}
}  // namespace progsig
