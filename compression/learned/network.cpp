#include "compression/learned/network.hpp"

#include "compression/learned/bit_store.hpp"

namespace crownhead {
namespace {

constexpr float first_squared_slopes = 10;

}  // namespace

float noise(std::uint64_t number) { return static_cast<float>(scrambled(number) >> 40) / (1 << 24); }

Network::Network(const ModelRows& features, unsigned rows, unsigned width, std::size_t outputs)
    : output_count_(outputs),
      width_(width),
      lines_(std::size_t{rows} * width / 16),
      row_slopes_(rows, first_squared_slopes) {
  // Pairs start at 0, so that those which no position has stay so.
  std::uint64_t seed = 0;
  for (unsigned feature = 0; feature < features.feature_count(); ++feature) {
    for (float& number : numbers().subspan(std::size_t{ModelRows::pair(feature, feature)} * width, width))
      number = 0.5F * noise(++seed) - 0.2F;
  }
  for (Output& output : outputs_) {
    for (float& weight : output.weights) weight = (noise(++seed) - 0.5F) * std::sqrt(32.F / static_cast<float>(width));
  }
  output_slopes_.fill(first_squared_slopes);
}

}  // namespace crownhead
