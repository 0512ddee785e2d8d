#include "running.hpp"

#include "support/catch.hpp"

#include <fmt/core.h>

#include <cmath>
#include <random>

namespace afterglow::test {

TEST_CASE("a rounded number is written as printf writes it, but for the sign of 0") {
    std::mt19937 random(1);
    std::vector<float> values = {0, 0.5F, 1.5F, 2.5F, 0.125F, -0.004F, 999'999'936, 1e9F, -3e20F};
    while (values.size() < 400) {
        const auto digits = static_cast<float>(static_cast<int>(random() % 200'001) - 100'000);
        values.push_back(std::ldexp(digits, static_cast<int>(random() % 50) - 35));
    }
    std::string list;
    std::string expected;
    for (const float value : values) {
        list += fmt::format("{}, ", value);
        for (const int decimals : {0, 1, 2, 6, 7}) {
            const std::string text = fmt::format("{:.{}f}", static_cast<double>(value), decimals);
            const bool is_zero = text.find_first_not_of("-0.") == std::string::npos;
            expected +=
                text.substr(is_zero && text[0] == '-' ? 1 : 0) + (decimals == 7 ? "\n" : " ");
        }
    }
    CHECK(run_program(program_of("array a[] = {" + list + R"(};
        for (let i = 0; i < len(a); i++)
            print("{a[i]:.0} {a[i]:.1} {a[i]:.2} {a[i]:.6} {a[i]:.7}");)"))
              .output == expected);
}

} // namespace afterglow::test
