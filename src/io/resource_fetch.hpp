#pragma once
#include "io/resources.hpp"

namespace progsig {
/// Fetches `resource`, verifies its size and SHA-256, and stores it atomically. `mirror` is a directory or http(s) URL
/// with the layout of the resource directory; if it is empty, the publisher's URL is used. This is the only code that
/// opens a network connection. Throws Error with the cause.
void fetch_resource(const Resource& resource, const std::string& mirror);
}  // namespace progsig
