#pragma once

#include <array>
#include <bit>
#include <cmath>
#include <optional>
#include <span>
#include <vector>

#include "compression/best_instructions.hpp"
#include "compression/learned/model.hpp"

namespace crownhead {

/// From 0 up to 1, and the same for the same number.
[[nodiscard]] float noise(std::uint64_t number);

[[nodiscard]] inline float logistic(float odds) { return 1 / (1 + std::exp(-std::clamp(odds, -30.F, 30.F))); }

/// A model in floating point, which can learn one sample at a time. A compact table keeps it rounded, and the search
/// uses it as it is.
///
/// The templates take its width, and belong within with_best_instructions(). `rows(visit)` lists a position's rows.
class Network {
 public:
  static constexpr std::size_t most_outputs = 5;
  using Values = std::array<float, most_outputs>;

  /// A rounded model counts a row's numbers in sixteenths.
  static constexpr float row_unit = 16;

  struct Output {
    alignas(64) std::array<float, ModelWeights::widths.back()> weights{};
    float bias = 0;
  };

  /// The width is a multiple of 16. There may be rows beyond those of the features and their pairs.
  Network(const ModelRows& features, unsigned rows, unsigned width, std::size_t outputs);

  [[nodiscard]] unsigned width() const { return width_; }
  /// Row after row.
  [[nodiscard]] std::span<float> numbers() { return {lines_[0].numbers.data(), 16 * lines_.size()}; }
  [[nodiscard]] std::span<const float> numbers() const { return {lines_[0].numbers.data(), 16 * lines_.size()}; }
  [[nodiscard]] std::span<Output> outputs() { return std::span(outputs_).first(output_count_); }
  [[nodiscard]] std::span<const Output> outputs() const { return std::span(outputs_).first(output_count_); }

  template <unsigned Width, InstructionSet Set, class Rows>
  [[nodiscard]] Values values(Rows rows) const {
    return weighed(Sums<Width, Set>(*this, rows));
  }

  /// `slopes(values)` tells how the sample's cost grows with each value, or nothing to pass the sample over.
  template <unsigned Width, InstructionSet Set, class Rows, class Slopes>
  void study(Rows rows, float rate, Slopes slopes);

 private:
  using Floats4 = float __attribute__((vector_size(16)));
  using Floats8 = float __attribute__((vector_size(32)));
  using Floats16 = float __attribute__((vector_size(64)));

  static constexpr float most_sum = ModelWeights::most_sum / row_unit;

  struct alignas(64) Line {
    std::array<float, 16> numbers;
  };

  /// A position's rows, added up, cut and squared.
  template <unsigned Width, InstructionSet Set>
  struct Sums {
    using Vector = std::conditional_t<Set == InstructionSet::avx512, Floats16,
                                      std::conditional_t<Set == InstructionSet::avx2, Floats8, Floats4>>;
    static constexpr unsigned parts = Width * sizeof(float) / sizeof(Vector);

    template <class Rows>
    Sums(const Network& network, Rows rows) {
      const auto* const numbers = reinterpret_cast<const Vector*>(network.lines_.data());
      std::array<Vector, parts> sums{};
      rows([&](unsigned row) {
        for (unsigned part = 0; part < parts; ++part) sums[part] += numbers[row * parts + part];
      });
      for (unsigned part = 0; part < parts; ++part) {
        const Vector above = sums[part] > 0 ? sums[part] : Vector{};
        const Vector cut = above < most_sum ? above : Vector{} + most_sum;
        squares[part] = cut * cut;
        slopes[part] = above < most_sum ? above + above : Vector{};
      }
    }

    std::array<Vector, parts> squares;
    std::array<Vector, parts> slopes;  ///< of the squares
  };

  template <class Vector>
  static float sum_of_lanes(const Vector& vector) {
    Floats4 sum{};
    for (const Floats4 quarter : std::bit_cast<std::array<Floats4, sizeof(Vector) / 16>>(vector)) sum += quarter;
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
  }

  template <class Summed>
  [[nodiscard]] Values weighed(const Summed& sums) const {
    using Vector = typename Summed::Vector;
    Values values{};
    for (std::size_t which = 0; which < output_count_; ++which) {
      const auto* const weights = reinterpret_cast<const Vector*>(outputs_[which].weights.data());
      Vector products{};
      for (unsigned part = 0; part < Summed::parts; ++part) products += weights[part] * sums.squares[part];
      values[which] = outputs_[which].bias + sum_of_lanes(products);
    }
    return values;
  }

  std::array<Output, most_outputs> outputs_;
  std::size_t output_count_;
  unsigned width_;
  std::vector<Line> lines_;
  // The squared slopes so far: what has moved much moves less (AdaGrad).
  std::vector<float> row_slopes_;
  Values output_slopes_{};
};

template <unsigned Width, InstructionSet Set, class Rows, class Slopes>
void Network::study(Rows rows, float rate, Slopes slopes) {
  using Vector = typename Sums<Width, Set>::Vector;
  constexpr unsigned parts = Sums<Width, Set>::parts;
  constexpr float fading = 3e-4F;  // draws rows towards 0, which also makes them compress better
  const Sums<Width, Set> sums(*this, rows);
  const std::optional<Values> errors = slopes(weighed(sums));
  if (!errors) return;

  std::array<Vector, parts> changes{};
  for (std::size_t which = 0; which < output_count_; ++which) {
    auto* const weights = reinterpret_cast<Vector*>(outputs_[which].weights.data());
    const float error = (*errors)[which];
    const float step = rate * error / std::sqrt(output_slopes_[which] += error * error);
    outputs_[which].bias -= step;
    for (unsigned part = 0; part < parts; ++part) {
      changes[part] += error * weights[part] * sums.slopes[part];
      weights[part] -= step * sums.squares[part];
    }
  }
  Vector squared{};
  for (unsigned part = 0; part < parts; ++part) squared += changes[part] * changes[part];
  const float mean_square = sum_of_lanes(squared) / Width;
  auto* const numbers = reinterpret_cast<Vector*>(lines_.data());
  rows([&](unsigned row) {
    const float step = rate / std::sqrt(row_slopes_[row] += mean_square);
    Vector* const own = numbers + row * parts;
    for (unsigned part = 0; part < parts; ++part) own[part] = own[part] * (1 - step * fading) - step * changes[part];
  });
}

}  // namespace crownhead
