# Completion for fish.

function quoted(words) {
  gsub(/['\\]/, "\\\\&", words)
  return "'" words "'"
}

function values(c, e, what) {
  if (value[c, e] == "") return ""
  what = offer(c, e)
  if (what == "variant") return " -r -F -a '" variants "'"
  return what == "folder" ? " -x -a '(__fish_complete_directories)'" : what == "file" ? " -r -F" : " -x"
}

function print_options(c, start, e) {
  for (e = 1; e <= entries[c]; e++) {
    if (!is_option(c, e) || (c > 0 && label[c, e] in common)) continue
    print start " -l " substr(label[c, e], 3) values(c, e) " -d " quoted(text[c, e])
  }
}

END {
  for (c = 1; c <= commands; c++) names = names " " name[c]
  print "# Completion of " version " for fish, written from its --help.\ncomplete -c crownhead -f"
  print_options(0, "complete -c crownhead")
  for (c = 1; c <= commands; c++) {
    print "\ncomplete -c crownhead -n 'not __fish_seen_subcommand_from" names "' -a " name[c] " -d " quoted(summary[c])
    start = "complete -c crownhead -n '__fish_seen_subcommand_from " name[c] "'"
    if (takes_files(c)) print start " -F"
    print_options(c, start)
  }
}
