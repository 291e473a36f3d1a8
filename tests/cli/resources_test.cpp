#include "io/resources.hpp"

#include <arpa/inet.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <filesystem>
#include <thread>

#include "core/format.hpp"
#include "support/program.hpp"

namespace progsig {
namespace {
using ::testing::HasSubstr;

/// Answers one request on a loopback port with a fixed response, then closes the connection.
class SingleResponseServer {
public:
    explicit SingleResponseServer(const std::string& response) : listener_(socket(AF_INET, SOCK_STREAM, 0)) {
        setenv("no_proxy", "127.0.0.1", 1);
        sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
        socklen_t size = sizeof address;
        auto* generic_address = reinterpret_cast<sockaddr*>(&address);
        if (bind(listener_, generic_address, size) != 0 || listen(listener_, 1) != 0 ||
            getsockname(listener_, generic_address, &size) != 0)
            throw std::runtime_error("cannot listen on loopback");
        url_ = format_text("http://127.0.0.1:{}/copy", ntohs(address.sin_port));
        thread_ = std::thread([this, response] {
            const int client = accept(listener_, nullptr, nullptr);
            if (client < 0) return;
            std::array<char, 4096> buffer{};
            for (ssize_t byte_count = 0;
                 !request_.ends_with("\r\n\r\n") && (byte_count = recv(client, buffer.data(), buffer.size(), 0)) > 0;)
                request_.append(buffer.data(), byte_count);
            send(client, response.data(), response.size(), MSG_NOSIGNAL);
            close(client);
        });
    }
    ~SingleResponseServer() {
        stop_and_get_request();
        close(listener_);
    }
    [[nodiscard]] const std::string& url() const { return url_; }
    /// Stops the server and returns the request that it received.
    const std::string& stop_and_get_request() {
        shutdown(listener_, SHUT_RDWR);
        if (thread_.joinable()) thread_.join();
        return request_;
    }

private:
    int listener_;
    std::string url_;
    std::string request_;
    std::thread thread_;
};

std::string make_http_response(const std::string& body, size_t content_length) {
    return format_text("HTTP/1.1 200 OK\r\nContent-Length: {}\r\n\r\n{}", content_length, body);
}

TEST(ResourcesCommand, ListsMissingResourcesWithLicenceAndCitation) {
    const testing::TemporaryDirectory temp_directory;
    const auto result = testing::run_program(temp_directory, {"resources", "list"});
    EXPECT_EQ(result.exit_code, 0);
    EXPECT_THAT(result.output, HasSubstr("estimate_sets\tmissing\testimate\t1738\tGPL-2\tYoshihara"));
}

TEST(ResourcesCommand, RejectsInvalidArguments) {
    const testing::TemporaryDirectory temp_directory;
    for (const auto& [arguments, expected_message] : std::vector<std::pair<Names, std::string>>{
             {{"resources", "get", "--from", "."}, "or pass --all"},
             {{"resources", "get", "imune28", "--from", "."}, "Did you mean 'immune28'?"},
             {{"resources", "get", "immune28", "--from", "nowhere"}, "there is no file nowhere/"}}) {
        const auto result = testing::run_program(temp_directory, arguments);
        EXPECT_EQ(result.exit_code, 2);
        EXPECT_THAT(result.error_output, HasSubstr(expected_message));
    }
}

TEST(ResourcesCommand, StoresNothingAfterFailedOrCorruptDownload) {
    const size_t size = find_resource("estimate_sets")->byte_count;
    for (const auto& [response, expected_message] : std::vector<std::pair<std::string, std::string>>{
             {"HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\n\r\n", "404"},
             {"HTTP/1.1 503 Busy\r\nContent-Length: 0\r\n\r\n", "503"},
             {"", "Empty reply"},
             {make_http_response(std::string(size / 2, 'x'), size), "bytes"},
             {make_http_response(std::string(size, 'x'), size), "not the published file"},
             {make_http_response(std::string(100 * size, 'x'), 100 * size), "not the published file"}}) {
        const testing::TemporaryDirectory temp_directory;
        const SingleResponseServer server(response);
        const auto result =
            testing::run_program(temp_directory, {"resources", "get", "estimate_sets", "--from", server.url(), "-q"});
        EXPECT_EQ(result.exit_code, 1);
        EXPECT_THAT(result.error_output, HasSubstr(expected_message));
        EXPECT_FALSE(std::filesystem::exists(temp_directory.get_path("home")));
    }
}

TEST(ResourcesCommand, DownloadsFromServerAndReplacesCorruptFile) {
    NEEDS_REAL_DATA();
    const testing::TemporaryDirectory temp_directory;
    const std::string relative_path = find_resource("estimate_sets")->get_relative_path();
    const std::string bytes = testing::read_file_text(testing::get_data_path("resources/mirror/" + relative_path));
    const std::string stored_path = temp_directory.write_file("home/" + relative_path, bytes + "x");
    EXPECT_THAT(testing::run_program(temp_directory, {"resources", "list", "estimate_sets"}).output,
                HasSubstr("\tdamaged\t"));

    SingleResponseServer server(make_http_response(bytes, bytes.size()));
    const auto result =
        testing::run_program(temp_directory, {"resources", "get", "estimate_sets", "--from", server.url()});
    EXPECT_THAT(result.output, HasSubstr("\tready\t")) << result.error_output;
    EXPECT_THAT(server.stop_and_get_request(), HasSubstr("GET /copy/" + relative_path + " "));
    EXPECT_EQ(testing::read_file_text(stored_path), bytes);
}

TEST(ResourcesCommand, InstallsFromDirectoryAndContinuesAfterError) {
    NEEDS_REAL_DATA();
    const testing::TemporaryDirectory temp_directory;
    const std::string mirror = testing::get_data_path("resources/mirror");
    const auto partial_result =
        testing::run_program(temp_directory, {"resources", "get", "epic_tref", "hallmark", "--from", mirror});
    EXPECT_THAT(partial_result.error_output, HasSubstr("could not get 1 of 2"));
    EXPECT_THAT(testing::run_program(temp_directory, {"resources", "list"}).output, HasSubstr("hallmark\tready"));

    const auto full_result = testing::run_program(temp_directory, {"resources", "get", "--all", "--from", mirror});
    EXPECT_EQ(full_result.exit_code, 0) << full_result.error_output;
    EXPECT_THAT(full_result.output, ::testing::Not(HasSubstr("\tmissing\t")));
}
}  // namespace
}  // namespace progsig
