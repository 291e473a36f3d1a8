#include "io/pickle.hpp"

#include <bit>
#include <cstring>
#include <deque>
#include <unordered_map>

#include "core/errors.hpp"
#include "core/format.hpp"
#include "core/names.hpp"

namespace progsig {
struct PickleNode {
    enum class Kind { none, number, text, sequence, dict, object };
    Kind kind = Kind::none;
    double number = 0;
    std::string text;                      // or bytes, or the name of an object's class
    std::vector<const PickleNode*> items;  // of a dict: key, value, key, ...; of an object: its arguments
    const PickleNode* state = nullptr;
};

struct PickleValue::File {
    std::string source;
    std::deque<PickleNode> nodes;
};

namespace {
using PickleKind = PickleNode::Kind;

/// The pickle stack machine, without the opcodes that execute code.
class PickleMachine {
public:
    PickleMachine(std::string_view bytes, const std::string& source, std::deque<PickleNode>& nodes)
        : remaining_(bytes), source_(source), nodes_(nodes) {}

    const PickleNode* execute() {
        if (!remaining_.starts_with('\x80')) throw InputError("{}: this is not a Python pickle", source_);
        for (auto opcode = read_unsigned(1); opcode != '.'; opcode = read_unsigned(1))
            if (!push_value(opcode) && !build_container(opcode) && !update_state(opcode))
                throw InputError("{}: the pickle has an instruction that is not plain data (0x{:x})", source_, opcode);
        return pop();
    }

private:
    [[noreturn]] void throw_error() const { throw InputError("{}: the pickle is corrupt or truncated", source_); }

    std::string_view read_bytes(std::uint64_t count) {
        if (count > remaining_.size()) throw_error();
        const std::string_view chunk = remaining_.substr(0, count);
        remaining_.remove_prefix(count);
        return chunk;
    }
    /// Reads a little-endian unsigned integer of `width` bytes.
    std::uint64_t read_unsigned(size_t width) {
        std::uint64_t value = 0;
        std::memcpy(&value, read_bytes(width).data(), width);
        return value;
    }
    void push(PickleNode node) { stack_.push_back(&nodes_.emplace_back(std::move(node))); }
    void push_number(double number) { push({.kind = PickleKind::number, .number = number}); }
    void push_text(size_t width) {
        push({.kind = PickleKind::text, .text = std::string(read_bytes(read_unsigned(width)))});
    }
    PickleNode* get_top() {
        if (stack_.empty()) throw_error();
        return stack_.back();
    }
    PickleNode* pop() {
        PickleNode* node = get_top();
        stack_.pop_back();
        return node;
    }
    std::vector<const PickleNode*> pop_last(size_t count) {
        if (count > stack_.size()) throw_error();
        std::vector<const PickleNode*> items(stack_.end() - count, stack_.end());
        stack_.resize(stack_.size() - count);
        return items;
    }
    std::vector<const PickleNode*> pop_to_mark() {
        if (marks_.empty()) throw_error();
        const size_t mark = marks_.back();
        marks_.pop_back();
        return pop_last(stack_.size() - mark);
    }
    void append_items(const std::vector<const PickleNode*>& items) { append(get_top()->items, items); }
    void push_memo_entry(std::uint64_t key) {
        if (!memo_.contains(key)) throw_error();
        stack_.push_back(memo_[key]);
    }

    // The comments give the opcode names from Python's pickletools.
    // clang-format off
    bool push_value(std::uint64_t opcode) {
        switch (opcode) {
            case 'N': push({}); break;                                                           // NONE
            case 0x88: case 0x89: push_number(opcode == 0x88 ? 1 : 0); break;                      // NEWTRUE, NEWFALSE
            case 'K': push_number(read_unsigned(1)); break;                                              // BININT1
            case 'M': push_number(read_unsigned(2)); break;                                              // BININT2
            case 'J': push_number(static_cast<std::int32_t>(read_unsigned(4))); break;                   // BININT
            case 'G': push_number(std::bit_cast<double>(__builtin_bswap64(read_unsigned(8)))); break;    // BINFLOAT
            case 0x8c: case 'C': push_text(1); break;                            // SHORT_BINUNICODE, SHORT_BINBYTES
            case 'X': case 'B': push_text(4); break;                             // BINUNICODE, BINBYTES
            case ']': case ')': push({.kind = PickleKind::sequence}); break;     // EMPTY_LIST, EMPTY_TUPLE
            case '}': push({.kind = PickleKind::dict}); break;                   // EMPTY_DICT
            default: return false;
        }
        return true;
    }

    bool build_container(std::uint64_t opcode) {
        switch (opcode) {
            case 0x85: case 0x86: case 0x87:                                                     // TUPLE1 to TUPLE3
                push({.kind = PickleKind::sequence, .items = pop_last(opcode - 0x84)}); break;
            case 't': push({.kind = PickleKind::sequence, .items = pop_to_mark()}); break;       // TUPLE
            case 'a': append_items(pop_last(1)); break;                                                // APPEND
            case 's': append_items(pop_last(2)); break;                                                // SETITEM
            case 'e': case 'u': append_items(pop_to_mark()); break;                                    // APPENDS, SETITEMS
            case 0x93: push({.kind = PickleKind::text, .text = pop_last(2)[1]->text}); break;    // STACK_GLOBAL
            case 'R': case 0x81: {                                                               // REDUCE, NEWOBJ
                const auto call = pop_last(2);
                push({.kind = PickleKind::object, .text = call[0]->text, .items = call[1]->items});
                break;
            }
            case 'b': { const PickleNode* state = pop(); get_top()->state = state; break; }          // BUILD
            default: return false;
        }
        return true;
    }

    bool update_state(std::uint64_t opcode) {
        switch (opcode) {
            case 0x80: read_bytes(1); break;                                                          // PROTO
            case 0x95: read_bytes(8); break;                                                          // FRAME
            case '(': marks_.push_back(stack_.size()); break;                                    // MARK
            case 0x94: memo_.emplace(memo_.size(), get_top()); break;                                // MEMOIZE
            case 'h': push_memo_entry(read_unsigned(1)); break;                                                   // BINGET
            case 'j': push_memo_entry(read_unsigned(4)); break;                                                   // LONG_BINGET
            default: return false;
        }
        return true;
    }
    // clang-format on

    std::string_view remaining_;
    const std::string& source_;
    std::deque<PickleNode>& nodes_;
    std::vector<PickleNode*> stack_;
    Indices marks_;
    std::unordered_map<std::uint64_t, PickleNode*> memo_;
};

/// Accessors for the pickled state of NumPy and pandas objects.
class PandasLayout {
public:
    explicit PandasLayout(const std::string& source) : source_(source) {}

    [[noreturn]] void throw_error(std::string_view expected) const {
        throw InputError("{}: the pickle lacks {}, so it is not the table that was expected", source_, expected);
    }
    [[nodiscard]] const PickleNode& get_item(const PickleNode& node, size_t index) const {
        if (index >= node.items.size()) throw_error("an item");
        return *node.items[index];
    }
    [[nodiscard]] const PickleNode& get_state(const PickleNode& node) const {
        if (node.state == nullptr) throw_error("an object's state");
        return *node.state;
    }
    [[nodiscard]] const PickleNode& get_entry(const PickleNode& dict, std::string_view key) const {
        for (size_t k = 0; k + 1 < dict.items.size(); k += 2)
            if (dict.items[k]->text == key) return *dict.items[k + 1];
        throw_error(format_text("'{}'", key));
    }

    // The state of a Series or DataFrame is (axes, blocks of values, each block's columns).
    [[nodiscard]] const PickleNode& get_part(const PickleNode& table, size_t index) const {
        return get_item(get_state(get_entry(get_state(table), "_data")), index);
    }
    [[nodiscard]] Names get_index_labels(const PickleNode& index_node) const {
        return decode_strings(get_entry(get_item(index_node, 1), "data"));
    }

    // The state of an array is (version, shape, dtype, is Fortran order, values).
    [[nodiscard]] const PickleNode& get_values(const PickleNode& array) const { return get_item(get_state(array), 4); }
    [[nodiscard]] Vector decode_numbers(const PickleNode& array) const {
        const PickleNode& type = get_item(get_state(array), 2);
        const std::string& name = get_item(type, 0).text;
        if ((name != "f8" && name != "i8") || get_item(get_state(type), 1).text != "<")
            throw_error("little-endian 64-bit numbers");
        const std::string& bytes = get_values(array).text;
        Vector numbers(bytes.size() / 8);
        for (size_t k = 0; k < numbers.size(); ++k) {
            std::int64_t bits = 0;
            std::memcpy(&bits, bytes.data() + 8 * k, 8);
            numbers[k] = name == "f8" ? std::bit_cast<double>(bits) : static_cast<double>(bits);
        }
        return numbers;
    }
    [[nodiscard]] Names decode_strings(const PickleNode& array) const {
        Names texts;
        for (const PickleNode* node : get_values(array).items)
            texts.push_back(node->kind == PickleKind::number ? format_text("{:.0f}", node->number) : node->text);
        if (get_values(array).kind == PickleKind::text)
            for (const double number : decode_numbers(array)) texts.push_back(format_text("{:.0f}", number));
        return texts;
    }

private:
    const std::string& source_;
};
}  // namespace

PickleValue PickleValue::parse(std::string_view bytes, const std::string& source) {
    auto file = std::make_shared<File>(File{source, {}});
    const PickleNode* root = PickleMachine(bytes, source, file->nodes).execute();
    return {std::move(file), root};
}

Names PickleValue::get_labels() const {
    if (node_->kind == PickleKind::dict) {
        Names keys;
        for (size_t k = 0; k < node_->items.size(); k += 2) keys.push_back(node_->items[k]->text);
        return keys;
    }
    const PandasLayout layout(file_->source);
    return layout.get_index_labels(layout.get_item(layout.get_part(*node_, 0), node_->text == "DataFrame" ? 1 : 0));
}

PickleValue PickleValue::operator[](std::string_view label) const {
    const PandasLayout layout(file_->source);
    if (node_->kind == PickleKind::dict) return {file_, &layout.get_entry(*node_, label)};
    const Names item_labels = get_labels();
    const size_t index = NameIndex(item_labels).find(label);
    if (index == invalid_index) layout.throw_error(format_text("'{}'", label));
    return {file_, &layout.get_item(layout.get_values(layout.get_item(layout.get_part(*node_, 1), 0)), index)};
}

Names PickleValue::to_strings() const {
    const PandasLayout layout(file_->source);
    Names texts = layout.decode_strings(layout.get_item(layout.get_part(*node_, 1), 0));
    if (texts.size() != get_labels().size()) layout.throw_error("a value for each label");
    return texts;
}

Names PickleValue::get_column_names() const {
    const PandasLayout layout(file_->source);
    return layout.get_index_labels(layout.get_item(layout.get_part(*node_, 0), 0));
}

Matrix PickleValue::to_matrix() const {
    const PandasLayout layout(file_->source);
    const Names names = get_column_names();
    const NameIndex columns(names);
    Matrix matrix(get_labels().size(), names.size(), missing);
    const PickleNode& blocks = layout.get_part(*node_, 1);
    for (size_t b = 0; b < blocks.items.size(); ++b) {
        // A block has shape columns x rows.
        const Indices column_indices =
            columns.find_present(layout.get_index_labels(layout.get_item(layout.get_part(*node_, 2), b)));
        const Vector numbers = layout.decode_numbers(*blocks.items[b]);
        if (numbers.size() != column_indices.size() * matrix.row_count()) layout.throw_error("a value for each cell");
        const bool fortran = layout.get_item(layout.get_state(*blocks.items[b]), 3).number != 0;
        for (size_t j = 0; j < column_indices.size(); ++j)
            for (size_t i = 0; i < matrix.row_count(); ++i)
                matrix(i, column_indices[j]) =
                    numbers[fortran ? i * column_indices.size() + j : j * matrix.row_count() + i];
    }
    return matrix;
}
}  // namespace progsig
