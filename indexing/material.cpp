#include "crownhead/indexing/material.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "crownhead/rules/errors.hpp"
#include "platform/text.hpp"

namespace crownhead {
namespace {

/// Men and kings are each ranked in 32 bits, and a table's cells must leave room to add up in 64.
constexpr std::uint64_t max_sets = std::uint64_t{1} << 32;
constexpr double max_table_cells = 0x1p56;

void require_piece_count(const Variant& variant, int pieces) {
  const int most = std::min(max_pieces, man_square_count(variant));
  if (pieces < 2) throw LimitExceeded(fmt::format("too few pieces: a table has 2 to {}", most));
  if (pieces > most) {
    throw LimitExceeded(fmt::format("{} pieces are beyond the limit: a table has 2 to {}", pieces, most));
  }
}

}  // namespace

std::string name_of(Material material) {
  const auto letters = [](Force force) { return std::string(force.kings, 'K') + std::string(force.men, 'M'); };
  return letters(material.mover) + 'v' + letters(material.waiter);
}

Material parse_material(const Variant& variant, std::string_view text) {
  const auto refusal = [&] {
    return InvalidInput(fmt::format(
        "{} is not a material; write kings as K and men as M, the side to move first, like KKMvKM", excerpt(text)));
  };
  Material material;
  Force* side = &material.mover;
  for (const char letter : trimmed(text)) {
    if (letter == 'K' || letter == 'k') {
      ++side->kings;
    } else if (letter == 'M' || letter == 'm') {
      ++side->men;
    } else if ((letter == 'v' || letter == 'V') && side == &material.mover) {
      side = &material.waiter;
    } else {
      throw refusal();
    }
  }
  if (material.mover.size() == 0 || material.waiter.size() == 0) throw refusal();
  require_indexable(variant, material);
  return material;
}

void require_indexable(const Variant& variant, Material material) {
  require_piece_count(variant, material.piece_count());
  double cells = 1;
  for (const Force force : {material.mover, material.waiter}) {
    if (force.kings < 0 || force.men < 0 || force.size() == 0) throw InvalidInput("each side of a table needs a piece");
    if (force.kings > 0 && !variant.has_kings()) {
      throw InvalidInput(fmt::format("{} has no kings, so there is no table {}", variant.name(), name_of(material)));
    }
    const std::uint64_t king_sets = choose(variant.board().square_count(), force.kings);
    const std::uint64_t men_sets = choose(man_square_count(variant), force.men);
    if (king_sets >= max_sets || men_sets >= max_sets) {
      throw LimitExceeded(
          fmt::format("{} in {} is beyond the index's limit of 2^32 placements of one side's men or kings",
                      name_of(material), variant.name()));
    }
    cells *= static_cast<double>(king_sets) * static_cast<double>(men_sets);
  }
  if (cells > max_table_cells) {
    throw LimitExceeded(
        fmt::format("{} in {} is beyond the index's limit of 2^56 cells a table", name_of(material), variant.name()));
  }
}

bool listed_before(Material a, Material b) {
  const auto key = [](Material m) {
    return std::tuple(m.piece_count(), std::max(m.mover.size(), m.waiter.size()), m.waiter.size(), m.mover.men,
                      m.waiter.men);
  };
  return key(a) < key(b);
}

std::vector<Material> materials_up_to(const Variant& variant, int pieces, int per_side) {
  require_piece_count(variant, pieces);
  if (per_side < 1) throw InvalidInput(fmt::format("a side has at least 1 piece, not {}", per_side));
  std::vector<Force> forces;
  for (int size = 1; size < pieces && size <= per_side; ++size) {
    for (int kings = 0; kings <= (variant.has_kings() ? size : 0); ++kings) forces.push_back({kings, size - kings});
  }
  std::vector<Material> materials;
  for (const Force mover : forces) {
    for (const Force waiter : forces) {
      if (mover.size() + waiter.size() <= pieces) materials.push_back({mover, waiter});
    }
  }
  std::ranges::sort(materials, listed_before);
  for (const Material material : materials) require_indexable(variant, material);
  return materials;
}

std::uint64_t position_count(const Variant& variant, Material material) {
  const auto [mover, waiter] = material;
  const int squares = variant.board().square_count();
  const int for_men = man_square_count(variant);
  const int only_ours = (variant.crowning_squares(Colour::black) - variant.crowning_squares(Colour::white)).size();
  // The mover's men on the waiter's crowning squares take no square away from the waiter's men.
  std::uint64_t men = 0;
  for (int at_home = 0; at_home <= mover.men; ++at_home) {
    const int out = mover.men - at_home;
    men += choose(only_ours, at_home) * choose(for_men - only_ours, out) * choose(for_men - out, waiter.men);
  }
  const int free = squares - mover.men - waiter.men;
  return men * choose(free, mover.kings) * choose(free - mover.kings, waiter.kings);
}

}  // namespace crownhead
