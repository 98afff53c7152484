#pragma once

#include <exception>
#include <new>
#include <string>
#include <string_view>

#include "platform/user.hpp"

namespace crownhead::egdb {

/// An engine's message function, if it has one.
struct Messages {
  void (*function)(const char*) = nullptr;

  void say(std::string_view line) const {
    if (function != nullptr) function((as_system_text(line) + '\n').c_str());
  }
};

/// No exception may reach an engine: this says what `body` throws, and gives `failure` instead.
template <class Result, class Body>
[[nodiscard]] Result guarded(Messages messages, Result failure, Body body) noexcept {
  try {
    return body();
  } catch (const std::bad_alloc&) {
    if (messages.function != nullptr) messages.function("out of memory; open the tables with a smaller cache\n");
  } catch (const std::exception& fault) {
    messages.say(fault.what());
  }
  return failure;
}

}  // namespace crownhead::egdb
