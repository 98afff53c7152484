#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <vector>

#include "crownhead/indexing/table_id.hpp"

namespace crownhead {

/// A pair's patches, cut into `side` by `side` parts that are counted from 1. A part needs only those whose row and
/// column are no higher than its own. Between equal forces, a part and its mirror image are the same.
struct PairPart {
  static constexpr int max_side = 16;

  int row;
  int column;
  int side;
};

/// The tables that are wanted. Whatever they depend on is built too, and wdl tables always.
struct Request {
  std::vector<Material> materials;
  bool dtw = false;
  bool dtc = false;
  /// Make the wanted tables compact, or else turn compact ones back to standard. With neither, each keeps its form.
  bool compact = false;
  bool standard = false;
  /// Also bring all the variant's tables in the folder to the newest format, each in the form that it has, and build
  /// again those that are outdated.
  bool upgrade = false;
  /// Of the one material's last metric, or of its tables under the draw rules, solve just this part, and leave it in a
  /// journal for a later build to finish.
  std::optional<PairPart> part;
  /// Also the tables under these rules. Either distance then asks for their dtc, which tells the value at every count.
  /// Small tables, and those that an ending count runs on into, always get it.
  DrawRules draw_rules;
};

/// What a piece of work is expected to take. docs/scaling.md says how this is estimated.
struct Cost {
  std::uint64_t positions = 0;
  double cpu_seconds = 0;
  std::uint64_t disk = 0;
  std::uint64_t journal = 0;       ///< what that takes beyond the files, at the most
  std::uint64_t least_memory = 0;  ///< below this it cannot run
  std::uint64_t memory = 0;        ///< from here on nothing that is in use goes to the scratch disk
  std::uint64_t scratch = 0;       ///< the most that does with less
};

/// In the order in which they run, but that the first three are mixed.
enum class JobKind : std::uint8_t {
  solve,
  expand,  ///< the pair is there but compact, and is turned back without solving
  solve_under_rules,
  compact,
  upgrade,  ///< to the newest format
};

/// Work on a table together with its swapped one, which it depends on and which depends on it.
struct Job {
  TableId pair;  ///< as pair_of() names it
  /// The pairs that must be solved first, whether or not they are already. A job under draw rules needs them under
  /// those rules, and its own pair without.
  std::vector<TableId> rests_on;
  Cost cost;
  JobKind kind = JobKind::solve;
  std::optional<PairPart> part;
  std::vector<TableId> writes;  ///< under draw rules: the files that are missing
  bool with_needs = false;      ///< under draw rules: whether the pair is to have dtc files

  [[nodiscard]] bool is_plain() const { return kind <= JobKind::expand; }
  [[nodiscard]] bool converts() const { return kind >= JobKind::compact; }
};

/// The bytes of pairs in the standard form.
using PairSizes = std::map<TableId, std::uint64_t>;

/// The jobs that are still to do, each after those that it rests on.
struct Plan {
  std::filesystem::path folder;
  Variant variant;
  Request request;
  std::vector<Job> jobs;
  PairSizes sizes;  ///< of the pairs that were found or measured, from which those of the others are estimated

  [[nodiscard]] bool empty() const { return jobs.empty(); }
  [[nodiscard]] DrawRules rules_of(const Job& job) const {
    return job.kind == JobKind::solve_under_rules ? request.draw_rules : DrawRules{};
  }
  /// Sums, but for memory, which is that of the most demanding job.
  [[nodiscard]] Cost cost() const;
  /// The expected time on the clock; 0 threads means every core.
  [[nodiscard]] double seconds(int threads) const;
  /// The share of all work that lies on the longest chain of dependent jobs.
  [[nodiscard]] double critical_share() const;
};

/// Looks at what the folder has, and changes nothing. Throws LimitExceeded, CorruptTable for a damaged file, and as
/// require_playable() does.
[[nodiscard]] Plan make_plan(const std::filesystem::path& folder, const Variant& variant, const Request& request,
                             PairSizes measured = {});

/// The one of a material and its swapped one that names the pair: the side with more men comes first, because
/// patches run along that side, and only its latest few need to stay in memory.
[[nodiscard]] Material pair_of(Material material);

/// The pairs that one capture or one crowning leads to, and for a distance the pair's own outcomes. All others follow
/// from these.
[[nodiscard]] std::vector<TableId> pairs_before(const Variant& variant, TableId pair);

/// A pair's one or two materials.
[[nodiscard]] std::vector<Material> materials_of(Material pair);

/// Whether the table under those rules is in the folder, and neither compact nor outdated. Throws CorruptTable if its
/// header or directory is damaged.
[[nodiscard]] bool is_finished(const std::filesystem::path& folder, const Variant& variant, TableId table,
                               const DrawRules& rules = {});

}  // namespace crownhead
