// A variant's rules and notation.

#include "crownhead/indexing/material.hpp"
#include "crownhead/notation/move_text.hpp"
#include "crownhead/notation/rule_file.hpp"
#include "crownhead/notation/square_names.hpp"
#include "crownhead/notation/svg_diagram.hpp"
#include "crownhead/notation/text_diagram.hpp"

#include "python/bindings/bindings.hpp"

namespace crownhead::python {
namespace {

Texts square_names(const Game& game) {
  Texts names;
  for (int number = 1; number <= game.variant.board().square_count(); ++number) {
    names.push_back(square_name(game.variant, square_numbered(game.variant, number)));
  }
  return names;
}

/// The canonical FEN, and the rules that it is under.
std::pair<std::string, std::string> canonical(Game& game, Text fen, const std::string& choice) {
  const Referee& referee = game.referee(choice, fen);
  return {to_fen(referee, parse_fen(referee, fen)), referee.rules().name};
}

Texts legal_move_texts(Game& game, Text fen, const std::string& rules) {
  const Referee& referee = game.referee(rules, fen);
  const GameState state = parse_fen(referee, fen);
  Texts texts;
  for (const Move& move : referee.moves(state)) texts.push_back(move_text(game.variant, state.position, move));
  return texts;
}

std::string fen_after(Game& game, Text fen, const std::string& rules, Text move) {
  const Referee& referee = game.referee(rules, fen);
  const GameState state = parse_fen(referee, fen);
  return to_fen(referee, referee.after(state, parse_move(referee, state, move)));
}

std::string svg_of(const Game& game, std::string_view fen, int width, bool flipped, std::string_view caption,
                   bool black_and_white) {
  return svg_diagram(
      game.variant, parse_fen(game.variant, fen),
      {.width = width, .flipped = flipped, .caption = std::string(caption), .black_and_white = black_and_white});
}

Texts material_names_up_to(const Game& game, int pieces, int per_side) {
  Texts names;
  for (const Material material : materials_up_to(game.variant, pieces, per_side)) names.push_back(name_of(material));
  return names;
}

py::bytearray rows_of_fens(const Game& game, const Texts& fens) {
  std::vector<std::uint64_t> rows(fens.size() * game.rows.width());
  {
    const py::gil_scoped_release unlocked;
    for (std::size_t row = 0; row < fens.size(); ++row) {
      try {
        game.rows.write(parse_fen(game.variant, fens[row]), &rows[row * game.rows.width()]);
      } catch (const InvalidInput&) {
        rethrow_for_row(row);
      }
    }
  }
  return {reinterpret_cast<const char*>(rows.data()), rows.size() * sizeof(std::uint64_t)};
}

Texts fens_of_rows(const Game& game, const py::buffer& array) {
  const Entries<const std::uint64_t> rows(array, game.rows.width());
  const py::gil_scoped_release unlocked;
  Texts fens(rows.span().size() / game.rows.width());
  for (std::size_t row = 0; row < fens.size(); ++row) {
    try {
      const Position position = game.rows.read(&rows.span()[row * game.rows.width()]);
      require_legal(game.variant, position);
      fens[row] = to_fen(game.variant, position);
    } catch (const InvalidInput&) {
      rethrow_for_row(row);
    }
  }
  return fens;
}

}  // namespace

const Referee& Game::referee(const std::string& choice, Text fen) {
  const DrawRules& rules = choices.try_emplace(choice, variant, choice).first->second.for_fen(variant, fen);
  return referees.try_emplace(rules.name, variant, rules).first->second;
}

std::vector<Material> materials_named(const Variant& variant, const Texts& names) {
  std::vector<Material> materials;
  for (const std::string& name : names) materials.push_back(parse_material(variant, name));
  return materials;
}

void bind_game(py::module_& module) {
  py::class_<Game>(module, "Game")
      .def(py::init([](Text name_or_path) { return Game(load_variant(name_or_path)); }))
      .def("name", [](const Game& game) { return game.variant.name(); })
      .def("table_name", [](const Game& game) { return game.variant.table_name(); })
      .def("fingerprint", [](const Game& game) { return game.variant.fingerprint(); })
      .def("row_width", [](const Game& game) { return game.rows.width(); })
      .def("start", [](const Game& game) { return to_fen(game.variant, game.variant.start()); })
      .def("squares", &square_names)
      .def("canonical", &canonical)
      .def("material", [](const Game& game, Text fen) { return name_of(Material::of(parse_fen(game.variant, fen))); })
      .def("diagram",
           [](const Game& game, Text fen) { return text_diagram(game.variant, parse_fen(game.variant, fen)); })
      .def("svg", &svg_of)
      .def("legal_moves", &legal_move_texts)
      .def("play", &fen_after)
      .def("materials_up_to", &material_names_up_to)
      .def("rows_of", &rows_of_fens)
      .def("fens_of", &fens_of_rows);
}

}  // namespace crownhead::python
