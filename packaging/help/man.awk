# The manual page.

function roff(words, parts, count, i) {
  count = split(words, parts, "\\")
  words = parts[1]
  for (i = 2; i <= count; i++) words = words "\\e" parts[i]
  gsub(/-/, "\\-", words)
  gsub(/'/, "\\(aq", words)
  gsub(/"/, "\\(dq", words)
  return words ~ /^\./ ? "\\&" words : words
}

function item(term, meaning) { print ".TP\n" term "\n" roff(meaning) }
function bold(words) { return "\\fB" roff(words) "\\fR" }
function italic(words) { return "\\fI" roff(words) "\\fR" }

function print_entries(c, e) {
  for (e = 1; e <= entries[c]; e++) {
    if (c > 0 && label[c, e] in common) continue
    if (!is_option(c, e)) item(italic(label[c, e]), text[c, e])
    else item(bold(label[c, e]) (value[c, e] == "" ? "" : " " italic(value[c, e])), text[c, e])
  }
}

function print_command(c, e, line) {
  line = "crownhead " name[c]
  for (e = 1; e <= entries[c]; e++) if (!is_option(c, e)) line = line " " usage[c, e]
  print ".SS " roff(line) "\n" roff(summary[c]) "."
  print_entries(c)
}

END {
  print ".TH CROWNHEAD 1 \"\" \"" version "\" \"User Commands\"\n.nh\n.ad l"
  sub(/\.$/, "", summary[0])
  print ".SH NAME\ncrownhead \\- " roff(tolower(substr(summary[0], 1, 1)) substr(summary[0], 2))
  print ".SH SYNOPSIS\n" bold("crownhead") " " italic("COMMAND") " [" italic("OPTIONS") "] [" italic("ARGUMENTS") "]"
  print ".SH OPTIONS"
  print_entries(0)
  print ".SH COMMANDS"
  for (c = 1; c <= commands; c++) print_command(c)

  gsub(/ [^ ]+-losing/, "", variants)
  gsub(/ /, ", ", variants)
  print ".SH VARIANTS\n" roff(variants) ".\nEach has a losing game, named by adding " bold("-losing") "."
  print ".SH ENVIRONMENT"
  item(bold("CROWNHEAD_DIR"), "The folder of tables, unless --dir names one")
  item(bold("XDG_DATA_HOME"), "Otherwise the folder is crownhead in here, or in ~/.local/share")
  item(bold("NO_COLOR"), "Turns colour off")
  print ".SH EXIT STATUS"
  item(bold("0"), "Done")
  item(bold("1"), "A check failed, or an input was refused")
  item(bold("2"), "Wrong usage")
  item(bold("3"), "Tables are missing or damaged, or a file cannot be read or written")
  print ".SH EXAMPLE\n.EX\n" roff(example) "\n.EE"
  print ".SH SEE ALSO\nThe full manual is in " italic("share/doc/crownhead") " under the installation prefix."
}
