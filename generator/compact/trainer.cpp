#include "generator/compact/trainer.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace crownhead {
namespace {

// These were tuned on English tables of 6 to 8 pieces.
/// The rate falls from this to 0. A long course has the time to settle from a higher one.
double first_rate(std::uint64_t samples) { return std::min(0.3, 0.2 + 2e-9 * static_cast<double>(samples)); }
/// A sample with a gentler slope than this is mostly passed over, and counts for more when it is not.
constexpr float gentle_slope = 0.05F;

}  // namespace

Trainer::Trainer(const ModelRows& rows, Subject subject, unsigned width, std::uint64_t total, const Lesson& first)
    : network_(rows, rows.count(), width, output_count(subject)), subject_(subject), total_(total) {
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

Network::Values Trainer::slopes(const Network::Values& outputs, Code code) const {
  const bool lost = code.outcome() == Outcome::loss;
  Network::Values slopes{logistic(outputs[0]) - (lost ? 1.F : 0.F)};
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

template <unsigned Width, InstructionSet Set>
void Trainer::study(const Sample& sample, float rate) {
  std::array<unsigned, ModelRows::most> listed;
  listed[0] = sample.features.parity;
  std::size_t count = 1;
  ModelRows::for_each_pair(sample.features, [&](unsigned row) { listed[count++] = row; });
  const auto rows = [&](auto visit) {
    for (const unsigned row : std::span(listed.data(), count)) visit(row);
  };
  network_.study<Width, Set>(rows, rate, [&](const Network::Values& values) -> std::optional<Network::Values> {
    Network::Values errors = slopes(values, sample.code);
    const float steepness = std::abs(errors[0]) + std::abs(errors[1]) + std::abs(errors[2]);
    if (steepness <= gentle_slope * noise(seen_)) return std::nullopt;
    for (float& error : errors) error *= std::max(1.F, gentle_slope / steepness);
    return errors;
  });
}

void Trainer::study(const Lesson& lesson) {
  with_best_instructions([&](auto set) {
    constexpr InstructionSet best = decltype(set)::value;
    lesson.for_each([&](const Sample& sample) {
      if (is_done()) return;
      const auto rate = static_cast<float>(first_rate(total_) * (1 - share_done()));
      ++seen_;
      if (network_.width() == 32) return study<32, best>(sample, rate);
      if (network_.width() == 64) return study<64, best>(sample, rate);
      study<128, best>(sample, rate);
    });
  });
}

ModelWeights Trainer::rounded() const {
  const auto within = [](double number, double limit) {
    return std::isnan(number) ? 0 : std::lround(std::clamp(number, -limit, limit));
  };
  constexpr float row_unit = Network::row_unit;
  ModelWeights model{network_.width()};
  model.rows.reserve(network_.numbers().size());
  for (const float number : network_.numbers())
    model.rows.push_back(static_cast<std::int8_t>(within(number * row_unit, 127)));
  for (int which = 0; which < output_count(subject_); ++which) {
    // The file has bits for nats, and the steps themselves.
    const bool is_steps = subject_ == Subject::distances && which == 1;
    const double scale = 256 * (is_steps ? spread_of_steps_ : std::numbers::log2e / (which == 2 ? 2 : 1));
    const double offset = 256 * (is_steps ? usual_steps_ : which == 2 ? std::log2(std::numbers::log2e) : 0);
    const Network::Output& learned = network_.outputs()[which];
    const auto weights = std::span(learned.weights).first(model.width);
    const double per_square = scale / row_unit / row_unit;
    double largest = 0;
    for (const float weight : weights) largest = std::max(largest, std::abs(weight) * per_square);
    ModelWeights::Output& output = model.outputs.emplace_back();
    output.bias = static_cast<std::int32_t>(within(learned.bias * scale + offset, ModelWeights::most_bias));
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
