#pragma once
// Binary serialisation of cache entries. Only the build that wrote an entry reads it, so the layout may change.
// A layer lists its cached types in its own serialisation file, with PROGSIG_MEMBERS and PROGSIG_CACHED_TYPE.
#include <cereal/archives/binary.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/variant.hpp>
#include <cereal/types/vector.hpp>
#include <expected>
#include <sstream>

#include "cache/cache.hpp"
#include "core/matrix.hpp"
#include "core/results.hpp"

// A structured binding names every member, so a new one is a compile error here until it is listed.
#define PROGSIG_MEMBERS(Type, ...)                                                            \
    template <class Archive>                                                                  \
    void serialize(Archive& archive, Type& object) { /* NOLINT(bugprone-macro-parentheses) */ \
        auto& [__VA_ARGS__] = object;                                                         \
        archive(__VA_ARGS__);                                                                 \
    }

namespace progsig {
using OutputArchive = cereal::BinaryOutputArchive;
using InputArchive = cereal::BinaryInputArchive;

void save(OutputArchive& archive, const Matrix& matrix);
void load(InputArchive& archive, Matrix& matrix);
void save(OutputArchive& archive, const Table& table);
void load(InputArchive& archive, Table& table);

template <class Value, class Failure>
void save(OutputArchive& archive, const std::expected<Value, Failure>& result) {
    result ? archive(true, *result) : archive(false, result.error());
}

template <class Value, class Failure>
void load(InputArchive& archive, std::expected<Value, Failure>& result) {
    bool has_value = false;
    archive(has_value);
    if (!has_value) result = std::unexpected(Failure{});
    has_value ? archive(*result) : archive(result.error());
}

PROGSIG_MEMBERS(Results::NamedTable, name, table)
PROGSIG_MEMBERS(Results::Note, section, text, is_warning)
PROGSIG_MEMBERS(Results::Method, title, text, references)
PROGSIG_MEMBERS(Results, tables, notes, methods, excluded_sample_count)

template <class Value>
std::string encode_cache_value(const Value& value) {
    std::ostringstream bytes;
    OutputArchive archive(bytes);
    archive(value);
    return std::move(bytes).str();
}

template <class Value>
Value decode_cache_value(const std::string& bytes) {
    std::istringstream stream(bytes);
    InputArchive archive(stream);
    Value value{};
    archive(value);
    return value;
}

#define PROGSIG_CACHED_TYPE(...)                                       \
    template std::string encode_cache_value(const __VA_ARGS__& value); \
    template __VA_ARGS__ decode_cache_value(const std::string& bytes);
}  // namespace progsig
