#!/usr/bin/env bash
# Builds the manual's vendor module outside the checkout, against an installed tree that has been moved, and uses it on
# the real 2.3 server.
set -euo pipefail

build=$1
checkout=$(cd "$(dirname "$0")/../../.." && pwd)
# shellcheck source=tests/integration/embedding/support.sh
source "$checkout/tests/integration/embedding/support.sh"
uri=$(uri_of 2.3)
database=vendor_$$_$RANDOM
unset LD_LIBRARY_PATH

scratch=$(mktemp -d)
clean_up() {
  "$build/bin/polyhive" -m "$uri" call drop_database "{\"database\": \"$database\", \"cascade\": true, \"if_exists\": true}"
  rm -rf "$scratch"
}
trap clean_up EXIT
cd "$scratch"

expect_part() { [[ $2 == *"$3"* ]] || expect "$@"; }

cmake --install "$build" --prefix "$scratch/first" >/dev/null
mv first "moved tree"
tree="$scratch/moved tree"
expect "text that names an old place" "$(grep -rIlF -e "$checkout/" -e "$scratch/first" "$tree")" ""
examples="$tree/share/doc/polyhive/docs/examples"

cmake -S "$examples" -B engine -G Ninja -DCMAKE_PREFIX_PATH="$tree" >/dev/null
expect "tools that linking the library looks for" "$(grep -E '^_?(THRIFT|Python3|fmt)_' engine/CMakeCache.txt)" ""

mkdir mistaken
refusal_of() {
  sed "s/^polyhive_add_module.*/polyhive_add_module($1)/" "$examples/vendor/CMakeLists.txt" >mistaken/CMakeLists.txt
  ! cmake -S mistaken -B mistaken/build -G Ninja -DCMAKE_PREFIX_PATH="$tree" 2>&1 >/dev/null | tr -s ' \n' ' '
}
expect_part "an unknown base" "$(refusal_of 'NAME a BASE hive-2.4')" "BASE is 'hive-2.4', which is none of hive-0.12,"
expect_part "a missing file" "$(refusal_of 'NAME a BASE hive-2.3 IDL b.thrift')" "there is no file"
expect_part "a bad fingerprint" "$(refusal_of 'NAME a BASE hive-2.3 FINGERPRINT get_tier')" "FINGERPRINT has 'get_tier'"

cmake -S "$examples/vendor" -B acme -G Ninja -DCMAKE_PREFIX_PATH="$tree" >/dev/null
cmake --build acme
expect "its exports" "$(nm --dynamic --defined-only --format=just-symbols acme/acme-2.3.so)" "polyhive_module_entry"
expect "its shared Thrift or fmt" "$(readelf --dynamic acme/acme-2.3.so | grep -E 'thrift|fmt')" ""

modules=(--modules "$(find "$tree" -name hive-2.3.so)" --modules acme/acme-2.3.so)
polyhive() { "$tree/bin/polyhive" "${modules[@]}" "$@"; }
acme() { polyhive -m "$uri" --hive-version acme-2.3 "$@"; }
acme call create_database "{\"database\": {\"name\": \"$database\"}}"
acme call create_table >/dev/null "{\"table\": {\"database\": \"$database\", \"name\": \"t\",
  \"storage\": {\"columns\": [{\"name\": \"id\", \"type\": \"int\"}]}, \"partition_keys\": [{\"name\": \"k\", \"type\": \"string\"}]}}"
table="\"database\": \"$database\", \"table\": \"t\""
acme call add_partitions "{$table, \"partitions\": [{\"values\": [\"a\"]}, {\"values\": [\"b\"]}, {\"values\": [\"c\"]}]}"

expect "its own operation" "$(acme call acme.count_on_server "{$table, \"filter\": \"k > 'a'\"}" --format json)" "2"
expect_part "probe" "$(acme probe --format jsonl)" '{"operation":"acme.count_on_server","support":"native"}'
expect_part "auto, with no fingerprint" "$(polyhive -m "$uri" probe --format jsonl)" '"module":"hive-2.3"'

expect_part "matrix with that module alone" \
  "$("$tree/bin/polyhive" --modules acme/acme-2.3.so --hive-version acme-2.3 matrix "real=$uri" --details --format csv)" \
  "real,acme-2.3,list databases,works"

# Both builds of the release run in this one process, and differ in one check.
polyhive matrix "real=$uri" --write --details --format csv >findings
findings_of() { grep "^real,$1," findings | cut -d, -f3,4; }
expect "matrix" "$(diff <(findings_of hive-2.3) <(findings_of acme-2.3) | grep '^[<>]' | tr '\n' ' ')" \
  "< indexes,works > indexes,unsupported "
