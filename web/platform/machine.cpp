#include "platform/machine.hpp"

namespace crownhead {

/// Half of what the module can address, as memory that it has once taken never goes back to the browser.
std::uint64_t machine_memory() { return std::uint64_t{1} << 30; }

std::optional<std::uint64_t> free_disk(const std::filesystem::path& /*folder*/) { return std::nullopt; }

}  // namespace crownhead
