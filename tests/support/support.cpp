#include "crownhead/tests/support/support.hpp"

#include <fmt/core.h>
#include <sys/wait.h>

#include <cstdlib>
#include <fstream>
#include <set>
#include <sstream>

#include "crownhead/generator/generate.hpp"
#include "crownhead/notation/rule_file.hpp"
#include "crownhead/notation/text.hpp"

namespace crownhead::test {
namespace {

std::vector<std::string> split(const std::string& text, char separator) {
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) parts.push_back(part);
  return parts;
}

}  // namespace

TempFolder::TempFolder() {
  std::string name = (std::filesystem::temp_directory_path() / "crownhead-test-XXXXXX").string();
  if (::mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot create " + name);
  path_ = name;
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

std::filesystem::path source_folder() { return CROWNHEAD_SOURCE_DIR; }
std::filesystem::path program_path() { return CROWNHEAD_PROGRAM; }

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
  for (const std::string& name : variant_names()) {
    variants.push_back(variant_named(name));
    variants.push_back(variant_named(name + "-losing"));
  }
  const std::filesystem::directory_iterator files(source_folder() / "data/rules");
  for (const std::filesystem::path& file : std::set<std::filesystem::path>(begin(files), end(files))) {
    variants.push_back(load_variant(file.string()));
  }
  return variants;
}

Tablebase shared_tables(const Variant& variant, const Request& request) {
  static const TempFolder folder;
  generate(make_plan(folder.path(), variant, request));
  return {folder.path(), variant};
}

Tablebase shared_tables(const Variant& variant, int pieces, bool distances) {
  return shared_tables(variant, {materials_up_to(variant, pieces), distances, distances});
}

std::vector<std::string> Finished::lines() const { return split(out, '\n'); }

Finished run_shell(const std::string& line, const std::string& input) {
  const TempFolder scratch;
  write_file(scratch.path() / "in", input);
  const std::string command =
      fmt::format("export CROWNHEAD={0} CROWNHEAD_DIR={1}/tables; ( {2}\n) <{1}/in >{1}/out 2>{1}/err",
                  shell_word(program_path().string()), shell_word(scratch.path().string()), line);
  const int status = std::system(command.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(scratch.path() / "out"),
          read_file(scratch.path() / "err")};
}

Finished run_crownhead(const std::vector<std::string>& arguments, const std::string& input) {
  std::string line = "\"$CROWNHEAD\"";
  for (const std::string& argument : arguments) line += ' ' + shell_word(argument);
  return run_shell(line, input);
}

}  // namespace crownhead::test
