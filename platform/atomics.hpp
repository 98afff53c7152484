#pragma once

#include <type_traits>

// Atomic access to plain numbers, such as those in mapped memory. libc++ has std::atomic_ref only from its release 19.

namespace crownhead {

template <class Number>
[[nodiscard]] Number load_relaxed(const Number& number) {
  return __atomic_load_n(&number, __ATOMIC_RELAXED);
}

template <class Number>
[[nodiscard]] Number load_acquire(const Number& number) {
  return __atomic_load_n(&number, __ATOMIC_ACQUIRE);
}

template <class Number>
void store_relaxed(Number& number, std::type_identity_t<Number> value) {
  __atomic_store_n(&number, value, __ATOMIC_RELAXED);
}

template <class Number>
void store_release(Number& number, std::type_identity_t<Number> value) {
  __atomic_store_n(&number, value, __ATOMIC_RELEASE);
}

}  // namespace crownhead
