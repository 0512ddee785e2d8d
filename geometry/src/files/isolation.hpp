// Runs a job in a process of its own, with limits on its time and memory. Assimp trusts its input,
// and this is what keeps a damaged file from taking the engine down with it.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

namespace afterglow::geometry {

inline constexpr std::size_t max_job_bytes = std::size_t{2} << 30;

using Ask = std::function<std::string(std::string_view question)>;

/// What `job` returned, or nothing if it crashed or passed a limit. An Error from `job` is
/// thrown again here, with its message only. The job's questions go to `answer`, which runs in
/// this process and may throw.
std::optional<std::string> run_isolated(const std::function<std::string(const Ask&)>& job,
                                        const Ask& answer, std::chrono::seconds time_limit);

} // namespace afterglow::geometry
