#pragma once

#include <chrono>

#include "analysis/find/scan.hpp"

namespace crownhead {

/// The scans of several materials, as one that reports its progress.
class ScanSeries {
 public:
  /// Nothing for a position that is not wanted. Called from any thread.
  using KeyOf = std::function<std::optional<std::uint64_t>(const Position&)>;

  /// A material that is named twice counts once. Throws as Scan does.
  ScanSeries(const Tablebase& tablebase, std::span<const Material> materials, const Filter& filter,
             const FindOptions& options, bool needs_lengths);

  [[nodiscard]] std::span<const Scan> scans() const { return scans_; }

  /// As Scan::run, for one material after another.
  template <class Part, class Add, class Take>
  void run(Add add, Take take) const {
    const Clock::time_point start = Clock::now();
    for (std::size_t nth = 0; nth < scans_.size(); ++nth) {
      if (!scans_[nth].run<Part>(add, take, listener(nth, start))) return listener(scans_.size() - 1, start)(1);
    }
  }

  [[nodiscard]] OutcomeCounts count() const;
  /// In one pass, the `most` matches with the least keys, in that order and else in the scan's. `most` is not 0.
  [[nodiscard]] std::vector<Position> least(std::size_t most, const KeyOf& key_of) const;

 private:
  using Clock = std::chrono::steady_clock;

  [[nodiscard]] Scan::Listener listener(std::size_t nth, Clock::time_point start) const;

  const FindOptions& options_;
  std::vector<Scan> scans_;
  std::vector<std::uint64_t> positions_before_{0};  ///< each scan, and in all
};

}  // namespace crownhead
