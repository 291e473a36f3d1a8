#pragma once
#include <array>
#include <bit>
#include <utility>

#include "core/types.hpp"

namespace progsig {
/// xoshiro256++ (Blackman and Vigna 2021). A stream is determined by (seed, task, index), never by the thread.
/// The distributions are defined here because the standard library's differ between platforms.
class Random {
public:
    Random(std::uint64_t seed, std::string_view task, std::uint64_t index = 0);

    std::uint64_t draw_bits() {
        auto& [a, b, c, d] = state_;
        const std::uint64_t result = std::rotl(a + d, 23) + a;
        const std::uint64_t shifted = b << 17U;
        c ^= a;
        d ^= b;
        b ^= c;
        a ^= d;
        c ^= shifted;
        d = std::rotl(d, 45);
        return result;
    }
    /// Uniform on the open interval (0, 1).
    double draw_uniform() { return (static_cast<double>(draw_bits() >> 12U) + 0.5) * 0x1p-52; }
    /// Uniform on 0 to bound - 1. The bias, at most bound / 2^64, is negligible.
    size_t draw_index(size_t bound) {
        return static_cast<size_t>((static_cast<__uint128_t>(draw_bits()) * bound) >> 64U);
    }
    double draw_normal();

    template <class Container>
    void shuffle(Container& items) {
        for (size_t i = items.size(); i > 1; --i) std::swap(items[i - 1], items[draw_index(i)]);
    }
    /// Draws `sample_size` indices below `population_size` without replacement, in random order.
    Indices draw_sample(size_t population_size, size_t sample_size);
    /// Draws `population_size` indices below `population_size` with replacement.
    Indices draw_bootstrap_sample(size_t population_size);

private:
    std::array<std::uint64_t, 4> state_{};
};
}  // namespace progsig
