#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "crownhead/indexing/progress.hpp"
#include "crownhead/platform/stop.hpp"
#include "crownhead/probe/tablebase.hpp"
#include "crownhead/verify/digest.hpp"

namespace crownhead {

/// docs/verify.md says what each level proves. Each includes the first, and `deep` includes `digests`.
enum class VerifyLevel : std::uint8_t { checksums, digests, sample, deep };

enum class FaultKind : std::uint8_t {
  missing,       ///< a table that was asked for, or that another rests on, is not there
  damaged,       ///< a file fails a checksum or cannot be read
  unchecked,     ///< the values rest on a table that is missing or damaged
  wrong_value,   ///< under valid checksums
  wrong_digest,  ///< the values are not those of the list that they were compared with
};

[[nodiscard]] std::string_view name_of(FaultKind kind);

struct TableFault {
  FaultKind kind;
  std::string message;
  std::optional<Position> position;
};

/// How one material's tables fared.
struct MaterialReport {
  Material material;
  std::string draw_rules;          ///< the name of the set that these tables are under, or "none"
  std::vector<Metric> metrics;     ///< the files that are there
  std::uint64_t positions = 0;     ///< whose values were looked at
  bool sampled = false;            ///< those were not all of its positions, but a random few
  std::uint64_t wrong_values = 0;  ///< a few of them are among the faults
  Digests digests;                 ///< at the levels `digests` and `deep`
  int digests_matched = 0;         ///< how many of them are in the list, and the same there
  std::vector<TableFault> faults;

  [[nodiscard]] bool ok() const { return faults.empty(); }
};

struct VerifyOptions {
  VerifyLevel level = VerifyLevel::checksums;
  std::uint64_t sample_size = 1000;  ///< positions a material
  std::uint64_t seed = 1;
  const DigestList* digests = nullptr;  ///< to compare with; null for the published ones
  int threads = 0;                      ///< 0 for every core
  std::uint64_t memory = 0;             ///< the most bytes for a proof; 0 for a safe share of the machine's
  /// Called often while values are checked, from any thread but one at a time.
  std::function<void(const Progress&)> on_progress;
  /// Called on the caller's thread as each report is ready.
  std::function<void(const MaterialReport&)> on_report;
  StopToken stop;  ///< a request to stop throws Cancelled
  /// Words the fault of a table that is not there, in place of MissingTable's message.
  std::function<std::string(const MissingTable&)> describe_missing;
  /// Values under draw rules are checked through their dtc tables. This is asked to build each one that is not there,
  /// largest first. It may decline by throwing StorageError, and then the table is reported as missing.
  std::function<void(const Tablebase&, TableId)> build_missing;
  bool outcomes_only = false;  ///< passes over the plain tables of distances
};

/// The materials that have a file of any metric under the tablebase's draw rules, in the order of listings.
[[nodiscard]] std::vector<Material> materials_present(const Tablebase& tablebase);

/// A report for each of the materials, and for any other whose table they need and do not find, in the order of
/// listings. Faults of the tables are reported, not thrown. Throws LimitExceeded at the start if memory is short.
/// Under draw rules it checks the tables of those rules, and takes the plain ones as right.
std::vector<MaterialReport> verify_tables(const Tablebase& tablebase, const std::vector<Material>& materials,
                                          const VerifyOptions& options = {});

/// The choices of `crownhead verify`, as a user gives them.
struct FolderCheck {
  std::vector<Material> materials;  ///< none for all that are there
  std::string draw_rules = "auto";
  bool deep = false;
  bool digests = false;
  std::optional<std::int64_t> sample;
  std::optional<std::int64_t> seed;
  std::optional<std::filesystem::path> against;  ///< a list of digests, in place of the published one
  std::optional<std::filesystem::path> record;   ///< a list that gains the digests if nothing has a fault

  /// Throws InvalidInput for choices that do not go together.
  [[nodiscard]] VerifyLevel level() const;
};

/// What `crownhead verify` does: the reports of the plain tables and, if those have no fault, of the tables under draw
/// rules. The materials that are asked for must have tables under the rules that hold for a bare position; "auto" also
/// checks any others that are there. The tablebase's own draw rules play no part, and `check` takes the place of the
/// options' level, sample, seed and digests. Throws as verify_tables(), RuleChoice and DigestList do, and StorageError
/// if there is nothing to check.
std::vector<MaterialReport> verify_folder(const Tablebase& tablebase, const FolderCheck& check,
                                          VerifyOptions options = {});

}  // namespace crownhead
