#include "compression/paged/run_tokens.hpp"

#include <algorithm>
#include <string_view>

namespace crownhead::run_tokens {
namespace {

/// For each state, the length of each token's code, as a hexadecimal digit. These are part of the file format.
constexpr std::array<std::string_view, state_count> code_lengths{
    "48383848595959696969696a6a6a6a7a7a7a7a7a7a7a7a7a7a7a7b7a7a6a5a7a44558ab",
    "555555566665656667686777777877787878787878777778787888787877758834559aa",
    "173848495a5a6a6b6b6b7b7b7b8b8b8b8b8b9b9b9b9b9b9b9b9babab9b9b9b9b689abbb",
    "2534444657566668697979797979798a8a8a8a8a8b9a9a9b9b9b9b9b9a8a987b5789bbb",
    "1335475768697a7a8a8a9b8b9babababababbbababbbbbbbbbbbbbbbbbbb9bbb79bbbbb",
    "12446667778899899a9aabaaababbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbbb8abbbbb",
    "375858696969697979797979797979797a7979797a7a798a7a7a7a7a7a8a7a79334355a",
};

constexpr std::uint16_t endless = 0xFFFF;

/// The canonical code, with the branches on the way to the end token swapped so that it becomes all zeros.
std::array<Codeword, end + 1> codewords_for(std::string_view lengths) {
  std::array<Codeword, end + 1> codewords{};
  unsigned next = 0;
  for (std::uint16_t length = 1; length <= max_bits; ++length, next *= 2) {
    for (unsigned token = 0; token <= end; ++token) {
      if (lengths[token] == "0123456789ab"[length]) codewords[token] = {static_cast<std::uint16_t>(next++), length};
    }
  }
  const unsigned swaps = codewords[end].bits << (max_bits - codewords[end].length);
  for (Codeword& codeword : codewords) codeword.bits ^= swaps >> (max_bits - codeword.length);
  return codewords;
}

Step step_of(unsigned state, unsigned token, int bits) {
  Step step{static_cast<std::uint8_t>(bits), static_cast<std::uint8_t>(state), endless};
  if (token < first_skip) {
    const unsigned role = role_in(state);
    step.state = static_cast<std::uint8_t>(state_after(role, token % 2 + (token % 2 >= role ? 1 : 0)));
    step.cells = static_cast<std::uint16_t>(token / 2 + 1);
  } else if (token < end) {
    step.cells = static_cast<std::uint16_t>(skips[token - first_skip]);
  }
  return step;
}

}  // namespace

Tables::Tables() {
  for (unsigned state = 0; state < state_count; ++state) {
    codewords[state] = codewords_for(code_lengths[state]);
    for (unsigned token = 0; token <= end; ++token) {
      const auto [bits, length] = codewords[state][token];
      std::fill_n(&one[state][bits << (max_bits - length)], 1U << (max_bits - length), step_of(state, token, length));
    }
  }
  many = one;
  for (auto& steps : many) {
    for (unsigned bits = 0; bits < steps.size(); ++bits) {
      for (Step& step = steps[bits]; step.cells != endless;) {
        const Step next = one[step.state][(bits << step.bits) % steps.size()];
        if (step.bits + next.bits > max_bits || next.cells == endless) break;
        step = {static_cast<std::uint8_t>(step.bits + next.bits), next.state,
                static_cast<std::uint16_t>(step.cells + next.cells)};
      }
    }
  }
}

}  // namespace crownhead::run_tokens
