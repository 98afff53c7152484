# Writes single_byte_encodings.inc for tables.cpp, by asking this machine's iconv what each byte stands for.
find_program(CROWNHEAD_ICONV iconv REQUIRED)

set(folder "${CMAKE_CURRENT_BINARY_DIR}")
set(lines "")
foreach(byte RANGE 128 255)
  string(ASCII ${byte} 10 line)
  string(APPEND lines "${line}")
endforeach()
file(WRITE "${folder}/high_bytes" "${lines}")

set(entries "")
foreach(name ASCII WINDOWS-1250 WINDOWS-1251 WINDOWS-1252 WINDOWS-1253 WINDOWS-1254 WINDOWS-1256 WINDOWS-1257 ISO-8859-1
             ISO-8859-2 ISO-8859-4 ISO-8859-5 ISO-8859-7 ISO-8859-9 ISO-8859-13 ISO-8859-15 KOI8-R KOI8-U CP437 CP850
             CP852 CP866 MACINTOSH)
  # A byte that stands for nothing leaves its line empty.
  execute_process(COMMAND "${CROWNHEAD_ICONV}" -c -f ${name} -t UTF-16BE INPUT_FILE "${folder}/high_bytes"
                  OUTPUT_FILE "${folder}/high_letters")
  file(READ "${folder}/high_letters" hex HEX)
  string(REGEX REPLACE "(....)" "\\1 " units "${hex}")
  string(REGEX MATCHALL "000a " ends "${units}")
  list(LENGTH ends count)
  if(NOT count EQUAL 128)
    message(FATAL_ERROR "${CROWNHEAD_ICONV} does not know ${name}")
  endif()
  string(REPLACE "000a " ",0x0" letters "0x0${units}")
  string(REGEX REPLACE ",0x0$" "" letters "${letters}")
  string(APPEND entries "{\"${name}\", Form::single_bytes, {${letters}}},\n")
endforeach()
file(CONFIGURE OUTPUT single_byte_encodings.inc CONTENT "${entries}")
