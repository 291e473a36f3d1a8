#pragma once
#include <stdexcept>

#include "core/format.hpp"

namespace progsig {
/// An error whose message is written for the user: throw InputError("{}: row {} ...", file, row).
class Error : public std::runtime_error {
public:
    template <class... Args>
    explicit Error(std::format_string<const Args&...> message, const Args&... args)
        : std::runtime_error(format_text(message, args...)) {}
};

/// Invalid input files or settings. The message gives the location and the remedy.
class InputError : public Error {
    using Error::Error;
};

/// A model or statistic is undefined for the data. Callers record the reason and continue with the others.
class FitError : public Error {
    using Error::Error;
};

/// The user cancelled the job. Not derived from Error, so that handlers of failed fits do not catch it.
class Interrupted : public std::exception {
public:
    [[nodiscard]] const char* what() const noexcept override { return "interrupted"; }
};
}  // namespace progsig
