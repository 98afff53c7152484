#pragma once

#include <chrono>
#include <cstddef>
#include <iosfwd>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>

namespace crownhead::hub {

/// Enough for a game of a hundred thousand moves.
inline constexpr std::size_t max_line_length = std::size_t{1} << 20;

/// The next line, cut after max_line_length + 1 characters; nothing at the end of the input.
[[nodiscard]] std::optional<std::string> read_line(std::istream& input);

/// The first word of a line.
[[nodiscard]] std::string_view command_of(std::string_view line);

/// What follows the command: `flag`, `name=value` or `name="a value"`.
class Arguments {
 public:
  Arguments() = default;
  /// Throws InvalidInput for a line that is too long or has an open quote.
  explicit Arguments(std::string_view line);

  void add_missing(const Arguments& others) { values_.insert(others.values_.begin(), others.values_.end()); }

  [[nodiscard]] bool has(const std::string& name) const { return values_.contains(name); }
  /// Throws InvalidInput if it is not there.
  [[nodiscard]] const std::string& text(const std::string& name) const;
  /// Throws InvalidInput if it is there and is not a finite number.
  [[nodiscard]] std::optional<double> number(const std::string& name) const;

 private:
  std::map<std::string, std::string> values_;
};

/// ` name=value`, quoted if need be. The protocol has no escapes, so what would break the line is replaced.
[[nodiscard]] std::string field(std::string_view name, std::string_view value);

/// Sends whole lines from any thread.
class Writer {
 public:
  using Duration = std::chrono::duration<double>;

  explicit Writer(std::ostream& output) : output_(output) {}

  /// Waits until `gap` has passed since the last line.
  void send(std::string_view line, Duration gap = {});
  /// Drops the line rather than wait.
  void offer(std::string_view line, Duration gap);
  void send_error(std::string_view message, Duration gap = {}) { send("error" + field("message", message), gap); }
  [[nodiscard]] bool failed();

 private:
  using Clock = std::chrono::steady_clock;

  void write(std::string_view line);

  std::ostream& output_;
  std::mutex mutex_;
  Clock::time_point last_;
};

}  // namespace crownhead::hub
