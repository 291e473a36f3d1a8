#include "core/random.hpp"

#include <numbers>

namespace progsig {
namespace {
// SplitMix64 (Steele, Lea and Flood 2014).
std::uint64_t mix_bits(std::uint64_t value) {
    value += 0x9e3779b97f4a7c15ULL;
    value = (value ^ (value >> 30U)) * 0xbf58476d1ce4e5b9ULL;
    value = (value ^ (value >> 27U)) * 0x94d049bb133111ebULL;
    return value ^ (value >> 31U);
}
}  // namespace

Random::Random(std::uint64_t seed, std::string_view task, std::uint64_t index) {
    std::uint64_t key = mix_bits(seed);
    for (const char character : task) key = mix_bits(key ^ static_cast<unsigned char>(character));
    key = mix_bits(key) ^ index;
    for (std::uint64_t& state_word : state_) state_word = key = mix_bits(key);
}

// Box and Muller 1958.
double Random::draw_normal() {
    const double radius = std::sqrt(-2 * std::log(draw_uniform()));
    return radius * std::cos(2 * std::numbers::pi * draw_uniform());
}

Indices Random::draw_sample(size_t population_size, size_t sample_size) {
    Indices indices = make_index_range(population_size);
    for (size_t i = 0; i < sample_size; ++i) std::swap(indices[i], indices[i + draw_index(population_size - i)]);
    indices.resize(sample_size);
    return indices;
}

Indices Random::draw_bootstrap_sample(size_t population_size) {
    Indices indices(population_size);
    for (size_t& index : indices) index = draw_index(population_size);
    return indices;
}
}  // namespace progsig
