#include "generator/compact/trainer.hpp"

#include <cmath>
#include <numbers>

#include "compression/best_instructions.hpp"
#include "compression/learned/bit_store.hpp"

namespace crownhead {
namespace {

// These were tuned on English tables of 6 to 8 pieces.
/// The rate falls from this to 0. A long course has the time to settle from a higher one.
double first_rate(std::uint64_t samples) { return std::min(0.3, 0.2 + 2e-9 * static_cast<double>(samples)); }
constexpr float first_squared_slopes = 10;
constexpr float fading = 3e-4F;  ///< draws rows towards 0, which also makes them compress better
/// A sample with a gentler slope than this is mostly passed over, and counts for more when it is not.
constexpr float gentle_slope = 0.05F;

/// The file counts a row's numbers in sixteenths.
constexpr float row_unit = 16;
constexpr float most_sum = ModelWeights::most_sum / row_unit;

/// From 0 up to 1, and the same for the same number.
float noise(std::uint64_t number) { return static_cast<float>(scrambled(number) >> 40) / (1 << 24); }

float logistic(float odds) { return 1 / (1 + std::exp(-std::clamp(odds, -30.F, 30.F))); }

using Floats4 = float __attribute__((vector_size(16)));
using Floats8 = float __attribute__((vector_size(32)));
using Floats16 = float __attribute__((vector_size(64)));

template <unsigned Lanes>
using Floats = std::conditional_t<Lanes == 4, Floats4, std::conditional_t<Lanes == 8, Floats8, Floats16>>;

template <class Vector>
float sum_of_lanes(const Vector& vector) {
  Floats4 sum{};
  for (const Floats4 quarter : std::bit_cast<std::array<Floats4, sizeof(Vector) / 16>>(vector)) sum += quarter;
  return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}

}  // namespace

Trainer::Trainer(const ModelRows& rows, Subject subject, unsigned width, std::uint64_t total, const Lesson& first)
    : subject_(subject),
      width_(width),
      total_(total),
      lines_(std::size_t{rows.count()} * width / 16),
      squared_slopes_(rows.count(), first_squared_slopes) {
  // Pairs start at 0, so that those which no position has stay so.
  std::uint64_t seed = 0;
  for (unsigned feature = 0; feature < rows.feature_count(); ++feature) {
    for (float& number : std::span(row(ModelRows::pair(feature, feature)), width)) number = 0.5F * noise(++seed) - 0.2F;
  }
  for (Output& output : outputs_) {
    output.squared_slopes = first_squared_slopes;
    for (float& weight : output.weights) weight = (noise(++seed) - 0.5F) * std::sqrt(32.F / static_cast<float>(width));
  }

  double losses = 1;
  double sum = 0;
  double squares = 0;
  for (const Sample& sample : first.samples) {
    if (sample.features.count == 0 || sample.code.outcome() != Outcome::loss) continue;
    ++losses;
    sum += sample.code.steps();
    squares += std::pow(sample.code.steps(), 2);
  }
  usual_steps_ = static_cast<float>(sum / losses);
  spread_of_steps_ = static_cast<float>(std::max(1.0, std::sqrt(squares / losses - std::pow(sum / losses, 2)) / 2));
}

std::uint64_t Trainer::memory_bytes(const ModelRows& rows, unsigned width) {
  return std::uint64_t{rows.count()} * (width + 1) * sizeof(float);
}

Trainer::Outputs Trainer::slopes(const Outputs& outputs, Code code) const {
  const bool lost = code.outcome() == Outcome::loss;
  Outputs slopes{logistic(outputs[0]) - (lost ? 1.F : 0.F)};
  if (subject_ == Subject::outcomes && !lost) slopes[1] = logistic(outputs[1]) - (code == Code{} ? 1.F : 0.F);
  if (subject_ != Subject::distances || !lost) return slopes;

  const float sharpness = std::exp(std::clamp(outputs[2] / 2, -5.F, 2.4F));
  const float miss = static_cast<float>(code.steps()) - usual_steps_ - spread_of_steps_ * outputs[1];
  const float upper = (miss + 0.5F) * sharpness;
  const float lower = (miss - 0.5F) * sharpness;
  const float above = 1 - logistic(upper);
  const float below = logistic(lower);
  slopes[1] = std::clamp(spread_of_steps_ * sharpness * (above - below), -8.F, 8.F) / 2;
  slopes[2] = std::clamp(below * lower - above * upper - sharpness / std::expm1(sharpness), -8.F, 8.F) / 4;
  return slopes;
}

template <unsigned Width, unsigned Lanes>
void Trainer::study(const Sample& sample, float rate) {
  using Vector = Floats<Lanes>;
  constexpr unsigned parts = Width / Lanes;
  const auto vectors = [](float* numbers) { return reinterpret_cast<Vector*>(numbers); };
  std::array<Vector, parts> sums{};
  std::array<Vector, parts> squares;
  std::array<Vector, parts> changes{};

  std::array<unsigned, ModelRows::most> listed;
  listed[0] = sample.features.parity;
  std::size_t count = 1;
  ModelRows::for_each_pair(sample.features, [&](unsigned number) { listed[count++] = number; });
  const std::span used(listed.data(), count);
  Vector* const rows = vectors(row(0));
  for (const unsigned number : used) {
    for (unsigned part = 0; part < parts; ++part) sums[part] += rows[number * parts + part];
  }
  for (unsigned part = 0; part < parts; ++part) {
    const Vector above = sums[part] > 0 ? sums[part] : Vector{};
    const Vector cut = above < most_sum ? above : Vector{} + most_sum;
    squares[part] = cut * cut;
    sums[part] = above < most_sum ? above + above : Vector{};  // now the slope of the square
  }
  Outputs values{};
  for (int which = 0; which < output_count(subject_); ++which) {
    Vector weighed{};
    for (unsigned part = 0; part < parts; ++part)
      weighed += vectors(outputs_[which].weights.data())[part] * squares[part];
    values[which] = outputs_[which].bias + sum_of_lanes(weighed);
  }

  const Outputs errors = slopes(values, sample.code);
  const float steepness = std::abs(errors[0]) + std::abs(errors[1]) + std::abs(errors[2]);
  if (steepness <= gentle_slope * noise(seen_)) return;
  for (int which = 0; which < output_count(subject_); ++which) {
    Output& output = outputs_[which];
    const float error = errors[which] * std::max(1.F, gentle_slope / steepness);
    const float step = rate * error / std::sqrt(output.squared_slopes += error * error);
    output.bias -= step;
    for (unsigned part = 0; part < parts; ++part) {
      changes[part] += error * vectors(output.weights.data())[part] * sums[part];
      vectors(output.weights.data())[part] -= step * squares[part];
    }
  }
  Vector squared{};
  for (unsigned part = 0; part < parts; ++part) squared += changes[part] * changes[part];
  const float mean_square = sum_of_lanes(squared) / Width;
  for (const unsigned number : used) {
    const float step = rate / std::sqrt(squared_slopes_[number] += mean_square);
    Vector* const own = rows + number * parts;
    for (unsigned part = 0; part < parts; ++part) own[part] = own[part] * (1 - step * fading) - step * changes[part];
  }
}

void Trainer::study(const Lesson& lesson) {
  with_best_instructions([&](auto set) {
    constexpr unsigned lanes = set == InstructionSet::avx512 ? 16 : set == InstructionSet::avx2 ? 8 : 4;
    lesson.for_each([&](const Sample& sample) {
      if (is_done()) return;
      const auto rate = static_cast<float>(first_rate(total_) * (1 - share_done()));
      ++seen_;
      if (width_ == 32) return study<32, lanes>(sample, rate);
      if (width_ == 64) return study<64, lanes>(sample, rate);
      study<128, lanes>(sample, rate);
    });
  });
}

ModelWeights Trainer::rounded() const {
  const auto within = [](double number, double limit) {
    return std::isnan(number) ? 0 : std::lround(std::clamp(number, -limit, limit));
  };
  ModelWeights model{width_};
  model.rows.reserve(16 * lines_.size());
  for (const Line& line : lines_) {
    for (const float number : line.numbers)
      model.rows.push_back(static_cast<std::int8_t>(within(number * row_unit, 127)));
  }
  for (int which = 0; which < output_count(subject_); ++which) {
    // The file has bits for nats, and the steps themselves.
    const bool is_steps = subject_ == Subject::distances && which == 1;
    const double scale = 256 * (is_steps ? spread_of_steps_ : std::numbers::log2e / (which == 2 ? 2 : 1));
    const double offset = 256 * (is_steps ? usual_steps_ : which == 2 ? std::log2(std::numbers::log2e) : 0);
    const auto weights = std::span(outputs_[which].weights).first(width_);
    const double per_square = scale / row_unit / row_unit;
    double largest = 0;
    for (const float weight : weights) largest = std::max(largest, std::abs(weight) * per_square);
    ModelWeights::Output& output = model.outputs.emplace_back();
    output.bias = static_cast<std::int32_t>(within(outputs_[which].bias * scale + offset, ModelWeights::most_bias));
    output.shift = ModelWeights::most_shift;
    while (output.shift > 1 && std::ldexp(largest, output.shift) > ModelWeights::most_weight) --output.shift;
    std::ranges::transform(weights, output.weights.begin(), [&](float weight) {
      return static_cast<std::int16_t>(
          within(std::ldexp(weight * per_square, output.shift), ModelWeights::most_weight));
    });
  }
  return model;
}

}  // namespace crownhead
