# Writes OUTPUT, which defines crownhead::FUNCTION() with the bytes of FILES.
set(entries "")
foreach(path ${FILES})
  get_filename_component(name "${path}" NAME)
  file(SIZE "${path}" size)
  file(READ "${path}" hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${hex}")
  string(APPEND entries "      {\"${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE "${OUTPUT}" "#include \"${FUNCTION}.hpp\"

std::span<const crownhead::EmbeddedFile> crownhead::${FUNCTION}() {
  static constexpr EmbeddedFile files[] = {
${entries}  };
  return files;
}
")
