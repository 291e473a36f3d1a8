#pragma once
#include "core/matrix.hpp"
#include "core/outcome.hpp"

namespace progsig {
/// How tied event times enter the partial likelihood (Efron 1977; Breslow 1974).
enum class Ties { efron, breslow };

/// Follow-up in the layout of the partial likelihood. Its rows are the patients by stratum and then by descending time,
/// so that each risk set is the previous one plus some further rows. A patient who is censored before the stratum's
/// first event is in no risk set and has no row.
class RiskSets {
public:
    /// One event time. Rows begin to end - 1 join the risk set; those from first_event on have their event here.
    struct Time {
        std::uint32_t begin = 0;
        std::uint32_t first_event = 0;
        std::uint32_t end = 0;
        bool is_stratum_start = false;  // the risk set starts empty
    };

    explicit RiskSets(const Survival& y, Ties ties = Ties::efron) : RiskSets(y, make_index_range(y.size()), ties) {}
    /// For a subset of patients, so that a fold needs no copy of the data. A patient may be listed several times.
    RiskSets(const Survival& y, Indices patients, Ties ties = Ties::efron);

    [[nodiscard]] size_t row_count() const { return patients_.size(); }
    /// Each row's index in y.
    [[nodiscard]] const Indices& patients() const { return patients_; }
    [[nodiscard]] const std::vector<Time>& times() const { return times_; }
    /// The rows with an event, ascending.
    [[nodiscard]] const Indices& event_rows() const { return event_rows_; }
    [[nodiscard]] Ties ties() const { return ties_; }

    /// The rows of x (patients x features) in this order, centred within each stratum, which preserves the likelihood.
    /// A column that is constant within the strata becomes exactly zero.
    [[nodiscard]] Matrix reorder_and_centre(const Matrix& x) const;

private:
    Indices patients_;
    std::vector<Time> times_;
    Indices event_rows_;
    Indices stratum_ends_;
    Ties ties_;
};
}  // namespace progsig
