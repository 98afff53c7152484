#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "crownhead/indexing/table_id.hpp"

namespace crownhead {

/// The shell command that builds these tables, ready to paste.
[[nodiscard]] std::string generate_command(const std::filesystem::path& folder, const Variant& variant,
                                           std::span<const TableId> tables);

}  // namespace crownhead
