#include "compression/learned/model.hpp"

#include <algorithm>

#include "compression/learned/short_vectors.hpp"
#include "compression/zstd.hpp"

namespace crownhead {
namespace {

/// Some rows of a model, added up.
template <unsigned Width, InstructionSet Set>
class alignas(64) RowSum {
 public:
  void add_row(const std::int8_t* rows, unsigned row) {
    for (unsigned nth = 0; nth < count; ++nth)
      Vectors::add_bytes(parts_[nth], rows + std::size_t{row} * Width + nth * lanes);
  }
  void add_pairs(const std::int8_t* rows, const ModelRows::Features& features) {
    ModelRows::for_each_pair(features, [&](unsigned row) { add_row(rows, row); });
  }
  void add(const RowSum& other) {
    for (unsigned nth = 0; nth < count; ++nth) parts_[nth] += other.parts_[nth];
  }

  void forecast(std::span<const ModelWeights::Output> outputs, Forecast& values) const {
    std::array<Shorts, count> squares = parts_;
    for (Shorts& square : squares) {
      Vectors::cut(square, ModelWeights::most_sum);
      square *= square;
    }
    for (std::size_t which = 0; const ModelWeights::Output& output : outputs) {
      typename Vectors::Ints weighed{};
      for (unsigned nth = 0; nth < count; ++nth) {
        Shorts weights;
        std::memcpy(&weights, &output.weights[nth * lanes], sizeof(weights));
        Vectors::add_products(weighed, squares[nth], weights);
      }
      values[which++] = output.bias + (Vectors::total(weighed) >> output.shift);
    }
  }

 private:
  using Vectors = ShortVectors<Set>;
  using Shorts = typename Vectors::Shorts;
  static constexpr unsigned lanes = sizeof(Shorts) / sizeof(std::int16_t);
  static constexpr unsigned count = Width / lanes;

  std::array<Shorts, count> parts_{};
};

/// Calls `work(std::type_identity<RowSum>)` for that width and this processor.
template <class Work>
auto with_row_sum(unsigned width, Work work) {
  return with_best_instructions([&](auto set) {
    if (width == 32) return work(std::type_identity<RowSum<32, decltype(set)::value>>{});
    if (width == 64) return work(std::type_identity<RowSum<64, decltype(set)::value>>{});
    return work(std::type_identity<RowSum<128, decltype(set)::value>>{});
  });
}

}  // namespace

ModelRows::ModelRows(const Variant& variant, Material material) : square_count_(variant.board().square_count()) {
  const std::array counts{material.mover.men, material.mover.kings, material.waiter.men, material.waiter.kings};
  for (std::size_t kind = 0; kind < counts.size(); ++kind) {
    first_[kind + 1] = first_[kind] + (counts[kind] > 0 ? square_count_ : 0);
  }
  for (const Square square : variant.board().squares()) odd_[square.index] = variant.board().advancement(square) % 2;
}

Bytes ModelWeights::compressed() const {
  constexpr int level = 19;
  Bytes head{static_cast<std::uint8_t>(width)};
  for (const Output& output : outputs) {
    append(head, output.bias);
    append(head, output.shift);
    for (const std::int16_t weight : std::span(output.weights).first(width)) append(head, weight);
  }
  Bytes frame;
  append_compressed(frame, {head, {reinterpret_cast<const std::uint8_t*>(rows.data()), rows.size()}}, level);
  return frame;
}

Model::Model(const Variant& variant, Material material, Subject subject, ByteSpan compressed)
    : rows_(variant, material), subject_(subject), outputs_(output_count(subject)) {
  const Bytes bytes =
      decompress(compressed, 1 + std::span(outputs_).size_bytes() + rows_.count() * ModelWeights::widths.back());
  ByteReader reader(bytes);
  width_ = reader.read<std::uint8_t>();
  if (std::ranges::count(ModelWeights::widths, width_) == 0) throw MalformedBytes();
  for (ModelWeights::Output& output : outputs_) {
    output.bias = reader.read<std::int32_t>();
    output.shift = reader.read<std::uint8_t>();
    if (std::abs(std::int64_t{output.bias}) > ModelWeights::most_bias || output.shift < 1 ||
        output.shift > ModelWeights::most_shift)
      throw MalformedBytes();
    for (std::int16_t& weight : std::span(output.weights).first(width_)) {
      weight = reader.read<std::int16_t>();
      if (std::abs(weight) > ModelWeights::most_weight) throw MalformedBytes();
    }
  }
  const ByteSpan rest = reader.rest();
  if (rest.size() != std::size_t{rows_.count()} * width_) throw MalformedBytes();
  lines_.resize((rest.size() + sizeof(Line) - 1) / sizeof(Line));
  std::memcpy(lines_.data(), rest.data(), rest.size());
}

Forecast Model::forecast(const Position& position) const {
  return with_row_sum(width_, [&]<class Sum>(std::type_identity<Sum>) {
    ModelRows::Features features;
    rows_.add(features, position.mover(), true, position.to_move);
    rows_.add(features, position.waiter(), false, opponent(position.to_move));
    Sum sum;
    sum.add_row(numbers(), features.parity);
    sum.add_pairs(numbers(), features);
    Forecast values{};
    sum.forecast(outputs_, values);
    return values;
  });
}

void Model::forecast(const BlockPlace& place, const RowVisitor& visit) const {
  with_row_sum(width_, [&]<class Sum>(std::type_identity<Sum>) { forecast_block<Sum>(place, visit); });
}

// The pairs within an army are added up once for its row or column, and those between the armies once for each row and
// piece of the waiter's. That leaves a cell with one addition for each of the waiter's pieces.
template <class Sum>
void Model::forecast_block(const BlockPlace& place, const RowVisitor& visit) const {
  const BlockShape shape = place.shape();
  std::vector<ModelRows::Features> waiters(shape.columns());
  std::vector<Sum> within_waiter(shape.columns());
  std::vector<std::uint16_t> in_use;
  place.index.columns().for_each(place.columns, [&](ArmyIndex column, const Army& army) {
    ModelRows::Features& features = waiters[column - place.columns.begin];
    rows_.add(features, army, false);
    within_waiter[column - place.columns.begin].add_pairs(numbers(), features);
    in_use.insert(in_use.end(), features.numbers.begin(), features.numbers.begin() + features.count);
  });
  std::ranges::sort(in_use);
  in_use.erase(std::unique(in_use.begin(), in_use.end()), in_use.end());

  std::vector<Sum> against_mover(rows_.feature_count());
  std::vector<Forecast> forecasts(shape.columns());
  place.index.rows().for_each(place.rows, [&](ArmyIndex index, const Army& army) {
    const auto row = static_cast<unsigned>(index - place.rows.begin);
    ModelRows::Features mover;
    rows_.add(mover, army, true);
    std::array<Sum, 2> by_waiters_parity;
    by_waiters_parity[0].add_pairs(numbers(), mover);
    by_waiters_parity[1] = by_waiters_parity[0];
    for (const unsigned parity : {0U, 1U}) by_waiters_parity[parity].add_row(numbers(), parity ^ mover.parity);
    for (const unsigned feature : in_use) {
      Sum sum;
      for (int nth = 0; nth < mover.count; ++nth) sum.add_row(numbers(), ModelRows::pair(feature, mover.numbers[nth]));
      against_mover[feature] = sum;
    }
    place.for_each_stored(row, [&](unsigned column) {
      const ModelRows::Features& waiter = waiters[column];
      Sum sum = by_waiters_parity[waiter.parity];
      sum.add(within_waiter[column]);
      for (int nth = 0; nth < waiter.count; ++nth) sum.add(against_mover[waiter.numbers[nth]]);
      sum.forecast(outputs_, forecasts[column]);
    });
    visit(row, forecasts);
  });
}

}  // namespace crownhead
