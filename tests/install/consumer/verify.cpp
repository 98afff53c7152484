#include <crownhead/rules/catalogue.hpp>
#include <crownhead/verify/book_notes.hpp>
#include <crownhead/verify/claim_page.hpp>
#include <crownhead/verify/verify.hpp>
#include <iostream>

int main() try {
  using namespace crownhead;
  const Variant english = variant_named("english");
  const PdnGame game = read_pdn("[FEN \"W:WK29:BK4\"] 1/2-1/2").at(0);
  BookJudge books("judged", english, {.build_pieces = 2});
  const GameReport report = books.judge(game);
  std::cout << "book " << name_of(report.verdict) << "; ";

  ClaimJudge judge("judged", {});
  const Claim claim = parse_claims("[[claim]]\nname = 'x'\nfen = 'W:WK29:BK4'\nwdl = 'win'", english, "x.toml").at(0);
  const Judgement judgement = judge.judge(claim);
  std::cout << "claim " << name_of(judgement.verdict) << "; ";

  const Tablebase tables("judged", english);
  const Material kings = parse_material(english, "KvK");
  int found = 0;
  find_positions(tables, kings, {.wdl = Outcome::win}, [&](const Position&, const Value&) { return ++found > 0; });
  std::cout << found << " wins of " << count_positions(tables, kings, {}).total() << "; ";

  const MaterialReport proof = verify_tables(tables, {kings}, {.level = VerifyLevel::deep}).at(0);
  std::cout << (proof.ok() && proof.digests[0] == DigestList::published().find(english, kings)[0] ? "proved" : "wrong")
            << '\n'
            << finding_text(report) << to_pdn(annotated(game, report)) << claim_page_section(judge, claim, judgement);
} catch (const std::exception& fault) {
  std::cerr << fault.what() << '\n';
  return 1;
}
