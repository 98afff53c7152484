#include "hub/hub_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <istream>
#include <ostream>
#include <thread>

#include "crownhead/rules/errors.hpp"
#include "platform/text.hpp"

namespace crownhead::hub {
namespace {

/// Removes and returns all before the first of those characters.
std::string_view take_until(std::string_view& text, std::string_view ends) {
  const std::string_view taken = text.substr(0, text.find_first_of(ends));
  text.remove_prefix(taken.size());
  return taken;
}

std::string_view take_value(std::string_view& text) {
  if (!text.starts_with('"')) return take_until(text, " \t");
  text.remove_prefix(1);
  const std::string_view value = take_until(text, "\"");
  if (text.empty()) throw InvalidInput("a quote is not closed");
  text.remove_prefix(1);
  return value;
}

}  // namespace

std::optional<std::string> read_line(std::istream& input) {
  // Through the buffer, since the stream would flush an output tied to it while another thread writes there.
  std::streambuf& buffer = *input.rdbuf();
  std::string line;
  for (int c = buffer.sbumpc(); c != '\n'; c = buffer.sbumpc()) {
    if (c == std::char_traits<char>::eof()) return line.empty() ? std::nullopt : std::optional(line);
    if (line.size() <= max_line_length) line += static_cast<char>(c);
  }
  return line;
}

std::string_view command_of(std::string_view line) {
  line = trimmed(line);
  return take_until(line, " \t");
}

Arguments::Arguments(std::string_view line) {
  if (line.size() > max_line_length) {
    throw LimitExceeded(fmt::format("a line may have at most {} characters", max_line_length));
  }
  line = trimmed(line).substr(command_of(line).size());
  while (!(line = trimmed(line)).empty()) {
    std::string& value = values_[std::string(take_until(line, " \t="))];
    line = trimmed(line);
    if (!line.starts_with('=')) continue;
    line.remove_prefix(1);
    value = take_value(line);
  }
}

const std::string& Arguments::text(const std::string& name) const {
  const auto found = values_.find(name);
  if (found == values_.end()) throw InvalidInput(fmt::format("the argument {} is missing", name));
  return found->second;
}

std::optional<double> Arguments::number(const std::string& name) const {
  if (!has(name)) return std::nullopt;
  const std::string& digits = text(name);
  const std::optional<double> value = parse_decimal(digits);
  if (!value) throw InvalidInput(fmt::format("{} takes a number, not {}", name, excerpt(digits)));
  return value;
}

std::string field(std::string_view name, std::string_view value) {
  std::string text(value);
  std::ranges::replace(text, '"', '\'');
  std::ranges::replace_if(text, [](char c) { return c == '=' || c < ' ' || c > '~'; }, '?');
  if (text.empty() || text.find(' ') != std::string::npos) return fmt::format(" {}=\"{}\"", name, text);
  return fmt::format(" {}={}", name, text);
}

void Writer::send(std::string_view line, Duration gap) {
  const std::lock_guard lock(mutex_);
  std::this_thread::sleep_for(gap - (Clock::now() - last_));
  write(line);
}

void Writer::offer(std::string_view line, Duration gap) {
  const std::lock_guard lock(mutex_);
  if (Clock::now() - last_ >= gap) write(line);
}

bool Writer::failed() {
  const std::lock_guard lock(mutex_);
  return output_.fail();
}

void Writer::write(std::string_view line) {
  output_ << std::string(line) + '\n' << std::flush;
  last_ = Clock::now();
}

}  // namespace crownhead::hub
