#pragma once

#include <set>

#include "crownhead/notation/line_reader.hpp"
#include "crownhead/verify/verifier.hpp"

// A certificate is a proof that can be checked without a search. docs/certificates.md has the format.

namespace crownhead {

/// A table that a certificate rests on.
struct NamedTable {
  TableId table;
  bool is_under_rules = false;
  std::string digest;

  friend bool operator==(const NamedTable&, const NamedTable&) = default;
};

/// The digests of these materials' tables and of all that their answers rest on: the plain outcomes, and under the
/// tablebase's draw rules every other file that is there too. Throws StorageError for a table that is missing or
/// damaged.
[[nodiscard]] std::vector<NamedTable> named_tables(const Tablebase& tablebase, const std::set<Material>& materials,
                                                   VerifyOptions options = {});

struct CertificateReport {
  std::string fen;
  std::string draw_rules;
  Proof proof;                       ///< for the side to move; nothing is proved if there is a fault
  std::uint64_t positions = 0;       ///< that it gives a move for
  std::uint64_t tables = 0;          ///< that it names
  std::optional<std::string> fault;  ///< why it is refused

  [[nodiscard]] bool ok() const { return !fault; }
};

/// Checks a certificate against the tablebase's variant and folder, under the draw rules that it states, which
/// must be those of `draw_rules` unless that is "auto". Of the options
/// it takes the threads, the memory, the progress and the stop. Text that is no certificate is a fault like any other.
/// Throws MissingTable and StorageError for the tables that it names, and LimitExceeded if the memory is too small.
[[nodiscard]] CertificateReport check_certificate(const Tablebase& tablebase, ByteSource text,
                                                  std::string_view draw_rules = "auto",
                                                  const VerifyOptions& options = {});

}  // namespace crownhead
