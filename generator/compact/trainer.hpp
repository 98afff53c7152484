#pragma once

#include "compression/learned/network.hpp"
#include "generator/compact/lessons.hpp"

namespace crownhead {

/// Fits a model to a table, one sample at a time, in floating point. The same lessons give the same model on the same
/// kind of processor. A poor model costs bytes, and never a wrong value.
class Trainer {
 public:
  /// `total` is the number of samples to come. The first lesson tells what distances are usual.
  Trainer(const ModelRows& rows, Subject subject, unsigned width, std::uint64_t total, const Lesson& first);

  [[nodiscard]] static std::uint64_t memory_bytes(const ModelRows& rows, unsigned width);

  void study(const Lesson& lesson);
  [[nodiscard]] bool is_done() const { return seen_ >= total_; }
  [[nodiscard]] double share_done() const {
    return std::min(1.0, static_cast<double>(seen_) / static_cast<double>(total_));
  }

  [[nodiscard]] ModelWeights rounded() const;

 private:
  template <unsigned Width, InstructionSet Set>
  void study(const Sample& sample, float rate);
  /// How the cost of the sample's value, in nats, grows with each output.
  [[nodiscard]] Network::Values slopes(const Network::Values& outputs, Code code) const;

  Network network_;
  Subject subject_;
  std::uint64_t total_;
  std::uint64_t seen_ = 0;
  float usual_steps_ = 0;
  float spread_of_steps_ = 1;
};

}  // namespace crownhead
