# Completion for bash.

function options_of(c, e, words) {
  for (e = 1; e <= entries[c]; e++) if (is_option(c, e)) words = words " " label[c, e]
  return trim(words)
}

# What to offer after each option that takes a value.
function print_value_cases(c, e, what) {
  for (e = 1; e <= entries[c]; e++) {
    if (value[c, e] == "" || (c > 0 && label[c, e] in common)) continue
    what = offer(c, e)
    print "    " (c > 0 ? name[c] : "*") ":" label[c, e] ") offer=" (what == "" ? "nothing" : what) " ;;"
  }
}

END {
  for (c = 1; c <= commands; c++) names = trim(names " " name[c])
  pattern = names
  gsub(/ /, " | ", pattern)
  print "# Completion of " version " for bash, written from its --help."
  print "_crownhead() {"
  print "  local word=${COMP_WORDS[COMP_CWORD]} before=${COMP_WORDS[COMP_CWORD - 1]} command='' options offer=nothing i"
  print "  # Bash splits --option=value into three words."
  print "  if [[ $word == = ]]; then word=''; elif [[ $before == = ]]; then before=${COMP_WORDS[COMP_CWORD - 2]}; fi"
  print "  for ((i = 1; i < COMP_CWORD; i++)); do"
  print "    case ${COMP_WORDS[i]} in " pattern ") command=${COMP_WORDS[i]} && break ;; esac"
  print "  done"
  print "  case $command in"
  for (c = 1; c <= commands; c++) {
    print "    " name[c] ") options='" options_of(c) "'" (takes_files(c) ? " offer=file" : "") " ;;"
  }
  print "    *) options='" options_of(0) "' offer=command ;;"
  print "  esac"
  print "  [[ $word == -* ]] && offer=option"
  print "  case $command:$before in"
  for (c = 0; c <= commands; c++) print_value_cases(c)
  print "  esac"
  print "  COMPREPLY=()"
  print "  [[ $offer == @(variant|folder|file) ]] && compopt -o filenames 2>/dev/null"
  print "  while IFS= read -r i; do COMPREPLY+=(\"$i\"); done < <("
  print "    case $offer in"
  print "      command) compgen -W '" names "' -- \"$word\" ;;"
  print "      option) compgen -W \"$options\" -- \"$word\" ;;"
  print "      variant) compgen -W '" variants "' -- \"$word\" || compgen -o plusdirs -f -X '!*.toml' -- \"$word\" ;;"
  print "      folder) compgen -d -- \"$word\" ;;"
  print "      file) compgen -f -- \"$word\" ;;"
  print "    esac"
  print "  )"
  print "}"
  print "complete -F _crownhead crownhead"
}
