# Writes OUTPUT, which defines page_files() with the bytes of FILES.
set(entries "")
foreach(path ${FILES})
  get_filename_component(name "${path}" NAME)
  file(SIZE "${path}" size)
  file(READ "${path}" hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  string(APPEND entries "      {\"${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"crownhead/explorer/page_files.hpp\"

std::span<const crownhead::explorer::PageFile> crownhead::explorer::page_files() {
  // NOLINTBEGIN
  static constexpr PageFile files[] = {
${entries}  };
  // NOLINTEND
  return files;
}
")
