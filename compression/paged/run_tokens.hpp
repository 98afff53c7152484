#pragma once

#include <array>
#include <cstdint>

// The fixed Huffman codes in which runs of outcomes are written. docs/file-format.md has the reasons.
//
// The three outcomes play three *roles*: 0 for the most usual, then 1 and 2. A token says how long the present role
// lasts, and which of the other two follows. Its code depends on a *state*: the present role and the one before it.

namespace crownhead::run_tokens {

inline constexpr int state_count = 7;
inline constexpr unsigned start_state = 6;
inline constexpr int max_bits = 11;

[[nodiscard]] constexpr unsigned state_after(unsigned role, unsigned next) {
  return 2 * next + (role > 3 - next - role ? 1 : 0);
}
[[nodiscard]] constexpr unsigned role_in(unsigned state) { return state / 2 % 3; }

/// Tokens below this end a run: twice its length less one, plus 1 if the later of the two other roles follows.
inline constexpr unsigned first_skip = 64;
/// The next ones lengthen a run by so much.
inline constexpr std::array<unsigned, 6> skips{32, 64, 128, 256, 1024, 4096};
/// The last says that the run lasts to the end. Its code is all zeros, so it need not be written.
inline constexpr unsigned end = first_skip + skips.size();

struct Codeword {
  std::uint16_t bits;
  std::uint16_t length;
};

/// What one or more tokens do.
struct Step {
  std::uint8_t bits;
  std::uint8_t state;
  std::uint16_t cells;  ///< more than a span has, for the end
};

struct Tables {
  template <class T>
  using ByNextBits = std::array<std::array<T, 1U << max_bits>, state_count>;

  std::array<std::array<Codeword, end + 1>, state_count> codewords;
  ByNextBits<Step> one;   ///< the next token
  ByNextBits<Step> many;  ///< as many as those bits hold

  Tables();
};

[[nodiscard]] inline const Tables& tables() {
  static const Tables made;
  return made;
}

}  // namespace crownhead::run_tokens
