#pragma once

#include <array>
#include <functional>

#include "compression/block.hpp"
#include "compression/table_header.hpp"

// A compact table's model guesses a value from the position alone. It has a *row* of small numbers for each piece on
// each square, and for each two of them, which is what lets it see shots. A position's rows are added up, squared, and
// weighed for each *output*. All of that is in integers, so that every processor makes the same guess.

namespace crownhead {

/// What a model is asked for.
enum class Subject : std::uint8_t {
  losses,     ///< one output: the odds of a loss
  outcomes,   ///< two: also those of a draw against a win
  distances,  ///< three: the odds of a loss, its likely steps, and how sharp that guess is
};

[[nodiscard]] constexpr int output_count(Subject subject) { return static_cast<int>(subject) + 1; }
[[nodiscard]] constexpr Subject subject_of(Metric metric, Form form) {
  return metric != Metric::wdl ? Subject::distances : form == Form::losses ? Subject::losses : Subject::outcomes;
}

/// A model's outputs, in 256ths. Odds and sharpness are logarithms to the base 2.
using Forecast = std::array<std::int32_t, 3>;

/// Numbers the rows of a material's model. A *feature* is a piece on a square, as its own side sees the board.
class ModelRows {
 public:
  /// The most that a position has.
  static constexpr int most = max_pieces * (max_pieces + 1) / 2 + 1;

  /// Some features, in rising order.
  template <std::size_t Most>
  struct FeaturesOf {
    std::array<std::uint16_t, Most> numbers{};
    std::uint8_t count = 0;
    std::uint8_t parity = 0;  ///< of the ranks of all the pieces, which tells who has the opposition
  };
  using Features = FeaturesOf<max_pieces>;

  ModelRows(const Variant& variant, Material material);

  [[nodiscard]] unsigned feature_count() const { return first_[4]; }
  [[nodiscard]] unsigned count() const { return pair(feature_count(), 0); }

  /// The features of the mover's army come before those of the waiter's. A Black army is read with the board turned.
  template <std::size_t Most>
  void add(FeaturesOf<Most>& features, const Army& army, bool is_mover, Colour colour = Colour::white) const {
    for (const Piece piece : {Piece::man, Piece::king}) {
      const SquareSet squares = army.of(piece);
      const unsigned first = first_[(is_mover ? 0 : 2) + (piece == Piece::man ? 0 : 1)];
      const bool turned = colour == Colour::black;
      int nth = turned ? features.count + squares.size() - 1 : features.count;
      for (const Square square : squares) {
        const unsigned own = turned ? square_count_ - 1 - square.index : square.index;
        features.numbers[nth] = static_cast<std::uint16_t>(first + own);
        features.parity ^= odd_[own];
        nth += turned ? -1 : 1;
        ++features.count;
      }
    }
  }

  /// The row of two features, or of one if they are the same. Rows 0 and 1 are those of the parities.
  [[nodiscard]] static constexpr unsigned pair(unsigned higher, unsigned lower) {
    return 2 + higher * (higher + 1) / 2 + lower;
  }

  /// Calls `visit(row)` for each feature and each two of them.
  template <std::size_t Most, class Visit>
  static void for_each_pair(const FeaturesOf<Most>& features, Visit visit) {
    for (int high = 0; high < features.count; ++high) {
      const unsigned first = pair(features.numbers[high], 0);
      for (int low = 0; low <= high; ++low) visit(first + features.numbers[low]);
    }
  }

 private:
  unsigned square_count_;
  std::array<unsigned, 5> first_{};  ///< feature of the mover's men and kings, of the waiter's, and the end
  std::array<std::uint8_t, max_squares> odd_{};
};

/// A model as its file has it, before compression.
struct ModelWeights {
  static constexpr std::array<unsigned, 3> widths{32, 64, 128};
  /// A sum of rows is cut to 0 ... most_sum. With these limits, the weighed squares add up within 32 bits.
  static constexpr int most_sum = 127;
  static constexpr int most_weight = 1023;
  static constexpr int most_bias = 1 << 24;
  static constexpr int most_shift = 24;

  /// Its value is the bias, plus the weighed squares over 2^shift.
  struct Output {
    alignas(64) std::array<std::int16_t, widths.back()> weights;
    std::int32_t bias;
    std::uint8_t shift;  ///< at least 1
  };

  unsigned width;  ///< the numbers in a row
  std::vector<Output> outputs;
  std::vector<std::int8_t> rows;

  [[nodiscard]] Bytes compressed() const;
};

class Model {
 public:
  /// From what ModelWeights::compressed() gave. Throws MalformedBytes.
  Model(const Variant& variant, Material material, Subject subject, ByteSpan compressed);

  [[nodiscard]] Subject subject() const { return subject_; }

  /// For a position of its material.
  [[nodiscard]] Forecast forecast(const Position& position) const;

  /// Is given a row of a block, and the forecast for each of its stored cells, by column.
  using RowVisitor = std::function<void(unsigned row, std::span<const Forecast> forecasts)>;
  /// The same forecasts for a whole block, at a twentieth of the cost.
  void forecast(const BlockPlace& place, const RowVisitor& visit) const;

 private:
  /// Keeps a row within one line of the processor's cache.
  struct alignas(64) Line {
    std::array<std::int8_t, 64> numbers;
  };

  [[nodiscard]] const std::int8_t* numbers() const { return reinterpret_cast<const std::int8_t*>(lines_.data()); }
  template <class Sum>
  void forecast_block(const BlockPlace& place, const RowVisitor& visit) const;

  ModelRows rows_;
  Subject subject_;
  unsigned width_ = 0;
  std::vector<ModelWeights::Output> outputs_;
  std::vector<Line> lines_;
};

}  // namespace crownhead
