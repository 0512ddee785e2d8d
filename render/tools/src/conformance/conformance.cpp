#include "afterglow/render/conformance.hpp"

#include "afterglow/core/diagnostics.hpp"
#include "conformance/checks.hpp"

namespace afterglow::render {

void test_conformance(Renderer& renderer, const std::function<void(const CheckResult&)>& report) {
    constexpr std::pair<const char*, void (*)(Trial&)> checks[] = {
        {"orientation", check_orientation},
        {"read-back", check_read_back},
        {"data", check_data},
        {"feedback", check_feedback},
        {"passes", check_passes},
        {"sampling", check_sampling},
        {"textures", check_textures},
        {"bins", check_bins},
        {"trails", check_trails},
        {"derivatives", check_derivatives},
        {"depth", check_depth},
        {"overlay", check_overlay},
        {"resize", check_resize},
        {"reload", check_reload}};
    for (const auto& [name, check] : checks) {
        CheckResult result{name};
        try {
            Trial trial(renderer);
            check(trial);
        } catch (const Error& error) {
            result.problem = error.diagnostic().message;
        }
        report(result);
    }
}

} // namespace afterglow::render
