// Settles by the rules what PDN's grammar leaves open.

#include <algorithm>
#include <utility>

#include "crownhead/notation/pdn_play.hpp"
#include "crownhead/rules/catalogue.hpp"
#include "crownhead/rules/errors.hpp"
#include "notation/pdn_parser.hpp"

namespace crownhead {
namespace {

std::optional<Move> move_meant(const Variant& variant, const Position& position, const PdnMove& written) {
  try {
    if (written.kind != PdnMove::Kind::move) return std::nullopt;
    const std::vector<Move> moves = moves_matching(variant, position, written.text);
    return moves.empty() ? std::nullopt : std::optional(moves.front());
  } catch (const InvalidInput&) {
    return std::nullopt;
  }
}

bool is_lone_move(const PdnLine& variation) {
  return variation.moves.size() == 1 && variation.moves[0].variations.empty();
}

/// Dutch books put Black's moves in brackets. Such a move cannot be played in place of the one before it, and the one
/// after it cannot be played without it.
/// Returns where each of the line's entries is now, and last its new length.
std::vector<std::size_t> take_replies_out_of_brackets(const Variant& variant, Position position, PdnLine& line) {
  std::vector<std::size_t> places;
  const std::size_t count = line.moves.size();
  std::vector<PdnMove> later(std::make_move_iterator(line.moves.rbegin()), std::make_move_iterator(line.moves.rend()));
  line.moves.clear();
  for (bool is_followed = true; !later.empty();) {
    if (places.size() + later.size() == count) places.push_back(line.moves.size());
    PdnMove& written = line.moves.emplace_back(std::move(later.back()));
    later.pop_back();
    const Position before = position;
    const std::optional<Move> move = is_followed ? move_meant(variant, position, written) : std::nullopt;
    is_followed = move || (is_followed && written.kind == PdnMove::Kind::none);
    if (move) position = play(position, *move);
    if (!is_followed || written.variations.empty()) continue;
    if (later.empty() ? !move : move_meant(variant, position, later.back()).has_value()) continue;

    const auto reply = std::ranges::find_if(written.variations, [&](const PdnLine& variation) {
      return is_lone_move(variation) && move_meant(variant, position, variation.moves[0]) &&
             !(move && move_meant(variant, before, variation.moves[0]));
    });
    if (reply == written.variations.end()) continue;
    PdnMove& freed = later.emplace_back(std::move(reply->moves[0]));
    freed.comments.insert(freed.comments.begin(), reply->comments.begin(), reply->comments.end());
    freed.variations.assign(std::make_move_iterator(reply + 1), std::make_move_iterator(written.variations.end()));
    written.variations.erase(reply, written.variations.end());
    if (move || !written.variations.empty()) continue;
    freed.comments.insert(freed.comments.end(), written.comments.begin(), written.comments.end());
    line.moves.pop_back();
  }
  places.push_back(line.moves.size());
  return places;
}

/// Settles the game's brackets. Returns the place in its main line of the first move that cannot be played, if any.
std::optional<std::size_t> settle_moves(ParsedGame& parsed, const PdnOptions& options) {
  PdnGame& game = parsed.game;
  const bool has_lone_move = std::ranges::any_of(
      game.main.moves, [](const PdnMove& move) { return std::ranges::any_of(move.variations, is_lone_move); });
  if (!has_lone_move && parsed.separators.empty()) return std::nullopt;
  try {
    const Variant variant = reading_of(game, *options.usual, options.forced).written;
    const Position start = start_of(variant, game);
    if (has_lone_move) {
      const std::vector<std::size_t> places = take_replies_out_of_brackets(variant, start, game.main);
      for (PdnSeparator& separator : parsed.separators)
        separator.moves_before = places[std::min(separator.moves_before, places.size() - 1)];
    }
    if (parsed.separators.empty()) return std::nullopt;
    const Replay played = replay(variant, start, game.main);
    return played.fault ? std::optional(played.moves.size() + played.setups.size()) : std::nullopt;
  } catch (const InvalidInput&) {
    return std::nullopt;  // whoever plays the game is told
  }
}

/// The semicolon that the game has stumbled over, if any: what follows it is no legal continuation, or else the next
/// line does not go on from there.
const PdnSeparator* false_separator(const ParsedGame& parsed, std::size_t unplayable) {
  const auto after = std::ranges::upper_bound(parsed.separators, unplayable, {}, &PdnSeparator::moves_before);
  const std::vector<PdnMove>& moves = parsed.game.main.moves;
  if (after == parsed.separators.begin() || unplayable >= moves.size()) return nullptr;
  const PdnSeparator& latest = *std::prev(after);
  const bool begins_next_line = moves[unplayable].line > latest.line && moves[unplayable - 1].line == latest.line;
  return latest.moves_before == unplayable || begins_next_line ? &latest : nullptr;
}

/// Whether a move has a number that none before it has, as the next of the game would.
bool has_new_number(const std::vector<PdnMove>& moves, std::size_t index) {
  const auto digits_of = [](const PdnMove& move) { return move.number.substr(0, move.number.find('.')); };
  const auto has_it = [&](const PdnMove& move) { return digits_of(move) == digits_of(moves[index]); };
  return !moves[index].number.empty() && std::ranges::none_of(std::span(moves).first(index), has_it);
}

PdnGame settled(ParsedGame parsed, const PdnOptions& options) {
  // Each doubt costs a reading of the game, so after a few of them every semicolon is taken for a comment.
  constexpr std::size_t most_doubts = 16;
  std::set<std::size_t> comments;
  std::vector<PdnFault> doubts;
  bool looks_like_slip = false;
  for (std::optional<std::size_t> unplayable; (unplayable = settle_moves(parsed, options));) {
    const PdnSeparator* const wrong = false_separator(parsed, *unplayable);
    if (wrong == nullptr || doubts.size() > most_doubts) break;
    comments.insert(wrong->offset);
    looks_like_slip |= wrong->moves_before == *unplayable && has_new_number(parsed.game.main.moves, *unplayable);
    doubts.push_back({wrong->line, "what follows a semicolon is no legal continuation, and was read as a comment"});
    if (doubts.size() > most_doubts) {
      for (const PdnSeparator& separator : parsed.separators) comments.insert(separator.offset);
    }
    std::optional<ParsedGame> again =
        PdnParser(text_source(parsed.source), {.encoding = "UTF-8"}, parsed.lines_before, comments).next();
    if (!again) break;
    again->game.number = parsed.game.number;
    parsed.game = std::move(again->game);
    parsed.separators = std::move(again->separators);
  }
  PdnGame& game = parsed.game;
  // Where other semicolons do part the moves, this is likelier a slip than a comment.
  if (looks_like_slip || !parsed.separators.empty())
    game.warnings.insert(game.warnings.end(), doubts.begin(), doubts.end());
  if (game.fault) game.source = std::move(parsed.source);
  return std::move(game);
}

}  // namespace

PdnReader::PdnReader(ByteSource source, PdnOptions options)
    : options_(std::move(options)), parser_(std::make_unique<PdnParser>(std::move(source), options_.decoding)) {
  if (!options_.usual) options_.usual = variant_named("english");
}
PdnReader::PdnReader(PdnReader&&) noexcept = default;
PdnReader& PdnReader::operator=(PdnReader&&) noexcept = default;
PdnReader::~PdnReader() = default;

std::optional<PdnGame> PdnReader::next() {
  std::optional<ParsedGame> parsed = parser_->next();
  return parsed ? std::optional(settled(*std::move(parsed), options_)) : std::nullopt;
}

std::vector<PdnGame> read_pdn(std::string_view text, PdnOptions options) {
  std::vector<PdnGame> games;
  PdnReader reader(text_source(text), std::move(options));
  while (std::optional<PdnGame> game = reader.next()) games.push_back(*std::move(game));
  return games;
}

}  // namespace crownhead
