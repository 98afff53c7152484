#include "compression/packed/modelled_codec.hpp"

#include <algorithm>
#include <array>

#include "compression/bit_moves.hpp"
#include "compression/packed/range_decoder.hpp"

namespace crownhead {
namespace {

/// A block of run lengths begins with a code, which is 0, 1 or 2.
constexpr std::uint8_t modelled_tag = 3;

/// Three earlier places of the strip, each counted from 1; 0 is a place outside it.
using Neighbours = std::array<std::uint16_t, 3>;

std::vector<Neighbours> neighbours_in(const Variant& variant, const Axis& axis, IndexRange strip) {
  const Board& board = variant.board();
  std::vector<Neighbours> all(strip.size());
  axis.for_each(strip, [&](ArmyIndex place, const Army& army) {
    Neighbours& found = all[place - strip.begin];
    std::size_t count = 0;
    const auto try_moving = [&](Piece piece, Square from, int to) {
      if (count == found.size() || to < 0 || to >= board.square_count()) return false;
      const Square target = Square::at(to);
      if (army.all().contains(target)) return false;
      if (piece == Piece::man && variant.crowning_squares(Colour::white).contains(target)) return false;
      Army moved = army;
      moved.of(piece) = army.of(piece).without(from).with(target);
      const ArmyIndex there = axis.rank(moved);
      if (there < strip.begin || there >= place) return false;
      found[count++] = static_cast<std::uint16_t>(there - strip.begin + 1);
      return true;
    };
    // Kings rank upwards and men downwards, so these are the nearest earlier places.
    for (const Square king : army.kings) {
      if (!try_moving(Piece::king, king, king.index - 1)) try_moving(Piece::king, king, king.index - 2);
    }
    for (const Square man : army.men) {
      if (!try_moving(Piece::man, man, man.index + 1)) try_moving(Piece::man, man, man.index + 2);
    }
    for (const Square king : army.kings) try_moving(Piece::king, king, board.neighbour(king, Direction::south).index);
    for (ArmyIndex back = 1; count < found.size() && back < place - strip.begin; ++back) {
      found[count++] = static_cast<std::uint16_t>(place - strip.begin - back);
    }
  });
  return all;
}

/// The chance of a yes, which follows the answers quickly at first and then ever more slowly.
class Chance {
 public:
  Chance() = default;
  Chance(unsigned yes, unsigned all) : chance_(static_cast<std::uint16_t>(std::clamp(65536 * yes / all, 1U, 65535U))) {}

  bool decode(RangeDecoder& coder) {
    const bool answer = coder.decode(chance_);
    const std::uint32_t rate = rates[seen_];
    chance_ = answer ? chance_ + ((65535U - chance_) * rate >> 16) : chance_ - ((chance_ - 1U) * rate >> 16);
    if (seen_ + 1U < rates.size()) ++seen_;
    return answer;
  }

 private:
  static constexpr std::array<std::uint16_t, 1024> rates = [] {
    std::array<std::uint16_t, 1024> table{};
    for (std::size_t seen = 0; seen < table.size(); ++seen)
      table[seen] = static_cast<std::uint16_t>(65536 / (seen + 5));
    return table;
  }();

  std::uint16_t chance_ = 32768;
  std::uint16_t seen_ = 0;
};

/// What has followed one combination of neighbours.
struct Context {
  std::array<std::uint8_t, 3> by_votes;  ///< the codes, likeliest first
  Chance first;
  Chance second;
};

/// Six neighbours of two bits: a code, or this for one that has none or differs in whether a capture threatens.
constexpr unsigned no_vote = 3;
constexpr std::size_t context_count = 4096;

std::array<Context, context_count> fresh_contexts() {
  std::array<Context, context_count> contexts{};
  for (unsigned number = 0; number < context_count; ++number) {
    std::array<unsigned, 4> weights{};
    for (int neighbour = 0; neighbour < 6; ++neighbour) ++weights[number >> 2 * neighbour & 3];
    for (unsigned& weight : weights) weight = 1 + 12 * weight * weight;
    std::array<std::uint8_t, 3> order{0, 2, 1};
    std::ranges::stable_sort(order, std::greater{}, [&](std::uint8_t code) { return weights[code]; });
    const unsigned others = weights[order[1]] + weights[order[2]];
    contexts[number] = {order, {weights[order[0]], weights[order[0]] + others}, {weights[order[1]], others}};
  }
  return contexts;
}

}  // namespace

bool is_modelled(const EncodedBlock& block) { return !block.bytes.empty() && block.bytes[0] == modelled_tag; }

PackedOutcomes decode_modelled(const EncodedBlock& block, const BlockPlace& place) {
  RangeDecoder coder(ByteSpan(block.bytes).subspan(1));
  static const std::array<Context, context_count> fresh = fresh_contexts();
  std::vector<std::array<Context, context_count>> contexts(2, fresh);
  const std::vector<Neighbours> above = neighbours_in(place.variant, place.index.rows(), place.rows);
  const std::vector<Neighbours> before = neighbours_in(place.variant, place.index.columns(), place.columns);
  // This mask is the other way round: a row of it for each of our columns.
  const CellMask threats =
      classify_cells(place.variant, place.index.columns(), place.columns, place.index.rows(), place.rows).captures;

  // A cell's vote for unthreatened cells is in its low four bits, and that for threatened ones in its high four.
  const std::size_t width = place.columns.size();
  const std::size_t height = place.rows.size();
  std::vector<std::uint8_t> votes((height + 1) * (width + 1), no_vote * 0x11);
  PackedOutcomes outcomes(count_cells(place.stored));
  for (std::size_t row = 0, done = 0; row < height; ++row) {
    const auto votes_of = [&](std::size_t from_one) { return &votes[from_one * (width + 1)]; };
    std::uint8_t* const own = votes_of(row + 1);
    const std::array up{votes_of(above[row][0]) + 1, votes_of(above[row][1]) + 1, votes_of(above[row][2]) + 1};
    for (std::size_t word = 0; word < width / 64; ++word) {
      std::uint64_t wins = 0;
      std::uint64_t losses = 0;
      int count = 0;
      for (std::uint64_t rest = place.stored[row * width / 64 + word]; rest != 0; rest &= rest - 1, ++count) {
        const std::size_t column = 64 * word + std::countr_zero(rest);
        const Neighbours& left = before[column];
        const unsigned threatened = threats[(column * height + row) / 64] >> row % 64 & 1;
        const unsigned pairs = (up[0][column] | up[1][column] << 2) | (up[2][column] | own[left[0]] << 2) << 8 |
                               (own[left[1]] | own[left[2]] << 2) << 16;
        const unsigned picked = pairs >> 4 * threatened & 0x0F0F0F;
        Context& context = contexts[threatened][(picked | picked >> 12) & 0xFFF];

        std::uint64_t code = context.by_votes[0];
        if (!context.first.decode(coder)) code = context.by_votes[context.second.decode(coder) ? 1 : 2];
        own[column + 1] = static_cast<std::uint8_t>(no_vote * 0x11 ^ (no_vote ^ code) << 4 * threatened);
        wins |= code >> 1 << count;
        losses |= (code & 1) << count;
      }
      append_bits(outcomes.wins.data(), done, wins);
      append_bits(outcomes.losses.data(), done, losses);
      done += count;
    }
  }
  if (!coder.at_end()) throw MalformedBytes();
  return outcomes;
}

}  // namespace crownhead
