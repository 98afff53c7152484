#include "search/learned/evaluation_file.hpp"

#include <cstring>
#include <utility>

#include "search/key.hpp"
#include "search/sealed_bytes.hpp"

namespace crownhead::searching {
namespace {

struct Header {
  std::array<char, 8> magic{'c', 'h', 'e', 'v', 'a', 'l', '0', '1'};
  std::uint64_t variant = 0;
  Schooling schooling;
};

/// Calls `visit(span)` for each run of the numbers that the file has.
template <class SomeNetwork, class Visit>
void for_each_part(SomeNetwork& network, Visit visit) {
  visit(network.numbers());
  for (auto& output : network.outputs()) {
    visit(std::span(output.weights).first(network.width()));
    visit(std::span(&output.bias, 1));
  }
}

[[noreturn]] void refuse(const File& file) {
  throw CorruptTable(file.path().string() + " is damaged; delete it, or make it again with crownhead learn");
}

Bytes read_checked(const File& file, std::uint64_t offset, std::size_t size) {
  std::optional<Bytes> bytes = read_sealed(file, offset, size);
  if (!bytes) refuse(file);
  return std::move(*bytes);
}

std::optional<Schooling> schooling_in(const std::optional<File>& file, const Tablebase& tablebase) {
  if (!file) return std::nullopt;
  const auto header = ByteReader(read_checked(*file, 0, sizeof(Header))).read<Header>();
  const bool fits = header.magic == Header{}.magic && header.variant == tablebase.variant().fingerprint() &&
                    header.schooling.tables <= tablebase.plain().materials().size();
  return fits ? std::optional(header.schooling) : std::nullopt;
}

}  // namespace

Schooling schooling_from(const Tablebase& tablebase, const LearningOptions& options) {
  const std::vector<Material> materials = tablebase.plain().materials();
  return {options.positions, materials.size(),
          materials.empty() ? 0 : static_cast<std::uint64_t>(materials.back().piece_count()),
          options.focus ? Key::of(*options.focus).low : 0};
}

std::filesystem::path evaluation_path(const Tablebase& tablebase) {
  // Games that share their tables have different starts to learn from.
  return variant_folder(tablebase.folder(), tablebase.variant()) / (tablebase.variant().name() + ".evaluation");
}

void save_evaluation(const Tablebase& tablebase, const LearnedEvaluation& evaluation, const Schooling& schooling) {
  Bytes header;
  append(header, Header{.variant = tablebase.variant().fingerprint(), .schooling = schooling});
  Bytes numbers;
  for_each_part(evaluation.network(), [&](std::span<const float> part) {
    append_bytes(numbers, {reinterpret_cast<const std::uint8_t*>(part.data()), part.size_bytes()});
  });
  const std::filesystem::path path = evaluation_path(tablebase);
  create_folder(path.parent_path());
  replace_file(path, [&](const File& file) { write_sealed(file, write_sealed(file, 0, header), numbers); });
}

std::optional<Schooling> saved_schooling(const Tablebase& tablebase) {
  return schooling_in(File::open_to_read(evaluation_path(tablebase)), tablebase);
}

std::shared_ptr<const LearnedEvaluation> saved_evaluation(const Tablebase& tablebase) {
  const std::optional<File> file = File::open_to_read(evaluation_path(tablebase));
  if (!file || !schooling_in(file, tablebase)) return nullptr;
  const auto evaluation = std::make_shared<LearnedEvaluation>(tablebase.variant());
  std::size_t size = 0;
  for_each_part(evaluation->network(), [&](std::span<float> part) { size += part.size_bytes(); });
  const Bytes numbers = read_checked(*file, sealed_size(sizeof(Header)), size);
  const std::uint8_t* next = numbers.data();
  for_each_part(evaluation->network(), [&](std::span<float> part) {
    std::memcpy(part.data(), std::exchange(next, next + part.size_bytes()), part.size_bytes());
    if (!std::ranges::all_of(part, [](float number) { return std::abs(number) < 1e6F; })) refuse(*file);
  });
  return evaluation;
}

}  // namespace crownhead::searching
