#include "io/resource_fetch.hpp"

#include <curl/curl.h>
#include <dlfcn.h>

#include <array>
#include <memory>

#include "core/errors.hpp"
#include "core/progress.hpp"
#include "io/output.hpp"

namespace progsig {
namespace {
/// Loads libcurl lazily: it depends on 28 other libraries, which would slow the start-up of every command.
template <class Function>
Function* load_curl_function(const char* name) {
    static void* const library = dlopen("libcurl.so.4", RTLD_NOW);
    if (library == nullptr) throw Error("a download needs libcurl (libcurl.so.4), which is not installed");
    return reinterpret_cast<Function*>(dlsym(library, name));
}
#define PROGSIG_CURL(name) load_curl_function<decltype(name)>(#name)

struct Transfer {
    std::string bytes;
    size_t max_bytes = 0;
};

size_t receive_bytes(const char* data, size_t /*always one*/, size_t count, void* target) {
    auto& transfer = *static_cast<Transfer*>(target);
    transfer.bytes.append(data, count);
    return transfer.bytes.size() <= transfer.max_bytes ? count : 0;
}

// Exceptions must not propagate through libcurl.
int abort_if_cancelled(void* /*state*/, curl_off_t, curl_off_t, curl_off_t, curl_off_t) {
    try {
        throw_if_cancelled();
        return 0;
    } catch (const Interrupted&) {
        return 1;
    }
}

/// Returns the response body of `url`. The transfer is aborted once it exceeds `max_bytes`.
std::string download_url(const std::string& url, size_t max_bytes) {
    const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle(PROGSIG_CURL(curl_easy_init)(),
                                                                     PROGSIG_CURL(curl_easy_cleanup));
    const auto set_option = PROGSIG_CURL(curl_easy_setopt);
    CURL* curl = handle.get();
    Transfer transfer{.max_bytes = max_bytes};
    std::array<char, CURL_ERROR_SIZE> error_buffer{};
    set_option(curl, CURLOPT_URL, url.c_str());
    set_option(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    set_option(curl, CURLOPT_FOLLOWLOCATION, 1L);
    set_option(curl, CURLOPT_MAXREDIRS, 5L);
    set_option(curl, CURLOPT_FAILONERROR, 1L);
    set_option(curl, CURLOPT_CONNECTTIMEOUT, 20L);
    set_option(curl, CURLOPT_LOW_SPEED_LIMIT, 100L);  // abort a transfer below this many bytes per second
    set_option(curl, CURLOPT_LOW_SPEED_TIME, 30L);    // for this many seconds
    set_option(curl, CURLOPT_ERRORBUFFER, error_buffer.data());
    set_option(curl, CURLOPT_WRITEFUNCTION, receive_bytes);
    set_option(curl, CURLOPT_WRITEDATA, &transfer);
    set_option(curl, CURLOPT_XFERINFOFUNCTION, abort_if_cancelled);
    set_option(curl, CURLOPT_NOPROGRESS, 0L);
    const CURLcode status = PROGSIG_CURL(curl_easy_perform)(curl);
    throw_if_cancelled();
    if (status != CURLE_OK && transfer.bytes.size() <= max_bytes)
        throw Error("{}", error_buffer[0] != '\0' ? error_buffer.data() : PROGSIG_CURL(curl_easy_strerror)(status));
    return std::move(transfer.bytes);
}
}  // namespace

void fetch_resource(const Resource& resource, const std::string& mirror) {
    std::optional<std::string> contents;
    if (mirror.empty())
        contents = download_url(resource.url, resource.byte_count);
    else if (mirror.starts_with("http://") || mirror.starts_with("https://"))
        contents = download_url(mirror + (mirror.ends_with('/') ? "" : "/") + resource.get_relative_path(),
                                resource.byte_count);
    else
        contents = resource.read_from_directory(mirror);
    if (!contents) throw InputError("there is no file {}/{}", mirror, resource.get_relative_path());
    if (!resource.verify_contents(*contents))
        throw Error("the fetched content is not the published file ({} bytes with SHA-256 {})", resource.byte_count,
                    resource.sha256);
    write_file(resource.get_stored_path(), *contents);
}
}  // namespace progsig
