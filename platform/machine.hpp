#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>

namespace crownhead {

/// The memory that this process may use: the machine's, or less if a cgroup or a resource limit says so.
[[nodiscard]] std::uint64_t machine_memory();

/// The share of it that a build takes when it is given no limit.
[[nodiscard]] inline std::uint64_t default_memory() { return machine_memory() / 5 * 3; }

/// The free bytes where a folder is, or would be created. Nothing if the system does not tell, as with ramfs.
[[nodiscard]] std::optional<std::uint64_t> free_disk(const std::filesystem::path& folder);

}  // namespace crownhead
