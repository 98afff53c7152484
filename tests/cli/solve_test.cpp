#include <nlohmann/json.hpp>

#include "tests/support/program.hpp"

namespace crownhead::test {
namespace {

struct SolvingFolder {
  [[nodiscard]] Finished run(std::vector<std::string> words, const std::string& input = "") const {
    words.insert(words.end(), {"--dir", folder.path()});
    return run_crownhead(words, input);
  }
  [[nodiscard]] nlohmann::json json(std::vector<std::string> words, const std::string& input = "") const {
    words.emplace_back("--json");
    return nlohmann::json::parse(run(std::move(words), input).lines().at(0));
  }
  [[nodiscard]] std::string file(const char* name) const { return folder.path() / name; }

  TempFolder folder;
};

}  // namespace

TEST_CASE("6 x 6 is a draw under four sets of rules, with certificates that are accepted", "[cli][large]") {
  const SolvingFolder here;
  const std::string base = GENERATE("english", "russian", "international", "english-losing");
  write_file(here.file("six.toml"), "base = '" + base + "'\nsize = 6\n");
  const nlohmann::json solved =
      here.json({"solve", "--variant", here.file("six.toml"), "--certificate", here.file("proof")});
  CHECK(solved["wdl"] == "draw");
  const nlohmann::json checked =
      here.json({"verify", "--variant", here.file("six.toml"), "--certificate", "-"}, read_file(here.file("proof")));
  CHECK(checked["ok"] == true);
  CHECK(checked["wdl"] == "draw");
  CHECK(checked["fen"] == solved["fen"]);
  CHECK(checked["positions"] == solved["certified_positions"]);

  const Finished other_game = here.run({"verify", "--certificate", here.file("proof")});
  CHECK(other_game.status == 1);
  CHECK_THAT(other_game.err, ContainsSubstring("name its game with --variant"));
}

TEST_CASE("solve says what is proved when its time runs out, and carries on", "[cli]") {
  const SolvingFolder here;
  const std::vector<std::string> words{"solve", "--time", "0.2", "--no-generate", "--certificate", here.file("proof")};
  const Finished first = here.run(words);
  CHECK(first.status == 1);
  CHECK_THAT(first.out, ContainsSubstring("undecided when the time ran out") && ContainsSubstring("carries on"));
  CHECK(!std::filesystem::exists(here.file("proof")));
  const nlohmann::json second = here.json(words);
  const nlohmann::json third = here.json(words);
  CHECK(third["wdl"].is_null());
  CHECK(third["kept_work"] == second["kept_work"]);
  CHECK(third["nodes"] > second["nodes"]);
}

TEST_CASE("solve refuses before the work what it could not finish", "[cli]") {
  const SolvingFolder here;
  CHECK(here.run({"solve", "--certificate", here.file("no/such/proof")}).status == 3);
  CHECK(here.run({"solve", "--time", "0"}).status == 2);
  CHECK(here.run({"solve", "W:W33:B1"}).status == 1);
  CHECK(here.run({"verify", "--certificate", "-", "--deep"}).status == 2);
  CHECK(here.json({"solve", "B:WK1:B9", "--variant", "bt"})["wdl"] == "loss");
}

TEST_CASE("learn keeps an evaluation in the folder, by which the search then scores", "[cli]") {
  const SolvingFolder here;
  const std::vector<std::string> search{"search", "W:W19,22,K30:B6,9,K2", "--depth", "1"};
  REQUIRE(here.run({"generate", "--pieces", "2"}).status == 0);
  const nlohmann::json before = here.json(search);
  const nlohmann::json learned = here.json({"learn", "--positions", "5000"});
  CHECK(learned["positions"] == 5000);
  CHECK(learned["table_pieces"] == 2);
  CHECK(here.json(search)["score"] != before["score"]);
  CHECK(here.run({"verify"}).status == 0);

  write_file(learned["file"].get<std::string>(), "no evaluation");
  const Finished refused = here.run(search);
  CHECK(refused.status == 3);
  CHECK_THAT(refused.err, ContainsSubstring("is damaged") && ContainsSubstring("crownhead learn"));
  CHECK(here.run({"learn", "--positions", "5000"}).status == 0);
  CHECK(here.run(search).status == 0);
  CHECK(here.run({"learn", "--positions", "0"}).status == 2);
}

TEST_CASE("check and claims write certificates for what a search refutes", "[cli]") {
  const SolvingFolder here;
  const std::string fen = "W:W18,22:B14,28";
  const std::vector<std::string> flags{"--no-generate", "--prove", "5", "--certificates", here.file("proofs")};
  const auto with_flags = [&](std::vector<std::string> words) {
    words.insert(words.end(), flags.begin(), flags.end());
    return here.json(words);
  };
  write_file(here.file("book.pdn"), "[FEN \"" + fen + "\"]\n[Result \"1/2-1/2\"]\n*\n");
  const nlohmann::json game = with_flags({"check", here.file("book.pdn")});
  REQUIRE(game["verdict"] == "refuted");
  CHECK(here.json({"verify", "--certificate", game.at("certificate")})["wdl"] == "win");

  write_file(here.file("mine.toml"), "[[claim]]\nname = 'a'\nfen = '" + fen + "'\nmove = '18x9'\nwdl = 'draw'\n");
  const nlohmann::json claim = with_flags({"claims", here.file("mine.toml")});
  REQUIRE(claim["verdict"] == "refuted");
  CHECK(here.json({"verify", "--certificate", claim.at("certificates").at(0)})["wdl"] == "loss");
}

}  // namespace crownhead::test
