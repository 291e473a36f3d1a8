#include "io/checksum.hpp"

#include <openssl/evp.h>
#include <openssl/sha.h>

#include <array>
#include <filesystem>
#include <fstream>
#include <memory>
#include <set>
#include <utility>

#include "core/format.hpp"
#include "core/parallel.hpp"
#include "io/memory_input.hpp"

namespace progsig {
namespace {
using Digest = std::array<unsigned char, SHA256_DIGEST_LENGTH>;

std::string format_hex_digest(const Digest& digest) {
    std::string text;
    for (const unsigned char byte : digest) text += format_text("{:02x}", byte);
    return text;
}

std::string compute_path_sha256(const std::string& path) {
    namespace fs = std::filesystem;
    if (fs::is_directory(path)) {
        std::set<fs::path> files;
        for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path))
            if (entry.is_regular_file()) files.insert(entry.path());
        std::string manifest;
        for (const fs::path& file : files)
            manifest += format_text("{}  {}\n", compute_path_sha256(file), file.lexically_relative(path).string());
        return compute_sha256(manifest);
    }
    const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context(EVP_MD_CTX_new(), EVP_MD_CTX_free);
    EVP_DigestInit(context.get(), EVP_sha256());
    std::ifstream file(path, std::ios::binary);
    for (std::string block(1 << 16, 0); file.read(block.data(), block.size()).gcount() > 0;)
        EVP_DigestUpdate(context.get(), block.data(), file.gcount());
    Digest digest{};
    EVP_DigestFinal(context.get(), digest.data(), nullptr);
    return format_hex_digest(digest);
}

/// Hashes the names and the digests of blocks of columns, which are computed in parallel.
std::string compute_matrix_sha256(const MatrixInput& matrix) {
    constexpr size_t block_width = 8;  // one cache line of a row-major matrix
    const size_t row_count = matrix.values.extent(0);
    const size_t column_count = matrix.values.extent(1);
    Names digests((column_count + block_width - 1) / block_width);
    parallel_for_blocks(column_count, block_width, [&](size_t begin, size_t end) {
        Vector block;
        block.reserve(row_count * (end - begin));
        for (size_t i = 0; i < row_count; ++i)
            for (size_t j = begin; j < end; ++j) block.push_back(matrix.values[i, j]);
        digests[begin / block_width] =
            compute_sha256({reinterpret_cast<const char*>(block.data()), block.size() * sizeof(double)});
    });
    std::string manifest = format_text("{} x {}", row_count, column_count);
    for (const Names* names : {&matrix.row_names, &matrix.column_names, &std::as_const(digests)})
        for (const std::string& name : *names) (manifest += '\0') += name;
    return compute_sha256(manifest);
}
}  // namespace

std::string compute_sha256(std::string_view bytes) {
    Digest digest{};
    SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
    return format_hex_digest(digest);
}

std::string compute_input_sha256(const InputSource& input) {
    if (input.data() == nullptr) return compute_path_sha256(input.path());
    const auto* matrix = std::get_if<MatrixInput>(input.data());
    return matrix != nullptr ? compute_matrix_sha256(*matrix) : compute_sha256(format_memory_input(input));
}
}  // namespace progsig
