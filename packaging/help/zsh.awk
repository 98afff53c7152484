# Completion for zsh.

function described(words) {
  gsub(/\[|\]|:/, "\\\\&", words)
  gsub(/'/, "'\"'\"'", words)
  return words
}

function action(what) {
  if (what == "variant") return "_crownhead_variants"
  return what == "folder" ? "_files -/" : what == "file" ? "_files" : " "
}

function print_options(c, indent, e) {
  for (e = 1; e <= entries[c]; e++) {
    if (!is_option(c, e)) continue
    if (value[c, e] == "") print indent "'" label[c, e] "[" described(text[c, e]) "]' \\"
    else print indent "'" label[c, e] "=[" described(text[c, e]) "]:" described(value[c, e]) ":" action(offer(c, e)) "' \\"
  }
}

END {
  print "#compdef crownhead\n# Completion of " version " for zsh, written from its --help.\n"
  print "_crownhead_variants() {\n  compadd \"$@\" -- " variants " || _files -g '*.toml'\n}\n"
  print "local context state state_descr line\nlocal -A opt_args\nlocal -a subcommands=("
  for (c = 1; c <= commands; c++) print "  '" name[c] ":" described(summary[c]) "'"
  print ")\n\n_arguments \\"
  print_options(0, "  ")
  print "  '1:command:->command' '*::argument:->argument' && return\n"
  print "case $state:$words[1] in\n  command:*) _describe command subcommands ;;"
  for (c = 1; c <= commands; c++) {
    print "  argument:" name[c] ")\n    _arguments \\"
    print_options(c, "      ")
    # A blank action would show a message, and that stops zsh from filling in options.
    print "      '*:argument:" (takes_files(c) ? "_files" : "false") "' ;;"
  }
  print "esac"
}
