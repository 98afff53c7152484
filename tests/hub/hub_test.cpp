#include "crownhead/hub/hub.hpp"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <regex>
#include <sstream>
#include <thread>

#include "crownhead/generator/generate.hpp"
#include "crownhead/rules/move_generator.hpp"
#include "hub/hub_game.hpp"
#include "hub/hub_thinker.hpp"
#include "platform/thread.hpp"
#include "tests/support/program.hpp"
#include "tests/support/support.hpp"
#include "tests/support/tables.hpp"

namespace crownhead {
namespace {

/// Text from one thread to another, as through a pipe.
class Pipe : public std::streambuf {
 public:
  void close() { push(traits_type::eof()); }

 private:
  int_type overflow(int_type c) override {
    push(c);
    return c;
  }
  /// A reader that has waited for a minute sees the end, so that a silent engine fails a test and does not hang it.
  int_type underflow() override {
    std::unique_lock lock(mutex_);
    if (!filled_.wait_for(lock, std::chrono::minutes(1), [this] { return !queue_.empty(); })) return traits_type::eof();
    const int_type c = queue_.front();
    if (c == traits_type::eof()) return c;
    queue_.pop_front();
    current_ = traits_type::to_char_type(c);
    setg(&current_, &current_, &current_ + 1);
    return c;
  }
  void push(int_type c) {
    const std::lock_guard lock(mutex_);
    queue_.push_back(c);
    filled_.notify_one();
  }

  std::mutex mutex_;
  std::condition_variable filled_;
  std::deque<int_type> queue_;
  char current_ = 0;
};

class HubClient {
 public:
  explicit HubClient(const std::filesystem::path& folder = {})
      : engine_([this, folder] {
          std::istream input(&to_engine_);
          std::ostream output(&from_engine_);
          serve_hub(input, output, {.folder = folder, .version = "1.0", .line_gap = {}});
          from_engine_.close();
        }) {
    send("set-param name=tt-size value=14");
  }
  ~HubClient() { to_engine_.close(); }

  void send(const std::string& lines) { std::ostream(&to_engine_) << lines << '\n'; }

  /// The next line that begins so. Those before it are kept in `passed`.
  std::string await(std::string_view start) {
    passed.clear();
    std::istream input(&from_engine_);
    for (std::string line; std::getline(input, line); passed += line + '\n') {
      if (line.starts_with(start)) return line;
    }
    FAIL("no line begins with " << start << " in:\n" << passed);
    return "";
  }

  std::string think(const std::string& position, const std::string& level = "depth=4") {
    send("pos " + position + "\nlevel " + level + "\ngo think");
    return await("done");
  }

  std::string passed;

 private:
  Pipe to_engine_;
  Pipe from_engine_;
  Thread engine_;
};

std::vector<std::string> texts_of(const hub::Game& game) {
  std::vector<std::string> texts;
  const Referee referee(game.variant(), *official_draw_rules(game.variant()));
  for (const Move& move : referee.moves(game.state(referee))) texts.push_back(game.text_of(move));
  return texts;
}

}  // namespace

// The file is what pydraughts 0.6.7 sent (>) and received (<) as it played both sides of an ending. Another move
// that is as good is accepted, so the search may change.
TEST_CASE("An ending that pydraughts played is replayed to its end", "[hub]") {
  const Variant variant = variant_named("international");
  const Tablebase tables = test::shared_tables(variant, {{parse_material(variant, "MMvMM")}});
  const std::regex done_form(R"(done move=(\d+[-x][\dx]+)( ponder=\d+[-x][\dx]+)?)");
  const std::regex info_form(R"(info depth=\d+ score=-?\d+\.\d\d nodes=\d+( [a-z-]+=[\w.]+)* pv="[-\dx ]+")");
  HubClient client(tables.folder());
  std::istringstream exchange(test::read_file(test::source_folder() / "tests/hub/pydraughts-ending.txt"));
  std::string start;
  std::string moves;
  Position reached;
  for (std::string line; std::getline(exchange, line);) {
    const std::string text = line.substr(2);
    const std::string command(hub::command_of(text));
    if (command == "pos") {
      const hub::Arguments arguments(text);
      start = arguments.text("pos");
      moves = arguments.has("moves") ? arguments.text("moves") : "";
    }
    if (line.starts_with('>')) {
      client.send(text);
    } else if (command == "done") {
      const std::string done = client.await("done");
      std::smatch match;
      REQUIRE(std::regex_match(done, match, done_form));
      std::istringstream infos(client.passed);
      for (std::string info; std::getline(infos, info);) CHECK(std::regex_match(info, info_form));
      const hub::Game game(variant, hub::Numbering::standard, start, moves + ' ' + match.str(1));
      CHECK(std::ranges::count(texts_of({variant, hub::Numbering::standard, start, moves}), match.str(1)) == 1);
      reached = game.position();
      CHECK(tables.wdl(reached) == reversed(tables.wdl(game.history().back())));
    } else if (command != "info") {
      client.await(command);
      // That parameter is newer than the recording.
      CHECK((command == "wait" ? client.passed.starts_with("param name=draw-rules") : client.passed.empty()));
    }
  }
  CHECK(reached.piece_count() > 0);
  CHECK(legal_moves(variant, reached).empty());
}

TEST_CASE("A Hub capture is its ends and then its victims", "[hub]") {
  HubClient client;
  CHECK(client.think("pos=W:W28:B12,22") == "done move=28x8x12x22");
  CHECK_THAT(client.passed, ContainsSubstring("score=99.99"));
  CHECK(client.think("pos=W:W28:B12,22 moves=28x8x22x12") == "done");
  CHECK_THAT(client.passed, ContainsSubstring("proved=loss"));

  const Variant english = variant_named("english");
  const auto after = [&](const char* move) {
    return to_fen(english, hub::Game(english, hub::Numbering::standard, "W:W26:B14,15,22,23", move).position());
  };
  CHECK(after("26x10x14x22") == "B:W10:B15,23");
  CHECK_THROWS_WITH(after("26x10"), ContainsSubstring("ambiguous"));
  CHECK_THROWS_AS(after("26x17x10"), IllegalMove);
}

TEST_CASE("On 8x8 boards pydraughts' numbering is understood, and the standard one on request", "[hub]") {
  // One man on 22 and one on 1, by the standard numbers.
  const std::string position = "pos=Wbeeeeeeeeeeeeeeeeeeeeweeeeeeeeee";
  const auto origin = [&](const std::string& settings) {
    HubClient client;
    client.send(settings);
    const std::string move = hub::Arguments(client.think(position)).text("move");
    return move.substr(0, move.find('-'));
  };
  CHECK(origin("") == "11");
  CHECK(origin("set-param name=variant value=russian") == "10");
  CHECK(origin("set-param name=variant value=italian") == "22");
  CHECK(origin("set-param name=numbering value=standard") == "22");
}

TEST_CASE("Bad lines do not end the engine", "[hub]") {
  HubClient client;
  for (const std::string& line : std::vector<std::string>{
           "pos pos=W", "pos pos=", "pos moves=\"32-28", "pos moves=32-23", "pos moves=x", "pos moves=99999999999-1",
           "pos moves=32-", "pos pos=\xff\x01=", "level depth=deep", "level time=nan", "set-param",
           "set-param name=dir", "set-param name=draw-rules value=some", "set-param name=tt-size value=99",
           "set-param name=tables value=perhaps", "pos " + std::string(hub::max_line_length, 'x')}) {
    INFO(line.substr(0, 40));
    client.send(line + "\nping");
    client.await("pong");
    CHECK(std::regex_match(client.passed, std::regex("error message=\"[^\"=\n]+\"\n")));
  }
  client.send("\n \t\nfly away=\"\nstop\nponder-hit\nset-param name=book value=true\n=\nping\r");
  client.await("pong");
  CHECK(client.passed.empty());
  CHECK_THAT(client.think("start unknown=1"), ContainsSubstring("done move=3"));
}

TEST_CASE("After a refused position or variant there is no move", "[hub]") {
  HubClient client;
  CHECK(client.think("start") != "done");
  CHECK(client.think("pos=W:W51:B1") == "done");
  client.send("set-param name=variant value=chess");
  CHECK(client.think("start") == "done");
  client.send("set-param name=variant value=losing");
  CHECK(client.think("start") != "done");
}

TEST_CASE("Scan's killer and bt are played by their own rules", "[hub]") {
  HubClient client;
  client.send("set-param name=variant value=bt");
  CHECK(client.think("pos=B:WK3:B18") == "done");
  CHECK_THAT(client.think("pos=W:W6,36:B40"), ContainsSubstring("done move=6-1"));
  client.send("set-param name=variant value=killer");
  CHECK_THAT(client.think("pos=W:WK46:BK28,1"), ContainsSubstring("done move=46x23x28"));
}

TEST_CASE("An open-ended search answers ping, and is done only when told", "[hub]") {
  HubClient client;
  const auto [level, go, end] = GENERATE(table<std::string, std::string, std::string>(
      {{"infinite", "analyze", "stop"}, {"move-time=0.01", "ponder", "ponder-hit"}, {"depth=2", "ponder", "stop"}}));
  client.send(std::string("pos ") + GENERATE("start", "pos=W:W28:B22") + "\nlevel " + level + "\ngo " + go);
  client.await("info");
  client.send("ping");
  client.await("pong");
  CHECK_THAT(client.passed, !ContainsSubstring("done"));
  client.send(end);
  CHECK_THAT(client.await("done"), ContainsSubstring("move="));
}

TEST_CASE("A move takes a share of the clock, and never all of it", "[hub]") {
  const auto seconds = [](const char* line) { return *hub::Level::of(hub::Arguments(line)).seconds; };
  CHECK(seconds("level move-time=2.5") == 2.5);
  CHECK(seconds("level time=60") == 2);
  CHECK(seconds("level moves=10 time=60") == 6);
  CHECK(seconds("level moves=1 time=10") < 10);
  CHECK(seconds("level time=-1.5 inc=2") < 0.5);
  CHECK(seconds("level time=-5") == 0);
}

TEST_CASE("A Frisian king rests after three moves, even if the client sends no moves", "[hub]") {
  const Variant frisian = variant_named("frisian");
  const auto game_of = [&](const std::string& start, const std::string& moves) {
    return hub::Game(frisian, hub::Numbering::standard, start, moves);
  };
  const std::vector<std::string> rounds{"47-42 1-6", "42-48 6-11", "48-43 11-16"};
  hub::Game game = game_of("W:WK47,45:B1", "");
  for (const std::string& round : rounds) {
    CHECK(texts_of(game).size() > 1);
    hub::Game next = game_of(to_fen(frisian, game_of(to_fen(frisian, game.position()), round).position()), "");
    next.continue_from(game);
    game = next;
  }
  CHECK(game.history().size() == 6);
  CHECK(texts_of(game) == std::vector<std::string>{"45-40"});
}

TEST_CASE("The counts go on from move to move, even if the client sends no moves", "[hub]") {
  const Variant english = variant_named("english");
  const Referee referee(english, *built_in_draw_rules(english, "official"));
  const hub::Game first(english, hub::Numbering::standard, "W:WK4,K32:BK30:H10", "32-28 30-26");
  const auto plies_left_at = [&](const char* fen) {
    hub::Game next(english, hub::Numbering::standard, fen, "");
    next.continue_from(first);
    return next.state(referee).quiet_left;
  };
  CHECK(first.state(referee).quiet_left == 68);
  CHECK(plies_left_at("W:WK8,K28:BK22") == 66);
  CHECK(plies_left_at("W:WK8,K28:BK22:H1") == 79);
  CHECK(plies_left_at("W:WK1,K2:BK22") == 80);
}

TEST_CASE("The official rules hold unless the client names others", "[hub]") {
  const Variant english = variant_named("english");
  HubClient client(test::shared_tables(english, 3, true).folder());
  client.send("set-param name=variant value=english");
  const auto info = [&](const std::string& position) {
    CHECK_THAT(client.think(position), ContainsSubstring("done move="));
    return client.passed;
  };
  CHECK_THAT(info("pos=W:WK4,K32:BK30"), ContainsSubstring("draw-rules=official proved=win"));
  CHECK_THAT(info("pos=W:WK4,K32:BK30:H79"), ContainsSubstring("proved=draw"));
  // The client plays on after the count has run out.
  CHECK_THAT(info("pos=W:WK4,K32:BK30:H79 moves=\"32-28 30-26\""),
             ContainsSubstring("score=0.00") && ContainsSubstring("proved=draw"));
  client.send("set-param name=draw-rules value=none");
  CHECK_THAT(info("pos=W:WK4,K32:BK30:H79"), ContainsSubstring("draw-rules=none proved=win"));

  client.send("set-param name=draw-rules value=auto\nset-param name=variant value=frisian");
  CHECK_THAT(client.think("pos=W:WK42,45:B21:+0+342"), ContainsSubstring("done move=45-40"));
  CHECK(client.think("pos=W:WK42,45:B21:+0+342 moves=42-47") == "done");
  CHECK_THAT(client.passed, ContainsSubstring("breaks the king limit"));

  client.send("set-param name=variant value=thai");
  CHECK_THAT(info("start"), ContainsSubstring("draw-rules=none"));
  client.send("set-param name=draw-rules value=official");
  CHECK(client.think("start") == "done");
  CHECK_THAT(client.passed, ContainsSubstring("no official draw rules are known for thai"));
}

TEST_CASE("A damaged table is reported, and the engine still moves", "[hub]") {
  const Variant variant = variant_named("international");
  const test::TempFolder folder;
  generate(make_plan(folder.path(), variant, {materials_up_to(variant, 2)}));
  test::write_file(table_path(folder.path(), variant, {parse_material(variant, "MvM"), Metric::wdl}), "damaged");
  HubClient client(folder.path());
  CHECK_THAT(client.think("pos=W:W48:B3"), ContainsSubstring("done move=48-"));
  CHECK_THAT(client.passed, ContainsSubstring("searching without tables"));
}

TEST_CASE("crownhead hub finishes a piped search, and ends with its input", "[hub][cli]") {
  const test::Finished piped = test::run_crownhead({"hub"}, "hub\ninit\npos start\nlevel depth=3\ngo think\n");
  CHECK(piped.status == 0);
  CHECK(piped.err.empty());
  CHECK_THAT(piped.out, ContainsSubstring("\nwait\nready\n") && ContainsSubstring("info depth=3 "));
  CHECK_THAT(piped.lines().back(), ContainsSubstring("done move=3"));

  const test::Finished endless = test::run_crownhead({"hub", "--variant", "english"}, "level infinite\ngo analyze\n");
  CHECK(endless.status == 0);
  CHECK_THAT(endless.lines().back(), ContainsSubstring("done move="));
}

TEST_CASE("Level lines add up until go", "[hub]") {
  HubClient client;
  const auto last_info = [&](const std::string& levels) {
    client.think("start", levels);
    return hub::Arguments(test::split(client.passed, '\n').back());
  };
  CHECK(last_info("depth=2\nlevel nodes=50000").number("depth") == 2);
  CHECK(last_info("nodes=3000\nlevel move-time=20").number("nodes") == 3000);
  CHECK(last_info("depth=5\nlevel depth=3\nlevel depth=deep").number("depth") == 3);
  CHECK(last_info("nodes=4000").number("nodes") == 4000);
  client.send("go think");
  client.await("done");
  CHECK_THAT(client.passed, ContainsSubstring(" nodes=4000 "));
}

TEST_CASE("A transposition table that does not fit is reported, and the engine still moves", "[hub][cli][large]") {
  const test::Finished run = test::run_shell(R"(ulimit -v 1000000 && "$CROWNHEAD" hub)",
                                             "set-param name=tt-size value=30\ninit\nlevel depth=2\ngo\n");
  CHECK(run.status == 0);
  CHECK_THAT(run.out, ContainsSubstring("does not fit") && ContainsSubstring("tt-size is now 20"));
  CHECK_THAT(run.out, ContainsSubstring("done move="));
}

TEST_CASE("An engine that cannot start a thread says so, and answers go", "[hub][cli][large]") {
  const test::Finished run = test::run_shell(R"(ulimit -v 1000000 && ulimit -s 2000000 && "$CROWNHEAD" hub)", "go\n");
  CHECK(run.status == 0);
  CHECK_THAT(run.out, ContainsSubstring("cannot start a thread") && ContainsSubstring("\ndone\n"));
}

TEST_CASE("The engine tells of a folder that was named and is not there", "[hub][cli]") {
  const test::TempFolder folder;
  const std::string absent = (folder.path() / "absent").string();
  const auto told = ContainsSubstring("absent: there is no such folder");
  CHECK_THAT(test::run_crownhead({"hub", "--dir", absent}, "init\n").out, told);
  CHECK_THAT(test::run_crownhead({"hub"}, "set-param name=dir value=\"" + absent + "\"\ninit\n").out, told);
  CHECK(test::run_crownhead({"hub", "--dir", folder.path().string()}, "init\n").out == "ready\n");
  CHECK(test::run_crownhead({"hub"}, "init\n").out == "ready\n");
}

}  // namespace crownhead
