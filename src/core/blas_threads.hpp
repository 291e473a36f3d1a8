#pragma once

namespace progsig {
/// Holds OpenBLAS at one thread, since parallel_for manages all threads and a multithreaded BLAS would make sums depend
/// on the thread count. The last scope in the process to end restores the host's setting.
/// Inside an ExecutionContext, which holds one itself, it does nothing.
class SerialBlasScope {
public:
    SerialBlasScope();
    ~SerialBlasScope();
    SerialBlasScope(const SerialBlasScope&) = delete;
    SerialBlasScope& operator=(const SerialBlasScope&) = delete;

private:
    bool is_active_;
};
}  // namespace progsig
