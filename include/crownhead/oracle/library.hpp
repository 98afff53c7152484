#pragma once

#include <map>

#include "crownhead/notation/game_state.hpp"
#include "crownhead/oracle/oracle.hpp"

namespace crownhead {

/// The tables of every variant and rule set in one folder, with one cache and one queue of builds. A process needs only
/// one. Copies share all of it, and are safe from many threads.
class Library {
 public:
  /// `total_build_seconds` limits all its builds on demand together, in estimated CPU time.
  explicit Library(std::filesystem::path folder, const TablebaseOptions& options = {},
                   double total_build_seconds = std::numeric_limits<double>::infinity());

  [[nodiscard]] const std::filesystem::path& folder() const;
  /// It stays open for as long as the library does. Throws as require_playable() does.
  [[nodiscard]] const Tablebase& open(const Variant& variant, const DrawRules& rules = {}) const;
  /// An oracle of those tables, whose builds join the library's queue.
  [[nodiscard]] Oracle oracle(const Variant& variant, const DrawRules& rules, Budget budget) const;

 private:
  struct Shelves;
  std::shared_ptr<Shelves> shelves_;
};

/// The oracles of one run of questions, which has one budget and one choice of draw rules. It keeps the proofs of the
/// latest variant only. For one thread at a time.
class Oracles {
 public:
  /// `draw_rules` is "auto" or the name of a set. Throws InvalidVariant for any other word.
  Oracles(Library library, Budget budget, std::string draw_rules = "auto");

  [[nodiscard]] const Library& library() const { return library_; }
  [[nodiscard]] const Budget& budget() const { return budget_; }

  /// What the choice comes to. `stated` is a set that a file names for itself, which takes the place of "auto".
  /// These throw InvalidVariant if the variant has no such set.
  [[nodiscard]] const RuleChoice& choice(const Variant& variant, std::string_view stated = {});
  [[nodiscard]] Oracle& for_positions(const Variant& variant) {
    return under(variant, choice(variant).for_positions());
  }
  [[nodiscard]] Oracle& for_games(const Variant& variant) { return under(variant, choice(variant).for_games()); }
  /// It may throw IllegalPosition too.
  [[nodiscard]] Oracle& for_fen(const Variant& variant, std::string_view fen) {
    return under(variant, choice(variant).for_fen(variant, fen));
  }
  [[nodiscard]] Oracle& under(const Variant& variant, const DrawRules& rules);

 private:
  struct OfVariant {
    const Variant* variant = nullptr;  ///< the library's
    std::map<std::string, RuleChoice, std::less<>> choices;
    std::map<std::string, Oracle> by_rules;
  };
  [[nodiscard]] OfVariant& turn_to(const Variant& variant);

  Library library_;
  Budget budget_;
  std::string draw_rules_;
  std::map<const Variant*, OfVariant> variants_;
  OfVariant* latest_ = nullptr;
};

}  // namespace crownhead
