# Reads the program's --help, then each command's after a line "@command NAME", for the writers beside this file.
#
# Command 0 is the program itself, and the others run to `commands`. Command c has name[c], summary[c], and entries 1
# to entries[c]. Entry e has label[c, e] ("--dir" or "FEN"), value[c, e] ("DIR" or ""), text[c, e], and for an argument
# by position usage[c, e] ("[FEN...]"). The options of command 0 are common[label].

function trim(words) {
  gsub(/^ +| +$/, "", words)
  return words
}

function is_option(c, e) { return label[c, e] ~ /^-/ }

# What a shell should offer for an entry: "variant", "folder", "file" or "".
function offer(c, e, what) {
  if (label[c, e] == "--variant") return "variant"
  what = is_option(c, e) ? value[c, e] : label[c, e]
  return what ~ /^(DIR|FOLDER)/ ? "folder" : what ~ /^FILE/ ? "file" : ""
}

function takes_files(c, e) {
  for (e = 1; e <= entries[c]; e++) if (!is_option(c, e) && offer(c, e) == "file") return 1
  return 0
}

function add_entry(left, e, words, required) {
  e = ++entries[commands]
  required = sub(/ +REQUIRED/, "", left)
  sub(/^-[a-z], */, "", left)
  split(left, words, " +")
  label[commands, e] = words[1]
  if (is_option(commands, e)) {
    value[commands, e] = words[2] == "..." ? "VALUE" : words[2]
    if (commands == 0) common[words[1]] = 1
  } else {
    words[1] = words[1] (left ~ /\.\.\./ ? "..." : "")
    usage[commands, e] = required ? words[1] : "[" words[1] "]"
  }
}

BEGIN { commands = 0; description_column = 31 }

/^@command / { name[++commands] = $2; section = ""; next }
/^[A-Za-z]+:$/ { section = tolower($0); next }
/^Try:/ { example = trim(substr($0, 5)); next }
/^[^ ]/ { if (summary[commands] == "") summary[commands] = $0; section = ""; next }

/[^ ]/ && (section == "options:" || section == "positionals:") {
  # A long name has its line to itself, and its description follows on the next.
  overlong = substr($0, description_column - 1, 1) ~ /[^ ]/
  left = trim(overlong ? $0 : substr($0, 1, description_column - 1))
  if (left != "") add_entry(left)
  last = commands SUBSEP entries[commands]
  if (!overlong) text[last] = trim(text[last] " " substr($0, description_column))
}
