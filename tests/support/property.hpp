// Runs a rapidcheck property from a fixed seed, as a Catch2 assertion.
#pragma once

#include "support/catch.hpp"

#include <rapidcheck.h>

#include <sstream>

namespace afterglow::test {

template <typename Property>
void check_property(Property&& property, int runs = 100) {
    rc::detail::TestParams parameters;
    parameters.seed = 1;
    parameters.maxSuccess = runs;
    const auto result = rc::detail::checkTestable(std::forward<Property>(property),
                                                  rc::detail::TestMetadata{}, parameters);
    std::ostringstream report;
    rc::detail::printResultMessage(result, report);
    INFO(report.str());
    CHECK(result.template is<rc::detail::SuccessResult>());
}

} // namespace afterglow::test
