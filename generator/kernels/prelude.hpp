#pragma once

// Everything that the kernels include. It comes before the instruction set is switched, so that no inline function
// shared with the rest of the program is ever compiled with instructions that the processor may lack.

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <limits>
#include <numeric>
#include <type_traits>
#include <utility>

#if defined(__x86_64__)
#include <immintrin.h>
#endif

#include "compression/bit_moves.hpp"
#include "compression/paged/paged_file.hpp"
#include "generator/kernels/kernels.hpp"

#define CROWNHEAD_PRAGMA(text) _Pragma(#text)
#if defined(__clang__)
#define CROWNHEAD_BEGIN_TARGET(features) \
  CROWNHEAD_PRAGMA(clang attribute push(__attribute__((target(features))), apply_to = function))
#define CROWNHEAD_END_TARGET CROWNHEAD_PRAGMA(clang attribute pop)
#else
#define CROWNHEAD_BEGIN_TARGET(features) CROWNHEAD_PRAGMA(GCC push_options) CROWNHEAD_PRAGMA(GCC target(features))
#define CROWNHEAD_END_TARGET CROWNHEAD_PRAGMA(GCC pop_options)
#endif

// Vectors stay in registers only if these small functions vanish. Sanitized builds would take minutes over that.
#ifdef CROWNHEAD_SANITIZED
#define CROWNHEAD_INLINE inline
#else
#define CROWNHEAD_INLINE [[gnu::always_inline]] inline
#endif
