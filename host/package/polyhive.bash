# shellcheck shell=bash
# Bash's completion for polyhive. Commands and options come from the program's own help, and names from the metastore.

# Offers the lines of its input that start with the word. They are anyone's text, so they never pass through compgen,
# which would expand them, and those that would need quotes are left out.
_polyhive_offer() {
  local line
  while IFS= read -r line; do
    [[ $line == "$1"* && $line != *[^[:alnum:]_.-]* ]] && COMPREPLY+=("$line")
  done
}

_polyhive() {
  local program=$1 word=$2 previous=$3 command='' index
  local -a common=(--timeout 2s)
  local commands valued
  COMPREPLY=()
  commands=$("$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z][a-z-]*\) .*/\1/p')

  # Bash splits a URI at its colons, so the line is split again, at spaces.
  local -a words
  read -ra words <<<"${COMP_LINE:0:COMP_POINT}"
  for ((index = 1; index < ${#words[@]}; index++)); do
    case ${words[index]} in
    -m | --metastore | --config | --hive-site | --user | --catalog) common+=("${words[index]}" "${words[++index]-}") ;;
    *) [[ -z $command && ${words[index]} != "$word" ]] && grep -qxF -- "${words[index]}" <<<"$commands" && command=${words[index]} ;;
    esac
  done
  local help
  help=$("$program" --help && [[ -n $command ]] && "$program" "$command" --help)
  valued=$(sed -n 's/^  \(-[^ ]*\) [A-Z].*/\1/p' <<<"$help" | tr , '\n')

  if [[ $previous == --format ]]; then
    _polyhive_offer "$word" < <(printf '%s\n' table json jsonl csv)
  elif grep -qxF -- "$previous" <<<"$valued"; then
    return # To file names.
  elif [[ $word == -* ]]; then
    _polyhive_offer "$word" < <(sed -n 's/^  \(-.,\)\?\(--[a-z0-9-]*\).*/\2/p' <<<"$help" | sort -u)
  elif [[ -z $command ]]; then
    _polyhive_offer "$word" <<<"$commands"
  elif [[ $command == call ]]; then
    _polyhive_offer "$word" < <("$program" call --list --format csv | sed '1d; s/,.*//')
  elif [[ $command == @(describe|files|partitions|repair) && $word == *.* ]]; then
    _polyhive_offer "$word" < <("$program" "${common[@]}" tables "${word%%.*}" 2>/dev/null |
      while IFS= read -r table; do echo "${word%%.*}.$table"; done)
  elif [[ $command == @(describe|files|partitions|repair) ]]; then
    _polyhive_offer "$word" < <("$program" "${common[@]}" databases 2>/dev/null | sed 's/$/./')
    compopt -o nospace 2>/dev/null
  elif [[ $command == @(tables|doctor) ]]; then
    _polyhive_offer "$word" < <("$program" "${common[@]}" databases 2>/dev/null)
  fi
}

complete -o default -F _polyhive polyhive
