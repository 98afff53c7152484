#include "explorer/book_endpoints.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "analysis/books/book_notes.hpp"
#include "analysis/books/booklet.hpp"
#include "crownhead/notation/fen.hpp"
#include "crownhead/notation/move_text.hpp"
#include "crownhead/notation/pdn_play.hpp"
#include "explorer/endpoints.hpp"

namespace crownhead::explorer {
namespace {

constexpr int most_pieces_built = 6;

/// The judge builds nothing itself, since the server's builds share a queue and a total.
BookOptions without_builds() { return {.build_pieces = 0, .on_demand = {.max_cpu_seconds = 0}}; }

std::vector<PdnGame> games_in(const BookInquiry& book) {
  std::vector<PdnGame> games = read_pdn(book.text);
  if (games.empty()) throw InvalidInput("there is no PDN game in the text");
  return games;
}

void require_time_left(const BookInquiry& book) {
  if (Clock::now() > book.usual.deadline) throw OutOfTime("the file took too long; ask again, or split it");
}

/// Builds the table where each game's main line first has few pieces, if that is quick.
void build_for(const BookInquiry& book, std::span<const PdnGame> games, bool with_distances) {
  std::set<std::pair<std::string, Material>> tried;
  for (const PdnGame& game : games) {
    require_time_left(book);
    try {
      const GameReading reading = reading_of(game, book.usual.variant());
      const Replay played = replay(reading.written, start_of(reading.written, game), game.main);
      const auto small = std::ranges::find_if(
          played.moves, [](const PlayedMove& move) { return move.before.piece_count() <= most_pieces_built; });
      const Position& first = small != played.moves.end() ? small->before : played.end;
      const Material material = Material::of(first);
      if (first.piece_count() > most_pieces_built || !first.has_both_sides()) continue;
      if (!tried.emplace(reading.variant.name(), material).second) continue;
      const Inquiry inquiry =
          book.collection.inquiry(reading.variant.name(), book.usual.deadline, book.usual.may_build);
      if (!inquiry.tablebase.has({material})) inquiry.require({material});
      if (with_distances && first.piece_count() <= most_pieces_with_distances) inquiry.require({material, Metric::dtw});
    } catch (const InvalidInput&) {  // the verdict says what is wrong with the game
      continue;
    } catch (const MissingTable&) {  // or which table it needs
      continue;
    }
  }
}

void judge_each(const BookInquiry& book, std::span<const PdnGame> games, bool with_distances,
                const std::function<void(const PdnGame&, const GameReport&)>& visit) {
  build_for(book, games, with_distances);
  BookJudge judge(book.usual.tablebase.folder(), book.usual.variant(), without_builds());
  for (const PdnGame& game : games) {
    require_time_left(book);
    visit(game, judge.judge(game));
  }
}

Json game_summary(const PdnGame& game, const GameReport& report) {
  return {{"game", game.number},
          {"title", game.title()},
          {"verdict", name_of(report.verdict)},
          {"finding", finding_text(report)},
          {"mistakes", std::ranges::count(report.remarks, MoveRemark::Kind::mistake, &MoveRemark::kind)},
          {"variant", report.start ? Json(report.usual_variant->name()) : Json()},
          {"fen", report.start ? Json(to_fen(*report.usual_variant, *report.start)) : Json()}};
}

/// Moves are spelt as the file spells them, and positions as the rest of the API does.
class GameTree {
 public:
  explicit GameTree(const GameReport& report) : report_(report) {
    for (const MoveRemark& remark : report.remarks) remarks_[remark.path] = &remark;
  }

  Json line_json(const PdnLine& line, const Position& start) {
    const Replay played = replay(*report_.variant, start, line);
    std::map<std::size_t, Json> steps;
    for (const PlayedSetup& setup : played.setups) {
      steps[setup.index] = step_json(line, setup.index, nullptr, setup.position, setup.position);
    }
    for (const PlayedMove& move : played.moves) {
      steps[move.index] = step_json(line, move.index, move_text(*report_.variant, move.before, move.move), move.before,
                                    play(move.before, move.move));
    }
    Json moves = Json::array();
    for (auto& [index, step] : steps) moves.push_back(std::move(step));
    return {{"comments", line.comments}, {"moves", std::move(moves)}};
  }

 private:
  Json step_json(const PdnLine& line, std::size_t index, Json text, const Position& before, const Position& after) {
    const PdnMove& written = line.moves[index];
    path_.push_back(index);
    Json remark;
    if (const auto found = remarks_.find(path_); found != remarks_.end()) {
      remark = {{"kind", name_of(found->second->kind)}, {"text", remark_text(*found->second)}};
    }
    Json variations = Json::array();
    for (const PdnLine& variation : written.variations) {
      path_.push_back(variations.size());
      variations.push_back(line_json(variation, before));
      path_.pop_back();
    }
    path_.pop_back();
    return {{"move", std::move(text)},
            {"fen", to_fen(*report_.usual_variant, after)},
            {"number", written.number},
            {"strength", written.strength},
            {"comments", written.comments},
            {"remark", std::move(remark)},
            {"variations", std::move(variations)}};
  }

  const GameReport& report_;
  std::map<std::vector<std::size_t>, const MoveRemark*> remarks_;
  std::vector<std::size_t> path_;
};

Json game_notes(const GameReport& report) {
  Json notes = Json::array();
  if (const std::optional<std::string> text = ending_text(report)) notes.push_back(*text);
  for (const PdnFault& warning : report.warnings) {
    notes.push_back(fmt::format("line {}: {}", warning.line, warning.cause));
  }
  if (report.start && to_fen(*report.variant, *report.start) != to_fen(*report.usual_variant, *report.start)) {
    notes.push_back("the file has its own names for the squares");
  }
  return notes;
}

}  // namespace

Json book_body(const BookInquiry& book) {
  Json games = Json::array();
  judge_each(book, games_in(book), false,
             [&](const PdnGame& game, const GameReport& report) { games.push_back(game_summary(game, report)); });
  return {{"games", std::move(games)}};
}

Json game_body(const BookInquiry& book, std::uint64_t number) {
  const std::vector<PdnGame> games = games_in(book);
  if (number == 0 || number > games.size()) {
    throw InvalidInput(fmt::format("there is no game {}; the text has {}", number, games.size()));
  }
  Json json;
  judge_each(book, {&games[number - 1], 1}, false, [&](const PdnGame& game, const GameReport& report) {
    json = game_summary(game, report);
    json["notes"] = game_notes(report);
    json["main"] = report.start ? GameTree(report).line_json(game.main, *report.start) : Json();
  });
  return json;
}

std::string annotated_body(const BookInquiry& book) {
  std::string text;
  judge_each(book, games_in(book), false,
             [&](const PdnGame& game, const GameReport& report) { text += to_pdn(annotated(game, report)) + '\n'; });
  return text;
}

std::string booklet_body(const BookInquiry& book, std::string_view title) {
  BookJudge judge(book.usual.tablebase.folder(), book.usual.variant(), without_builds());
  Booklet booklet(judge);
  judge_each(book, games_in(book), true,
             [&](const PdnGame& game, const GameReport& report) { booklet.add(game, report); });
  return booklet.html(title);
}

}  // namespace crownhead::explorer
