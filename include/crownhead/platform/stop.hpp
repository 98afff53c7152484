#pragma once

#include <atomic>
#include <concepts>
#include <functional>
#include <memory>
#include <utility>

// Apple's standard library had no std::stop_token before 2025.

namespace crownhead {

/// Tells a long job whether to stop. A default one never does, and a std::stop_token converts to one.
class StopToken {
 public:
  StopToken() = default;
  /// `is_asked` is called often, and from any thread.
  explicit StopToken(std::function<bool()> is_asked) : is_asked_(std::move(is_asked)) {}
  template <class Token>
    requires(!std::same_as<Token, StopToken>) && requires(const Token& token) { token.stop_requested(); }
  StopToken(Token token) : is_asked_([token = std::move(token)] { return token.stop_requested(); }) {}

  [[nodiscard]] bool stop_requested() const { return is_asked_ && is_asked_(); }

 private:
  std::function<bool()> is_asked_;
};

/// Asks the holders of its tokens to stop. Copies share one request. Safe from many threads.
class StopSource {
 public:
  void request_stop() const { asked_->store(true); }
  [[nodiscard]] bool stop_requested() const { return asked_->load(); }
  [[nodiscard]] StopToken get_token() const { return *this; }

 private:
  std::shared_ptr<std::atomic<bool>> asked_ = std::make_shared<std::atomic<bool>>(false);
};

/// Stops when either does.
[[nodiscard]] inline StopToken either(StopToken a, StopToken b) {
  return StopToken([a = std::move(a), b = std::move(b)] { return a.stop_requested() || b.stop_requested(); });
}

}  // namespace crownhead
