#pragma once

#include <filesystem>
#include <span>
#include <string>

#include "crownhead/indexing/table_id.hpp"

namespace crownhead {

/// " --variant NAME --dir FOLDER --draw-rules SET" for a shell command, without whichever is the default.
[[nodiscard]] std::string place_options(const std::filesystem::path& folder, const Variant& variant,
                                        const DrawRules& rules);

/// The shell command that builds these tables, ready to paste.
[[nodiscard]] std::string generate_command(const std::filesystem::path& folder, const Variant& variant,
                                           std::span<const TableId> tables, const DrawRules& rules);

/// Names a table's file, and says that it is missing or, if it is there all the same, why it is outdated.
[[nodiscard]] std::string absence_text(const std::filesystem::path& folder, const Variant& variant, TableId table,
                                       const DrawRules& rules);

}  // namespace crownhead
