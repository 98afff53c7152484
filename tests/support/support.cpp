#include "tests/support/support.hpp"

#include <fstream>
#include <random>
#include <set>
#include <sstream>

#include "crownhead/notation/rule_file.hpp"

namespace crownhead::test {

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

std::filesystem::path source_folder() { return CROWNHEAD_SOURCE_DIR; }
std::string read_file(const std::filesystem::path& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot read " + path.string());
  std::ostringstream contents;
  contents << file.rdbuf();
  return contents.str();
}

void write_file(const std::filesystem::path& path, const std::string& contents) {
  if (!(std::ofstream(path, std::ios::binary) << contents)) throw std::runtime_error("cannot write " + path.string());
}

std::vector<Row> data_rows(const std::string& file) {
  const std::vector<std::string> lines = split(read_file(source_folder() / "tests/data" / file), '\n');
  const std::vector<std::string> keys = split(lines.at(0), '\t');
  std::vector<Row> rows;
  for (std::size_t line = 1; line < lines.size(); ++line) {
    std::vector<std::string> fields = split(lines[line], '\t');
    fields.resize(keys.size());
    Row& row = rows.emplace_back();
    for (std::size_t i = 0; i < keys.size(); ++i) row[keys[i]] = fields[i];
  }
  return rows;
}

std::vector<Variant> every_variant() {
  std::vector<Variant> variants;
  for (const std::string& name : all_game_names()) variants.push_back(variant_named(name));
  const std::filesystem::directory_iterator files(source_folder() / "data/rules");
  for (const std::filesystem::path& file : std::set<std::filesystem::path>(begin(files), end(files))) {
    variants.push_back(load_variant(file.string()));
  }
  return variants;
}

}  // namespace crownhead::test
