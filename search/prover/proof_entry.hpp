#pragma once

#include <algorithm>
#include <cstdint>

#include "crownhead/rules/proof.hpp"

namespace crownhead::searching {

/// What the side to move tries for. When one side's goal is a win, the other's is a draw.
enum class Goal : std::uint8_t { win, draw };

[[nodiscard]] constexpr Goal opposed(Goal goal) { return goal == Goal::win ? Goal::draw : Goal::win; }
[[nodiscard]] constexpr Outcome outcome_of(Goal goal) { return goal == Goal::win ? Outcome::win : Outcome::draw; }
[[nodiscard]] constexpr Goal goal_of(Outcome outcome) { return outcome == Outcome::win ? Goal::win : Goal::draw; }
[[nodiscard]] constexpr bool reaches(Proof proof, Goal goal) { return proof.at_least >= outcome_of(goal); }
[[nodiscard]] constexpr bool misses(Proof proof, Goal goal) { return proof.at_most < outcome_of(goal); }
[[nodiscard]] constexpr bool settles(Proof proof, Goal goal) { return reaches(proof, goal) || misses(proof, goal); }

/// Proof numbers are logarithms, since a graph with cycles drives plain ones out of any range.
inline constexpr int doubling = 16;
inline constexpr int max_proof_number = 4000;

/// Guesses at the work that it takes to show that a goal is reached, and that it is missed. They only steer.
struct ProofNumbers {
  int reach = 0;
  int miss = 0;
};

/// What is known and guessed of a position. It is one word, which a search keeps in a register.
class ProofEntry {
 public:
  /// Those above are free for a table's own use.
  static constexpr int bit_count = 57;
  static constexpr int most_work = 31;

  ProofEntry() : ProofEntry(Proof{}) {}
  explicit ProofEntry(Proof proof) { set(proof); }
  ProofEntry(ProofNumbers win, ProofNumbers draw) : ProofEntry() {
    set(Goal::win, win);
    set(Goal::draw, draw);
  }
  [[nodiscard]] static ProofEntry from_bits(std::uint64_t bits) {
    ProofEntry entry;
    entry.bits_ = bits & ((std::uint64_t{1} << bit_count) - 1);
    return entry;
  }

  [[nodiscard]] std::uint64_t bits() const { return bits_; }
  [[nodiscard]] Proof proof() const {
    return {static_cast<Outcome>(field(proof_shift, 2) - 1), static_cast<Outcome>(field(proof_shift + 2, 2) - 1)};
  }
  [[nodiscard]] ProofNumbers of(Goal goal) const {
    return {field(shift_of(goal), number_bits), field(shift_of(goal) + number_bits, number_bits)};
  }
  /// The bit width of the nodes that were spent on it.
  [[nodiscard]] int work() const { return field(work_shift, 5); }

  void set(Proof proof) {
    set_field(proof_shift, 4, (static_cast<int>(proof.at_least) + 1) | (static_cast<int>(proof.at_most) + 1) << 2);
  }
  void add(Proof more) { set(together(proof(), more)); }
  /// They are from 0 to max_proof_number.
  void set(Goal goal, ProofNumbers numbers) {
    set_field(shift_of(goal), 2 * number_bits, numbers.reach | numbers.miss << number_bits);
  }
  void set_work(int work) { set_field(work_shift, 5, std::min(work, most_work)); }

 private:
  static constexpr int number_bits = 12;
  static constexpr int proof_shift = 4 * number_bits;
  static constexpr int work_shift = proof_shift + 4;

  [[nodiscard]] static int shift_of(Goal goal) { return 2 * number_bits * static_cast<int>(goal); }
  [[nodiscard]] int field(int shift, int width) const { return static_cast<int>(bits_ >> shift & ((1U << width) - 1)); }
  void set_field(int shift, int width, int value) {
    bits_ = (bits_ & ~(((std::uint64_t{1} << width) - 1) << shift)) | static_cast<std::uint64_t>(value) << shift;
  }

  std::uint64_t bits_ = 0;
};

}  // namespace crownhead::searching
