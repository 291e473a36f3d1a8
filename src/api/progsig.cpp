// The exported functions. Each checks its pointers, and converts any exception to a status.
#include "api/progsig.h"

#include <map>

#include "api/call.hpp"
#include "api/input_conversion.hpp"
#include "api/registry.hpp"
#include "core/version.hpp"
#include "io/clinical_columns.hpp"

struct progsig_call : progsig::Call {  // NOLINT(readability-identifier-naming)
    using Call::Call;
};

namespace progsig {
namespace {
thread_local std::string last_error_storage;
thread_local const char* last_error = "";

progsig_status record_error(progsig_status status, const char* message) noexcept {
    try {
        last_error = last_error_storage.assign(message).c_str();
    } catch (const std::bad_alloc&) {
        last_error = "out of memory";
    }
    return status;
}

template <class Work>
progsig_status convert_exceptions(const Work& work) noexcept {
    try {
        work();
        return PROGSIG_OK;
    } catch (const InputError& error) {
        return record_error(PROGSIG_INPUT_ERROR, error.what());
    } catch (const FitError& error) {
        return record_error(PROGSIG_FIT_ERROR, error.what());
    } catch (const UsageError& error) {
        return record_error(PROGSIG_USAGE_ERROR, error.what());
    } catch (const Interrupted&) {
        return record_error(PROGSIG_CANCELLED, "the call was cancelled");
    } catch (const std::bad_alloc&) {
        return record_error(PROGSIG_OUT_OF_MEMORY, "out of memory");
    } catch (const std::exception& error) {
        return record_error(PROGSIG_OTHER_ERROR, error.what());
    } catch (...) {
        return record_error(PROGSIG_OTHER_ERROR, "unknown exception");
    }
}

void bind_memory_input(progsig_call* call, const char* key, const char* label, InputSource::Data data) {
    require_pointer(call, "call")
        ->bind_input({require_pointer(key, "key"), {require_pointer(label, "label"), std::move(data)}});
}

struct ExportedRegistry {
    OutputStorage storage;
    progsig_table commands = storage.export_table("commands", make_command_table());
    std::map<std::string, progsig_table> options;

    ExportedRegistry() {
        for (const CommandEntry& entry : list_api_commands())
            options[entry.name] = storage.export_table(entry.name, make_option_table(entry));
    }
};

const ExportedRegistry& get_exported_registry() {
    static const ExportedRegistry registry;
    return registry;
}
}  // namespace
}  // namespace progsig

using progsig::convert_exceptions;
using progsig::require_pointer;

const char* progsig_get_last_error() {
    return progsig::last_error;
}

const char* progsig_get_version() {
    return progsig::get_version().data();  // a string literal
}

progsig_status progsig_list_commands(const progsig_table** commands) {
    return convert_exceptions(
        [&] { *require_pointer(commands, "commands") = &progsig::get_exported_registry().commands; });
}

progsig_status progsig_list_options(const char* command, const progsig_table** options) {
    return convert_exceptions([&] {
        const auto entry = progsig::find_command(require_pointer(command, "command"), progsig::list_api_commands());
        *require_pointer(options, "options") = &progsig::get_exported_registry().options.at(entry.name);
    });
}

progsig_status progsig_detect_clinical_name(const char* column, bool* is_clinical) {
    return convert_exceptions([&] {
        *require_pointer(is_clinical, "is_clinical") = progsig::is_clinical_name(require_pointer(column, "column"));
    });
}

progsig_status progsig_create_call(const char* command, const char* settings, const char* label, progsig_call** call) {
    return convert_exceptions([&] {
        *require_pointer(call, "call") = nullptr;
        *call = new progsig_call(require_pointer(command, "command"), require_pointer(settings, "settings"),
                                 require_pointer(label, "label"));
    });
}

void progsig_destroy_call(progsig_call* call) {
    delete call;
}

progsig_status progsig_bind_matrix(progsig_call* call, const char* key, const progsig_matrix* matrix) {
    return convert_exceptions([&] {
        require_pointer(matrix, "matrix");
        progsig::bind_memory_input(call, key, matrix->name, progsig::import_matrix(*matrix));
    });
}

progsig_status progsig_bind_table(progsig_call* call, const char* key, const progsig_table* table) {
    return convert_exceptions([&] {
        require_pointer(table, "table");
        progsig::bind_memory_input(call, key, table->name, progsig::import_table(*table));
    });
}

progsig_status progsig_bind_gene_sets(progsig_call* call, const char* key, const char* label,
                                      const progsig_gene_set* sets, size_t set_count) {
    return convert_exceptions([&] {
        progsig::bind_memory_input(call, key, label,
                                   progsig::import_gene_sets(progsig::make_checked_span(sets, set_count, "sets")));
    });
}

progsig_status progsig_bind_bytes(progsig_call* call, const char* key, const char* label, const void* bytes,
                                  size_t size) {
    return convert_exceptions([&] {
        const auto contents = progsig::make_checked_span(static_cast<const char*>(bytes), size, "bytes");
        progsig::bind_memory_input(call, key, label, progsig::FileContents{{contents.begin(), contents.end()}});
    });
}

progsig_status progsig_bind_results(progsig_call* call, const progsig_results* results) {
    return convert_exceptions([&] {
        require_pointer(call, "call")->bind_results(progsig::import_results(*require_pointer(results, "results")));
    });
}

progsig_status progsig_start_call(progsig_call* call) {
    return convert_exceptions([&] { require_pointer(call, "call")->start(); });
}

progsig_status progsig_poll_call(progsig_call* call, uint32_t timeout_ms, progsig_progress* progress) {
    return convert_exceptions([&] {
        require_pointer(progress, "progress");
        *progress = require_pointer(call, "call")->poll(std::chrono::milliseconds(timeout_ms));
    });
}

void progsig_cancel_call(progsig_call* call) {
    if (call != nullptr) call->cancel();
}

progsig_status progsig_get_output(progsig_call* call, const progsig_output** output) {
    return convert_exceptions([&] { require_pointer(call, "call")->get_output(*require_pointer(output, "output")); });
}
