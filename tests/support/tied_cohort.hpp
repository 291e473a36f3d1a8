#pragma once
#include "core/outcome.hpp"

namespace progsig::testing {
/// Sixty patients with many tied times and scores, from formulas that are reproducible in R (i is 0 to 59).
struct TiedCohort {
    Vector score;
    Vector other_score;
    Survival survival;
    Survival stratified;  // by i %% 2
    Indices group;        // i %% 3

    TiedCohort() {
        for (size_t i = 0; i < 60; ++i) {
            const size_t tenths = i * 37 % 41;
            const size_t quarters = 1 + i * 29 % 17 + (41 - tenths) / 4;
            score.push_back(tenths / 10.0);
            other_score.push_back(i * 11 % 23 / 10.0 + score.back() / 2);
            survival.time.push_back(quarters / 4.0);
            survival.event.push_back(i * 7 % 10 < 7);
            stratified.stratum.push_back(i % 2);
            group.push_back(i % 3);
        }
        stratified.time = survival.time;
        stratified.event = survival.event;
    }
};
}  // namespace progsig::testing
