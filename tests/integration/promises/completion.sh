#!/usr/bin/env bash
# Checks Bash's completion and the manual page: completion.sh BUILD
set -u

PATH=$1/bin:$PATH
# shellcheck source=host/package/polyhive.bash
source "$(dirname "$0")/../../../host/package/polyhive.bash"
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder" || exit
export HOME=$folder XDG_CONFIG_HOME=$folder
status=0

expect() {
  local words
  COMP_LINE="polyhive $1" COMP_POINT=$((${#1} + 9))
  read -ra words <<<"${COMP_LINE% *}"
  _polyhive polyhive "${COMP_LINE##* }" "${words[-1]}"
  [[ ${COMPREPLY[*]} == "$2" ]] && return
  echo "after '$1': expected '$2', and got '${COMPREPLY[*]}'" >&2
  status=1
}

# shellcheck disable=SC2016 # The second table's name is meant as it is.
polyhive -m local:a.db sql -e 'CREATE TABLE orders (a INT); CREATE TABLE `o$(touch harm)` (a INT)' || exit
expect 'd' 'doctor databases describe diff'
expect 'ch' 'check-upgrade'
expect '--user sql sq' 'sql'
expect 'partitions --wh' '--where'
expect 'tables --format j' 'json jsonl'
expect 'sql -f ' ''
expect 'call rename_t' 'rename_table'
expect '-m local:a.db tables ' 'default'
expect 'describe -m local:a.db de' 'default.'
expect 'describe -m local:a.db default.o' 'default.orders'
[[ ! -e harm ]] || status=1

for text in '.SS \&polyhive sql [OPTIONS]' '\-\-hiveserver2\-listen' '\-\-map\-location'; do
  grep -qF -- "$text" "$1/polyhive.1" && continue
  echo "the manual page lacks $text" >&2
  status=1
done
exit $status
