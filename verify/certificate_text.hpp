#pragma once

#include "crownhead/verify/certificate.hpp"

namespace crownhead::checking {

/// The line that names a game, such as "variant english 00240040aaaa8282".
[[nodiscard]] std::string variant_line(const Variant& variant);
[[nodiscard]] std::string rules_line(const DrawRules& rules);
[[nodiscard]] std::string table_line(const NamedTable& named);

inline constexpr std::string_view certificate_line = "crownhead certificate 1";

/// "In this position, play that move."
struct Instruction {
  GameState state;
  Move move;
  std::uint64_t line;
};

/// One side's way to a win, or to a draw at least.
struct StatedStrategy {
  Colour side;
  Outcome goal;
  bool ignores_counts;
  std::vector<Instruction> instructions;
};

/// What a certificate says, read but not checked.
struct StatedProof {
  DrawRules rules;
  GameState root;
  std::vector<NamedTable> tables;
  std::vector<StatedStrategy> strategies;
};

/// Every position and move in it is legal. Throws InvalidInput with the line, and LimitExceeded beyond `memory`.
[[nodiscard]] StatedProof read_certificate(const Variant& variant, ByteSource text, std::uint64_t memory);

}  // namespace crownhead::checking
