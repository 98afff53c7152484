#include <crownhead/notation/fen.hpp>
#include <crownhead/notation/move_text.hpp>
#include <crownhead/notation/pdn_play.hpp>
#include <crownhead/notation/rule_file.hpp>
#include <crownhead/notation/svg_diagram.hpp>
#include <iostream>

int main() try {
  using namespace crownhead;
  const Variant house = parse_rule_file("base = 'english'\n", "house");
  PdnReader reader(text_source("[GameType \"21\"]\n[FEN \"W:W22:B18,1\"]\n1. 22x15 *\n"));
  const PdnGame game = read_pdn(to_pdn(reader.next().value())).at(0);
  const Variant variant = variant_of(game).value_or(load_variant("russian"));
  const Replay played = replay(variant, start_of(variant, game), game.main);
  std::cout << house.name() << ' ' << variant.name() << ' '
            << move_text(variant, played.moves.at(0).before, played.moves.at(0).move) << ' '
            << to_fen(variant, played.end) << '\n'
            << svg_diagram(variant, played.end, {.width = 200, .caption = "the end"});
} catch (const std::exception& fault) {
  std::cerr << fault.what() << '\n';
  return 1;
}
