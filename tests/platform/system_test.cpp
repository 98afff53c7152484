// What each system's sources must do alike. .ci/platforms runs these under Wine and qemu too.

#include <array>
#include <thread>

#include "platform/encoding.hpp"
#include "platform/file.hpp"
#include "platform/mapped_words.hpp"
#include "platform/pages.hpp"
#include "platform/text.hpp"
#include "platform/thread.hpp"
#include "tests/support/support.hpp"

namespace crownhead::test {
namespace {

std::string text_of(const File& file) {
  const Bytes bytes = file.read(0, 100);
  return {bytes.begin(), bytes.end()};
}

}  // namespace

TEST_CASE("A name beyond ASCII is the same on the disk", "[platform]") {
  const TempFolder folder;
  const std::filesystem::path inner = folder.path() / "шашки" / "跳棋 🏁";
  CHECK(may_write_in(inner));
  create_folder(inner);
  replace_file(inner / "é", "text");
  CHECK(std::filesystem::directory_iterator(inner.parent_path())->path().filename().u8string() == u8"跳棋 🏁");
  CHECK(text_of(File::open_to_read(inner / "é").value()) == "text");
  CHECK(!File::open_to_read(inner / "e"));
  CHECK(!File::open_to_read(inner / "absent" / "é"));
}

TEST_CASE("A folder that cannot be made is named as it was asked for", "[platform]") {
  const TempFolder folder;
  replace_file(folder.path() / "file", "text");
  CHECK_THROWS_WITH(create_folder(folder.path() / "file" / "tables"),
                    ContainsSubstring("tables: cannot create the folder"));
}

TEST_CASE("A file is replaced while someone reads it, who keeps the old contents", "[platform]") {
  const TempFolder folder;
  const std::filesystem::path path = folder.path() / "table";
  replace_file(path, "old");
  {
    const File old = File::open_to_read(path).value();
    CHECK(old.still_at_path());
    replace_file(path, "new");
    CHECK(text_of(old) == "old");
    CHECK(!old.still_at_path());
    const File fresh = File::open_to_read(path).value();
    CHECK(text_of(fresh) == "new");
    CHECK(fresh.version() != old.version());
  }
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 1);
}

TEST_CASE("A lock keeps out other locks but not readers, until its file is closed", "[platform]") {
  const TempFolder folder;
  const std::filesystem::path path = folder.path() / "journal";
  write_file(path, "record");
  const File second = File::open_to_write(path);
  {
    const File first = File::open_to_write(path);
    REQUIRE(first.try_lock());
    CHECK(!second.try_lock());
    CHECK(text_of(second) == "record");
  }
  CHECK(second.try_lock());
}

TEST_CASE("A scratch file reads zeros where nothing was written, and leaves nothing behind", "[platform]") {
  const TempFolder folder;
  {
    const File file = File::open_scratch(folder.path());
    file.write(3, Bytes{7, 8});
    CHECK(file.read(1, 10) == Bytes{0, 0, 7, 8});
    CHECK(file.read(std::uint64_t{1} << 32, 10).empty());
    file.resize(4);
    CHECK(file.size() == 4);
  }
  CHECK(std::filesystem::is_empty(folder.path()));
}

TEST_CASE("Mapped memory is given back in parts, and the other parts keep their contents", "[platform]") {
  const std::size_t page_words = system_page_bytes() / sizeof(std::uint64_t);
  const std::array order = GENERATE(std::array{0, 1, 2}, std::array{1, 0, 2}, std::array{2, 0, 1});
  std::uint64_t* const words = map_words(3 * page_words).release();
  for (const int page : order) words[page * page_words] = page + 1;
  for (const int page : order) {
    CHECK(words[page * page_words] == page + 1U);
    Unmap{system_page_bytes()}(words + page * page_words);
  }
}

TEST_CASE("A thread's own objects are whole when they are destroyed", "[platform]") {
  static std::array<char, 40> last_words{};
  struct Witness {
    std::array<char, 40> words{"still here"};
    ~Witness() {
      const std::vector<std::string> reusing_freed_memory(50, std::string(50, 'x'));
      last_words = words;
    }
  };
  std::thread([] { thread_local const Witness witness; }).join();
  CHECK(last_words == std::array<char, 40>{"still here"});
}

TEST_CASE("The usual encodings are known on every system", "[platform]") {
  using namespace std::string_literals;
  const auto [encoding, bytes, text] = GENERATE(table<std::string, std::string, std::string>({
      {"windows-1251", "\xD7\xB8\xF0\xED\xFB\xE5", "Чёрные"},
      {"koi8-r", "\xFE\xA3\xD2", "Чёр"},
      {"CP866", "\x97\xF1\xFF", "Чё\u00A0"},
      {"latin2", "Dvo\xF8\xE1k", "Dvořák"},
      {"cp1252", "\x80\xFF", "€ÿ"},
      {"gbk", "\xCC\xF8\xC6\xE5", "跳棋"},
      {"UTF-16LE", "a\0\x3C\xD8\xC1\xDF"s, "a🏁"},
      {"utf-16be", "\x8D\xF3", "跳"},
  }));
  std::string_view in = bytes;
  std::string out;
  Decoder(encoding).decode(in, out, true);
  CHECK(out == text);
}

TEST_CASE("Text that is cut short or ill-formed is not UTF-8", "[platform]") {
  for (const char* bad : {"\xC3", "\xC3z", "\x80", "\xC0\x80", "\xE0\x80\x80"}) {
    CHECK(as_utf8(bad).starts_with("\uFFFD"));
  }
  CHECK(as_utf8("aé跳🏁") == "aé跳🏁");
  CHECK(excerpt("é跳\x1B\xFF\u009B") == R"('é跳\x1b\xff\x9b')");
}

TEST_CASE("Replacing a file harms no other, nor another writer's", "[platform]") {
  const TempFolder folder;
  const std::filesystem::path path = folder.path() / "out";
  write_file(folder.path() / "out.new", "mine");
  replace_file(path, [&](const File& file) {
    file.write(0, Bytes{'a'});
    replace_file(path, "second");
    CHECK(read_file(path) == "second");
    file.write(1, Bytes{'b'});
  });
  CHECK(read_file(path) == "ab");
  CHECK(read_file(folder.path() / "out.new") == "mine");
  CHECK(std::distance(std::filesystem::directory_iterator(folder.path()), {}) == 2);
}

}  // namespace crownhead::test
