#include "verify/certificate_text.hpp"

#include <fmt/format.h>

#include "compression/ruled_file.hpp"
#include "crownhead/notation/game_state.hpp"
#include "platform/text.hpp"

namespace crownhead::checking {
namespace {

constexpr std::size_t longest_line = 4096;
constexpr std::size_t most_tables = 100'000;

/// Removes and returns the first word.
std::string_view next_word(std::string_view& text) {
  const std::string_view word = text.substr(0, text.find_first_of(" \t"));
  text = trimmed(text.substr(word.size()));
  return word;
}

class CertificateReader {
 public:
  CertificateReader(const Variant& variant, ByteSource text, std::uint64_t memory)
      : variant_(variant), lines_(std::move(text), longest_line), memory_(memory) {}

  StatedProof read() {
    try {
      return read_all();
    } catch (const LimitExceeded&) {
      throw;
    } catch (const InvalidInput& fault) {
      throw InvalidInput(fmt::format("line {}: {}", number_, fault.what()));
    }
  }

 private:
  /// Blank lines and those that begin with # say nothing.
  void advance() {
    for (line_ = {}; line_.empty() || line_.starts_with('#');) {
      const std::optional<TextLine> next = lines_.next();
      if (!next) throw InvalidInput("the certificate is cut short: its last line is not 'end'");
      number_ = next->number;
      if (next->too_long) throw InvalidInput(fmt::format("a line may have at most {} bytes", longest_line));
      line_ = trimmed(next->text);
    }
  }

  /// Whether the line begins with the word, which is then taken off.
  bool takes(std::string_view word) {
    std::string_view rest = line_;
    if (next_word(rest) != word) return false;
    line_ = rest;
    return true;
  }

  void expect(std::string_view word) {
    advance();
    if (!takes(word)) throw InvalidInput(fmt::format("'{}' should come here, not {}", word, excerpt(line_)));
  }

  /// The name is for people. The rules are known by the last word, their fingerprint.
  void expect_same(const std::string& ours, std::string_view advice) const {
    if (line_.ends_with(ours.substr(ours.rfind(' ')))) return;
    throw InvalidInput(fmt::format("the certificate is for {}, not for {}; {}", excerpt(line_), ours, advice));
  }

  StatedProof read_all() {
    advance();
    if (line_ != certificate_line) throw InvalidInput(fmt::format("a certificate begins with '{}'", certificate_line));
    expect("variant");
    expect_same(variant_line(variant_), "name its game with --variant");
    expect("draw-rules");
    StatedProof proof{load_draw_rules(variant_, line_.substr(0, line_.find(' '))).value_or(DrawRules{})};
    expect_same(rules_line(proof.rules), "its counts are other ones");
    const Referee referee(variant_, proof.rules);
    expect("position");
    proof.root = parse_fen(referee, line_);
    for (advance(); takes("table"); advance()) {
      if (proof.tables.size() == most_tables) throw InvalidInput("there are more tables than any game has");
      proof.tables.push_back(read_table());
    }
    while (takes("strategy")) {
      if (proof.strategies.size() == 2) throw InvalidInput("there are two strategies at most");
      proof.strategies.push_back(read_strategy(referee));
    }
    if (line_ != "end" || proof.strategies.empty())
      throw InvalidInput(fmt::format("'strategy' should come here, not {}", excerpt(line_)));
    return proof;
  }

  NamedTable read_table() {
    const std::string_view name = next_word(line_);
    const Material material = parse_material(variant_, name.substr(0, name.find('.')));
    const std::string_view kind = next_word(line_);
    for (const Metric metric : {Metric::wdl, Metric::dtw, Metric::dtc}) {
      if (name != file_name({material, metric}) || (kind != "plain" && kind != "ruled")) continue;
      return {{material, metric}, kind == "ruled", std::string(line_)};
    }
    throw InvalidInput("a table is named like KKvK.wdl, then plain or ruled, then its digest");
  }

  StatedStrategy read_strategy(const Referee& ruled) {
    const std::string_view side = next_word(line_);
    const std::string_view verb = next_word(line_);
    if ((side != "White" && side != "Black") || (verb != "wins" && verb != "holds") ||
        (!line_.empty() && line_ != "without-counts")) {
      throw InvalidInput("a strategy names White or Black, then wins or holds, and perhaps without-counts");
    }
    StatedStrategy strategy{side == "White" ? Colour::white : Colour::black,
                            verb == "wins" ? Outcome::win : Outcome::draw, !line_.empty()};
    const Referee referee = strategy.ignores_counts ? Referee(variant_) : ruled;
    for (advance(); line_ != "end" && !line_.starts_with("strategy"); advance()) {
      // A list that grows has its old and its new place at once.
      if (++instructions_ > memory_ / (3 * sizeof(Instruction))) {
        throw LimitExceeded(fmt::format("the certificate does not fit in {}; raise --memory", bytes_text(memory_)));
      }
      const GameState state = parse_fen(referee, next_word(line_));
      strategy.instructions.push_back({state, parse_move(referee, state, line_), number_});
    }
    return strategy;
  }

  const Variant& variant_;
  LineReader lines_;
  std::uint64_t memory_;
  std::string_view line_;
  std::uint64_t number_ = 1;
  std::uint64_t instructions_ = 0;
};

}  // namespace

std::string variant_line(const Variant& variant) {
  return fmt::format("variant {} {:016x}", variant.name(), variant.fingerprint());
}

std::string rules_line(const DrawRules& rules) {
  return fmt::format("draw-rules {} {:016x}", rules.name, rules.any() ? fingerprint_of(rules) : 0);
}

std::string table_line(const NamedTable& named) {
  return fmt::format("table {} {} {}", file_name(named.table), named.is_under_rules ? "ruled" : "plain", named.digest);
}

StatedProof read_certificate(const Variant& variant, ByteSource text, std::uint64_t memory) {
  return CertificateReader(variant, std::move(text), memory).read();
}

}  // namespace crownhead::checking
