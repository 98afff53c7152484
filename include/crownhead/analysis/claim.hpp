#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "crownhead/analysis/filter.hpp"
#include "crownhead/notation/line_reader.hpp"

// What a claim file says. docs/claims.md describes the form; each member is named after its key.

namespace crownhead {

/// About a position, one of its moves, or a line of play. Moves stay text: an illegal one refutes the claim.
struct PlayClaim {
  Position position;
  std::optional<std::string> move;
  std::vector<std::string> line;
  std::optional<Outcome> wdl;  ///< for the side to move: of the move, or of the position and all along the line
  std::optional<Plies> dtw;
  std::optional<Plies> dtc;
  bool only_move = false;                  ///< every other move gives a worse result than `move`
  std::optional<Material> passes_through;  ///< best play comes to it, with either side to move
  // These are about the end of the line:
  std::optional<Position> ends_in;
  std::optional<Outcome> end_wdl;
  std::optional<std::vector<std::string>> legal_moves;
  std::string fen;          ///< as written, since under draw rules its counts matter; empty for none used
  std::string ends_in_fen;  ///< likewise; its counts are claimed only if it gives any
};

/// About all the positions of some materials that pass a filter.
struct SetClaim {
  std::vector<Material> materials;
  Filter where;
  std::vector<Filter> unless;  ///< what passes one of these is not in the set
  // Of each position:
  std::vector<Outcome> wdl;  ///< the results that it may have; empty for any
  std::optional<Plies> max_plies;
  std::vector<Position> except_positions;  ///< each must really be an exception
  std::vector<Filter> except_where;        ///< what passes one of these may be an exception
  // Of the set:
  std::optional<double> at_least_percent;  ///< with either bound, the above need hold only for that share
  std::optional<double> at_most_percent;
  std::optional<std::uint64_t> count;
  std::optional<std::uint64_t> wins;
  std::optional<std::uint64_t> draws;
  std::optional<std::uint64_t> losses;
  std::optional<Plies> longest;
  std::optional<Plies> longest_at_least;
  /// Each placement counts with both sides to move, and `wdl` is that of the first side, whose colour is in `where`.
  bool either_to_move = false;

  [[nodiscard]] bool counts_results() const { return wins || draws || losses; }
};

/// About how many ways there are to set up pieces. It needs no table.
struct PlacementClaim {
  std::vector<Material> materials;  ///< White's force first; one side may have no piece
  std::uint64_t placements = 0;
};

struct Claim {
  std::string name;
  Variant variant;
  std::variant<PlayClaim, SetClaim, PlacementClaim> about;
  std::string statement;   ///< in words
  std::string reading;     ///< how a vague statement is taken
  std::string correction;  ///< what is true instead, for a claim that is known to be false
  std::string source;
  std::string draw_rules;  ///< the set that it is meant under; empty if it names none
  bool classic = false;    ///< a named position of the literature
  std::string title;       ///< of its file, if that has one
};

inline constexpr std::size_t max_claim_file_bytes = std::size_t{4} << 20;

using ClaimVisitor = std::function<void(const Claim&)>;

/// Reads claims from TOML. `variant` serves where the text names none, and a rule file is looked for beside `origin`.
/// Throws InvalidInput, or StorageError for a rule file that cannot be read, naming the origin, the line and the fault.
[[nodiscard]] std::vector<Claim> parse_claims(std::string_view text, const Variant& variant,
                                              const std::filesystem::path& origin);

/// The same, a claim at a time, since a claim takes a hundred times the room of its text.
void for_each_claim(std::string_view text, const Variant& variant, const std::filesystem::path& origin,
                    const ClaimVisitor& visit);

/// Throws StorageError if the file cannot be read, and otherwise as parse_claims does.
[[nodiscard]] std::vector<Claim> read_claims(const std::filesystem::path& path, const Variant& variant);

/// The claims of data/claims, which are built into the library.
[[nodiscard]] const std::vector<Claim>& bundled_claims();

/// The claims of some files, or else the bundled ones.
struct ClaimChoice {
  std::vector<std::string> files;
  Variant variant;            ///< serves where a file names none
  bool only_variant = false;  ///< leaves out the bundled claims of other variants
  std::string name;           ///< only the claims with this in their name, in any case
  /// Given a file's name, how to read it. Empty for the default.
  std::function<Decoding(const std::string&)> decoding_of;
};

/// Throws before the first visit: InvalidInput if no claim is chosen, and as read_claims() does.
void for_each_claim(const ClaimChoice& choice, const ClaimVisitor& visit);

/// A named position of the literature, with the result that the books give it for the side to move.
struct Classic {
  std::string name;
  std::string variant;
  std::string fen;
  Outcome wdl;
  std::string correction;  ///< not empty if the tables refute that result
  std::string source;
};

/// The classics among the bundled claims. Needs no table.
[[nodiscard]] std::vector<Classic> classic_positions();

}  // namespace crownhead
