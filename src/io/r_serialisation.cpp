#include "io/r_serialisation.hpp"

#include <bit>
#include <cstring>

#include "core/errors.hpp"
#include "core/format.hpp"

namespace progsig {
namespace {
/// The type codes of the format.
// clang-format off
enum class RType : std::uint32_t {
    symbol = 1, pair_list = 2, closure = 3, environment = 4, promise = 5, call = 6, special = 7, builtin = 8,
    string = 9, logical = 10, integer = 13, real = 14, complex = 15, strings = 16, dots = 17, list = 19,
    expression = 20, byte_code = 21, pointer = 22, weak_reference = 23, raw = 24, s4 = 25,
    alternative = 238, code_pair_with_attributes = 239, code_call_with_attributes = 240, base_environment = 241,
    empty_environment = 242, code_reference = 243, code_definition = 244, persistent = 247, package = 248,
    name_space = 249, base_name_space = 250, missing_argument = 251, unbound = 252, global_environment = 253,
    nil = 254, reference = 255
};
// clang-format on

/// The word that precedes each item.
struct RHeader {
    std::uint32_t bits;
    [[nodiscard]] RType get_type() const { return static_cast<RType>(bits & 0xFFU); }
    [[nodiscard]] bool has_attributes() const { return (bits & 0x200U) != 0; }
    [[nodiscard]] bool has_tag() const { return (bits & 0x400U) != 0; }
    [[nodiscard]] bool is_latin1() const { return (bits & 0x4000U) != 0; }
    [[nodiscard]] bool is_pair() const {
        using enum RType;
        return get_type() == pair_list || get_type() == call || get_type() == closure || get_type() == promise ||
               get_type() == dots;
    }
};

class RParser {
public:
    RParser(std::string_view bytes, RFile& file) : remaining_(bytes), file_(file), budget_(bytes.size() + 5e6) {}

    void parse() {
        file_.is_workspace = remaining_.starts_with("RDX2\n") || remaining_.starts_with("RDX3\n");
        if (file_.is_workspace) read_bytes(5);
        native_ = remaining_.starts_with("B\n");
        if (!native_ && !remaining_.starts_with("X\n"))
            throw InputError(
                "{}: not an R data file in binary format. Write it with save() or saveRDS(), leaving ascii = FALSE",
                file_.path);
        read_bytes(2);
        const std::uint32_t version = read_word();
        if (version != 2 && version != 3) throw_corrupt_data("its format version is not 2 or 3");
        read_bytes(8);                              // the versions of R that wrote it and that can read it
        if (version == 3) read_bytes(read_word());  // the name of the writer's encoding
        file_.root = read_item(0);
    }

private:
    using Kind = RNode::Kind;
    static constexpr size_t max_depth = 400;
    static constexpr std::uint32_t long_or_na = 0xFFFFFFFFU;

    [[noreturn]] void throw_corrupt_data(std::string_view reason) const {
        throw InputError("{}: cannot be read as R data: {}", file_.path, reason);
    }
    std::string_view read_bytes(size_t count) {
        if (count > remaining_.size()) throw_corrupt_data("unexpected end of file");
        const std::string_view chunk = remaining_.substr(0, count);
        remaining_.remove_prefix(count);
        return chunk;
    }
    template <class Unsigned = std::uint32_t>
    Unsigned read_word() {
        Unsigned value = 0;
        const std::string_view bytes = read_bytes(sizeof value);
        if (native_)
            std::memcpy(&value, bytes.data(), bytes.size());
        else
            for (const char byte : bytes) value = value << 8U | static_cast<unsigned char>(byte);
        return value;
    }
    /// Reads a vector length and checks it against the remaining bytes before any allocation.
    size_t read_length(size_t element_size) {
        std::uint64_t count = read_word();
        if (count == long_or_na) count = read_word<std::uint64_t>();
        if (count > remaining_.size() / element_size) throw_corrupt_data("unexpected end of file");
        return count;
    }
    /// Charges generated values against a budget, so that a small file cannot exhaust memory.
    void charge_budget(double count) {
        if (!(count >= 0 && count <= budget_)) throw_corrupt_data("it expands to too many values for its file size");
        budget_ -= count;
    }
    RNode* make_node(Kind kind) { return &file_.nodes.emplace_back(RNode{.kind = kind}); }
    RNode* register_reference(RNode* shared) { return references_.emplace_back(shared); }

    std::string read_string(RHeader header) {
        if (header.get_type() != RType::string) throw_corrupt_data("a string is malformed");
        const std::uint32_t size = read_word();
        if (size == long_or_na) return {};
        if (!header.is_latin1()) return std::string(read_bytes(size));
        std::string utf8;
        for (const unsigned char byte : read_bytes(size)) {
            if (byte >= 0x80U) utf8 += static_cast<char>(0xC0U | byte >> 6U);
            utf8 += static_cast<char>(byte >= 0x80U ? byte & 0xBFU : byte);
        }
        return utf8;
    }
    Names read_strings() {
        Names texts(read_length(8));
        for (std::string& text : texts) text = read_string({read_word()});
        return texts;
    }

    const RNode* read_item(size_t depth) { return read_item({read_word()}, depth); }
    const RNode* read_item(RHeader header, size_t depth) {
        if (++depth > max_depth) throw_corrupt_data("its objects are nested too deeply");
        if (header.is_pair()) return read_pair_list(header, depth);
        switch (header.get_type()) {
            using enum RType;
            case nil:
            case base_environment:
            case empty_environment:
            case global_environment:
            case base_name_space:
            case missing_argument:
            case unbound:
                return null_;
            case reference: {
                const size_t reference_index = header.bits >> 8U != 0 ? header.bits >> 8U : read_word();
                if (reference_index == 0 || reference_index > references_.size())
                    throw_corrupt_data("an object reference is out of range");
                return references_[reference_index - 1];
            }
            case symbol: {
                RNode* name = register_reference(make_node(Kind::texts));
                name->texts = {RParser::read_string({read_word()})};
                if (name->texts[0].size() > 10'000) throw_corrupt_data("a name is longer than R allows");
                return name;
            }
            case persistent:
            case package:
            case name_space:
                read_bytes(4);
                RParser::read_strings();
                return register_reference(make_node(Kind::other));
            case environment:
                return read_environment(depth);
            case alternative:
                return read_altrep(depth);
            default: {
                RNode* value = read_contents(header, depth);
                if (header.has_attributes()) value->attributes = read_item(depth);
                return value;
            }
        }
    }

    RNode* read_contents(RHeader header, size_t depth) {
        RNode* value = make_node(Kind::other);
        switch (header.get_type()) {
            using enum RType;
            case logical:
            case integer:
                value->kind = Kind::numbers;
                value->numbers.resize(read_length(4));
                for (double& number : value->numbers) {
                    const auto integer_value = static_cast<std::int32_t>(read_word());
                    number = integer_value == std::numeric_limits<std::int32_t>::min() ? missing : integer_value;
                }
                break;
            case real:
                value->kind = Kind::numbers;
                value->numbers.resize(read_length(8));
                for (double& number : value->numbers) {
                    number = std::bit_cast<double>(read_word<std::uint64_t>());
                    if (std::isnan(number)) number = missing;  // R's NA is a signalling NaN
                }
                break;
            case strings:
                *value = {.kind = Kind::texts, .texts = RParser::read_strings()};
                break;
            case string:
                *value = {.kind = Kind::texts, .texts = {RParser::read_string(header)}};
                break;
            case list:
            case expression:
                value->kind = Kind::list;
                for (size_t remaining_count = read_length(4); remaining_count > 0; --remaining_count)
                    value->items.push_back(read_item(depth));
                break;
            case complex:
                read_bytes(16 * read_length(16));
                break;
            case raw:
            case special:
            case builtin:
                read_bytes(read_length(1));
                break;
            case pointer:
                register_reference(value);
                read_item(depth);
                read_item(depth);
                break;
            case weak_reference:
                register_reference(value);
                break;
            case byte_code:
                read_bytes(4);
                skip_code(depth);
                break;
            case s4:
                break;
            default:
                throw_corrupt_data("it contains an object of unknown type");
        }
        return value;
    }

    /// Reads a linked list of (tag, value, rest) cells iteratively, so that its length does not count as nesting depth.
    const RNode* read_pair_list(RHeader header, size_t depth) {
        RNode* chain = make_node(header.get_type() == RType::pair_list ? Kind::list : Kind::other);
        for (; header.is_pair(); header = {read_word()}) {
            const RNode* attributes = header.has_attributes() ? read_item(depth) : nullptr;
            if (chain->items.empty()) chain->attributes = attributes;
            const RNode* tag = header.has_tag() ? read_item(depth) : null_;
            chain->tags.push_back(tag->texts.empty() ? std::string() : tag->texts[0]);
            chain->items.push_back(read_item(depth));
        }
        read_item(header, depth);
        return chain;
    }

    /// An environment stores its variables in one pair list, or in a hash table of pair lists.
    const RNode* read_environment(size_t depth) {
        RNode* scope = register_reference(make_node(Kind::list));
        read_bytes(4);     // whether it is locked
        read_item(depth);  // the enclosing environment
        std::vector<const RNode*> chains{read_item(depth)};
        append(chains, read_item(depth)->items);
        RNode bindings;
        for (const RNode* chain : chains) {
            if (chain->tags.size() != chain->items.size()) throw_corrupt_data("an environment is malformed");
            charge_budget(chain->items.size());
            append(bindings.items, chain->items);
            append(bindings.tags, chain->tags);
        }
        scope->items = std::move(bindings.items);
        scope->tags = std::move(bindings.tags);
        scope->attributes = read_item(depth);
        return scope;
    }

    /// ALTREP: a class name, a state from which R rebuilds the vector, and the attributes.
    const RNode* read_altrep(size_t depth) {
        const RNode* info = read_item(depth);
        const RNode* state = read_item(depth);
        if (info->items.empty() || info->items[0]->texts.empty()) throw_corrupt_data("a compact vector is malformed");
        const std::string& class_name = info->items[0]->texts[0];
        RNode* value = make_node(Kind::other);
        if (class_name.starts_with("compact_") && state->numbers.size() == 3) {
            const double count = state->numbers[0];
            charge_budget(count);
            value->kind = Kind::numbers;
            for (size_t i = 0; i < count; ++i) value->numbers.push_back(state->numbers[1] + state->numbers[2] * i);
        } else if (class_name.starts_with("wrap_") && !state->items.empty()) {
            charge_budget(state->items[0]->items.size());
            *value = *state->items[0];
        } else if (class_name == "deferred_string" && !state->items.empty()) {
            value->kind = Kind::texts;
            for (const double number : state->items[0]->numbers) value->texts.push_back(format_r_number(number));
        }
        value->attributes = read_item(depth);
        return value;
    }

    /// Skips a byte-compiled function: the instructions, then the constants, each with its own type code.
    void skip_code(size_t depth) {
        read_item(depth);
        for (size_t remaining_count = read_length(4); remaining_count > 0; --remaining_count) skip_constant(depth);
    }
    void skip_constant(size_t depth) {
        using enum RType;
        if (++depth > max_depth) throw_corrupt_data("its objects are nested too deeply");
        while (true) {
            auto constant_type = static_cast<RType>(read_word());
            if (constant_type == byte_code) return skip_code(depth);
            if (constant_type == code_reference || constant_type == code_definition) read_bytes(4);
            if (constant_type == code_reference) return;
            if (constant_type == code_definition) constant_type = static_cast<RType>(read_word());
            const bool has_attributes =
                constant_type == code_pair_with_attributes || constant_type == code_call_with_attributes;
            if (has_attributes) read_item(depth);
            read_item(depth);  // a cell's tag, or a plain constant
            if (!has_attributes && constant_type != pair_list && constant_type != call) return;
            skip_constant(depth);
        }
    }

    std::string_view remaining_;
    bool native_ = false;  // words use native byte order rather than big-endian
    RFile& file_;
    double budget_;
    std::vector<RNode*> references_;
    const RNode* null_ = make_node(Kind::null);
};
}  // namespace

void unserialise_r_file(std::string_view bytes, RFile& file) {
    RParser(bytes, file).parse();
}

std::string format_r_number(double number) {
    return std::isnan(number) ? std::string() : format_text("{:.15g}", number);
}
}  // namespace progsig
