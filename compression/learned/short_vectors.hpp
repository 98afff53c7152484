#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "compression/best_instructions.hpp"

// A model's arithmetic, a register at a time. Vectors go by reference, since the callers' instruction sets differ.

namespace crownhead {

using Ints4 = std::int32_t __attribute__((vector_size(16)));

template <InstructionSet Set>
struct ShortVectors {
  using Shorts = std::int16_t __attribute__((vector_size(16)));
  using Ints = Ints4;

  static void add_bytes(Shorts& sum, const std::int8_t* bytes) {
    using Half = std::int8_t __attribute__((vector_size(8)));
    Half half;
    std::memcpy(&half, bytes, sizeof(half));
    sum += __builtin_convertvector(half, Shorts);
  }
  static void cut(Shorts& numbers, std::int16_t most) {
    numbers = numbers > 0 ? numbers : Shorts{};
    numbers = numbers < most ? numbers : Shorts{} + most;
  }
  static void add_products(Ints& sum, const Shorts& one, const Shorts& other) {
    const auto a = std::bit_cast<Ints>(one);
    const auto b = std::bit_cast<Ints>(other);
    const auto low = [](Ints pairs) { return ((pairs & 0xFFFF) ^ 0x8000) - 0x8000; };
    sum += low(a) * low(b) + (a >> 16) * (b >> 16);
  }
  static std::int32_t total(const Ints& sum) { return (sum[0] + sum[2]) + (sum[1] + sum[3]); }
};

#ifdef CROWNHEAD_X86_CODECS
template <>
struct ShortVectors<InstructionSet::avx2> {
  using Shorts = std::int16_t __attribute__((vector_size(32)));
  using Ints = std::int32_t __attribute__((vector_size(32)));

  [[gnu::target("avx2")]] static void add_bytes(Shorts& sum, const std::int8_t* bytes) {
    sum += reinterpret_cast<Shorts>(_mm256_cvtepi8_epi16(_mm_loadu_si128(reinterpret_cast<const __m128i*>(bytes))));
  }
  [[gnu::target("avx2")]] static void cut(Shorts& numbers, std::int16_t most) {
    const __m256i above = _mm256_max_epi16(reinterpret_cast<__m256i>(numbers), _mm256_setzero_si256());
    numbers = reinterpret_cast<Shorts>(_mm256_min_epi16(above, _mm256_set1_epi16(most)));
  }
  [[gnu::target("avx2")]] static void add_products(Ints& sum, const Shorts& one, const Shorts& other) {
    sum += reinterpret_cast<Ints>(_mm256_madd_epi16(reinterpret_cast<__m256i>(one), reinterpret_cast<__m256i>(other)));
  }
  [[gnu::target("avx2")]] static std::int32_t total(const Ints& sum) {
    Ints4 four = __builtin_shufflevector(sum, sum, 0, 1, 2, 3) + __builtin_shufflevector(sum, sum, 4, 5, 6, 7);
    four += __builtin_shufflevector(four, four, 2, 3, 0, 1);
    return (four + __builtin_shufflevector(four, four, 1, 0, 3, 2))[0];
  }
};

template <>
struct ShortVectors<InstructionSet::avx512> {
  using Shorts = std::int16_t __attribute__((vector_size(64)));
  using Ints = std::int32_t __attribute__((vector_size(64)));

  [[CROWNHEAD_AVX512_CODEC]] static void add_bytes(Shorts& sum, const std::int8_t* bytes) {
    sum += reinterpret_cast<Shorts>(_mm512_cvtepi8_epi16(_mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes))));
  }
  [[CROWNHEAD_AVX512_CODEC]] static void cut(Shorts& numbers, std::int16_t most) {
    const __m512i above = _mm512_max_epi16(reinterpret_cast<__m512i>(numbers), _mm512_setzero_si512());
    numbers = reinterpret_cast<Shorts>(_mm512_min_epi16(above, _mm512_set1_epi16(most)));
  }
  [[CROWNHEAD_AVX512_CODEC]] static void add_products(Ints& sum, const Shorts& one, const Shorts& other) {
    sum += reinterpret_cast<Ints>(_mm512_madd_epi16(reinterpret_cast<__m512i>(one), reinterpret_cast<__m512i>(other)));
  }
  [[CROWNHEAD_AVX512_CODEC]] static std::int32_t total(const Ints& sum) {
    return ShortVectors<InstructionSet::avx2>::total(__builtin_shufflevector(sum, sum, 0, 1, 2, 3, 4, 5, 6, 7) +
                                                     __builtin_shufflevector(sum, sum, 8, 9, 10, 11, 12, 13, 14, 15));
  }
};
#endif

}  // namespace crownhead
