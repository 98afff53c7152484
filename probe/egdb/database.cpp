#include "probe/egdb/database.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>

#include "crownhead/indexing/table_id.hpp"
#include "crownhead/rules/catalogue.hpp"
#include "crownhead/rules/errors.hpp"
#include "platform/text.hpp"
#include "platform/user.hpp"
#include "probe/complete_pieces.hpp"
#include "probe/generate_command.hpp"

namespace crownhead::egdb {
namespace {

namespace fs = std::filesystem;

/// Absolute, since files are opened later, when the engine may have changed its working folder.
fs::path full_path(const char* directory) {
  const fs::path path = fs::absolute(path_from_system_text(directory)).lexically_normal();
  return path.has_filename() ? path : path.parent_path();
}

/// The places that a directory may mean, likeliest first.
std::vector<Database> candidates(const fs::path& directory, std::span<const std::string_view> games, Metric metric) {
  std::error_code fault;
  const fs::path link_followed = fs::canonical(directory, fault);
  std::vector<Database> found;
  for (const std::string_view game : games) {
    for (const fs::path& path : {directory, link_followed}) {
      if (lower_case(path.filename().string()) == game)
        found.push_back({path.parent_path(), variant_named(game), metric});
    }
  }
  for (const std::string_view game : games) found.push_back({directory, variant_named(game), metric});
  return found;
}

std::optional<Database> first_with_tables(std::vector<Database> databases) {
  for (Database& database : databases) {
    std::error_code fault;
    if (!fs::is_directory(variant_folder(database.folder, database.variant), fault)) continue;
    database.materials = materials_in(database.folder, database.variant, database.metric);
    if (database.reach().pieces > 0) return std::move(database);
  }
  return std::nullopt;
}

}  // namespace

Reach Database::reach(int most_pieces) const {
  Reach best;
  for (int per_side = 1; per_side < most_pieces; ++per_side) {
    const int pieces = std::min(complete_pieces(variant, materials, per_side), most_pieces);
    if (pieces >= best.pieces && per_side < pieces) best = {pieces, per_side};
  }
  return best;
}

std::string Database::command_for(int pieces) const {
  return fmt::format("crownhead generate --pieces {}{}{}", pieces,
                     metric == Metric::wdl ? "" : fmt::format(" --{}", name_of(metric)),
                     place_options(folder, variant, {}));
}

Database find_database(const char* directory, std::span<const std::string_view> games) {
  if (directory == nullptr || *directory == '\0') throw StorageError("no directory of tables was given");
  const fs::path path = full_path(directory);
  std::vector<Database> tried = candidates(path, games, Metric::wdl);
  if (std::optional<Database> found = first_with_tables(tried)) return *std::move(found);

  if (const std::string last = lower_case(path.filename().string()); last == "dtw" || last == "mtc") {
    tried = candidates(path.parent_path(), games, last == "dtw" ? Metric::dtw : Metric::dtc);
    if (std::optional<Database> found = first_with_tables(tried)) return *std::move(found);
  }
  throw StorageError(
      fmt::format("no crownhead tables in {}; build them with: {}", path.string(), tried.front().command_for(5)));
}

}  // namespace crownhead::egdb
