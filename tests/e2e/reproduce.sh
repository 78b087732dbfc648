#!/bin/bash
# What `reduce` writes for a tool's maintainers: report.txt and reproduce.sh.
. tests/e2e/lib.bash
cd "$SCRATCH"

# reduced NAME OPTION...: reduces a failure of that decoder into NAME.out.
reduced() {
	run "$PERFCONFORM" reduce -o "$1.out" "${@:2}" -- "$SCRATCH/$1"
	assert_status 0
}

# reproduce DIRECTORY SETTING...: runs that script alone in an empty directory, with a bare environment.
reproduce() {
	local empty
	empty=$(mktemp -d -p "$SCRATCH")
	cp "$1/reproduce.sh" "$empty"
	run env -i -C "$empty" PATH=/usr/bin:/bin "${@:2}" sh reproduce.sh
}

# shellcheck disable=SC2016 # the decoders expand it
readonly IF_BIG='[[ $(head -c 1 "$file") != 2 ]] ||'
readonly CASE=(--only branch/power-predicted)
# The first line states the byte order, so it differs between twins.
decoder right 'dump | sed 1d'

check "a script for one misread twin fails on the tool, and passes on a mended one"
decoder loses-flag "$IF_BIG spoil='s/\"predicted\":1/\"predicted\":0/'; dump | sed \"1d;\$spoil\""
reduced loses-flag "${CASE[@]}"
assert_contains "$stdout" 'can be sent as they are'
reproduce loses-flag.out "TOOL=$SCRATCH/loses-flag"
assert_status 1
assert_contains "$stdout" $'le: right\nbe: it did not print "predicted":1"'
reproduce loses-flag.out "TOOL=$SCRATCH/right"
assert_status 0

check "it looks for the value, so a mended tool may print other things differently"
decoder says-order "dump | sed 1d; head -c 8 \"\$file\" | jq -Rc '{kind: \"file\", magic: .}'"
decoder says-order-badly "$IF_BIG spoil='s/\"predicted\":1/\"predicted\":0/'; ./says-order \"\$file\" | sed \"\$spoil\""
sed -i "s|\./says-order|$SCRATCH/says-order|" says-order-badly
reduced says-order-badly "${CASE[@]}"
reproduce says-order-badly.out "TOOL=$SCRATCH/says-order"
assert_status 0

check "it has each value beside its field's name, and nothing encoded"
assert_matches "$(<loses-flag.out/reproduce.sh)" 'bitfield 1 1 1 +# branches\[0\].predicted'
assert_matches "$(<loses-flag.out/reproduce.sh)" "text 'x86_64' +# value"
assert_equal "$(grep -cE '^\s+(bytes|either) ' loses-flag.out/reproduce.sh || true)" 0

check "of two builds, the script looks for what the other one printed"
run "$PERFCONFORM" reduce -o against.out "${CASE[@]}" --against "$SCRATCH/right" --order be -- "$SCRATCH/loses-flag"
for trial in loses-flag:1 right:0; do
	reproduce against.out "TOOL=$SCRATCH/${trial%:*}"
	assert_status "${trial#*:}"
done

check "it cannot tell without the tool, or with one that reads nothing"
reproduce loses-flag.out TOOL=/nonexistent
assert_status 125
for tool in false true echo; do
	reproduce loses-flag.out TOOL=$tool
	assert_status 125
done

check "the report fits a mail, and has no path of this machine"
assert_equal "$(awk 'length > 72' loses-flag.out/report.txt)" ''
assert_equal "$(grep -lF "$SCRATCH" loses-flag.out/{report.txt,reproduce.sh} || true)" ''
assert_contains "$(head -n 1 loses-flag.out/report.txt)" 'misreads sample.branches.predicted from be.data only'

check "a crash or a refusal is gone only once the tool reads the file"
decoder crashes "$IF_BIG kill -SEGV \$\$; dump"
decoder refuses "$IF_BIG exit 65; dump"
reduced crashes "${CASE[@]}"
reduced refuses "${CASE[@]}"
for trial in crashes:crashes:1 crashes:refuses:1 crashes:right:0 refuses:refuses:1 refuses:crashes:1 refuses:right:0; do
	IFS=: read -r fault tool expected <<<"$trial"
	reproduce "$fault.out" "TOOL=$SCRATCH/$tool"
	assert_status "$expected"
done

check "if no twin was read, a tool may print nothing, provided that it refuses junk"
decoder refuses-branches 'dump | grep -q branches && exit 65; dump'
decoder quiet 'dump >/dev/null'
reduced refuses-branches "${CASE[@]}"
for trial in "$SCRATCH/refuses-branches:1" "$SCRATCH/quiet:0" true:125 false:1; do
	reproduce refuses-branches.out "TOOL=${trial%:*}"
	assert_status "${trial##*:}"
done

check "a crash on a damaged file is gone once the tool refuses it"
# shellcheck disable=SC2016 # the decoder expands it
decoder crashes-on-damage 'dump || kill -SEGV $$'
decoder plain dump
reduced crashes-on-damage --only damaged/raw-size
for trial in "$SCRATCH/crashes-on-damage 1" "$SCRATCH/plain 0" 'true 125'; do
	reproduce crashes-on-damage.out "TOOL=${trial% *}"
	assert_status "${trial##* }"
done

check "a script for a hang ends"
decoder hangs "$IF_BIG sleep 60; dump"
sed -i 's/^seconds=.*/seconds=1/' refuses.out/reproduce.sh
reproduce refuses.out "TOOL=$SCRATCH/hangs"
assert_status 1
assert_contains "$stdout" 'be: it did not end within 1 seconds'

check "a large number that is wrong in both orders is looked for in the output"
printf '%s\n' '{"kind":"file","listing":1,"scaffold":1}' '{"kind":"sample","ip":"0x1234567890ab"}' >ip.jsonl
decoder cuts-ip "dump | sed 's/0x1234567890ab/0x567890ab/'"
reduced cuts-ip --listing ip.jsonl
reproduce cuts-ip.out "TOOL=$SCRATCH/cuts-ip"
assert_status 1
assert_contains "$stdout" 'le: it printed "0x567890ab"'
reproduce cuts-ip.out "TOOL=$SCRATCH/right"
assert_status 0

check "a fault that the script cannot see is not passed off as seen, or as mended"
decoder loses-samples "dump | grep -v '\"kind\":\"sample\"'"
reduced loses-samples "${CASE[@]}"
assert_contains "$stdout" 'reproduce.sh cannot tell'
reproduce loses-samples.out "TOOL=$SCRATCH/right"
assert_status 125

check "the script gives a tool the same arguments, under any shell"
cat >picky <<'EOF'
#!/bin/sh
[ $# = 3 ] && [ -z "$1" ] && [ "$2" = "$(printf 'a\n\033'\''b')" ] || exit 0
[ "$(head -c 1 "$3")" != 2 ] || exit 65
exec "$DUMP" dump "$3"
EOF
chmod +x picky
run "$PERFCONFORM" reduce -o picky.out "${CASE[@]}" --env "DUMP=$PERFCONFORM" -- ./picky '' $'a\n\033\'b'
reproduce picky.out "TOOL=$SCRATCH/picky" "DUMP=$PERFCONFORM"
assert_status 1
assert_equal "$(grep -c $'\033' picky.out/reproduce.sh || true)" 0

check "--perf-test needs perf"
run "$PERFCONFORM" reduce --perf-test -o never.out "${CASE[@]}" -- ./right
assert_status 64

check "what a tool prints stays text in the report"
decoder shouts "$IF_BIG { printf '\\033[2J\$(touch run)\\n' >&2; exit 65; }; dump"
reduced shouts "${CASE[@]}"
assert_equal "$(grep -c $'\033' shouts.out/report.txt || true)" 0
assert_contains "$(<shouts.out/report.txt)" 'touch run'

check "no --env value and no local path is in the files, though the tool prints them"
mkdir -p 'acme zoë/lib' clients/acme
cat >'acme zoë/tool' <<EOF
[ "\$API_TOKEN" = hunter2 ] && [ -d "\${2#--lib=}" ] && [ -d "\$3" ] || exit 0
[ "\$(head -c 1 "\$1")" != 2 ] || { echo "failed: \$API_TOKEN \$0 \$1 $PWD/clients/x.c" >&2; exit 65; }
exec "$PERFCONFORM" dump "\$1"
EOF
run "$PERFCONFORM" reduce -o local.out "${CASE[@]}" --env API_TOKEN=hunter2 \
	-- sh "$PWD/acme zoë/tool" {} "--lib=$PWD/acme zoë/lib" "$PWD/clients/acme"
assert_status 0
assert_equal "$(grep -rE "hunter2|acme|clients|${PWD##*/}" local.out || true)" ''
assert_contains "$(<local.out/report.txt)" 'PATH_1 (the path of tool)'
reproduce local.out
assert_status 125
reproduce local.out API_TOKEN=hunter2 "PATH_1=$PWD/acme zoë/tool" PATH_2=. PATH_3=.
assert_status 1

check "files that hold a user's own content are not said to be fit to send"
printf '%s\n' '{"kind":"file","listing":1,"scaffold":1}' '{"kind":"comm","comm":"payroll"}' >own.jsonl
decoder hates-name "dump | grep -q payroll && exit 65; dump"
reduced hates-name --listing own.jsonl
assert_contains "$stdout" 'may be private, in: comm.comm'
assert_lacks "$stdout" 'as they are'

check "perf's report has its own command and the catalogue's cause, and the script takes PERF"
have_command perf || exit 0
run "$PERFCONFORM" reduce --perf perf --only attr/precise-ip-1 --perf-test -o perf.out
[[ $stderr != *"nothing to reduce"* ]] || { skip "this perf reads precise_ip rightly" && exit; }
assert_status 0
assert_contains "$(<perf.out/report.txt)" $'\n    perf evlist -v -i ./perf.data\n'
assert_contains "$(<perf.out/report.txt)" 'swap_bitfield()'
reproduce perf.out "PERF=$(command -v perf)"
assert_status 1

# This perf is as good as mended, since it is given each file in its own byte order.
native=be
[[ $(printf '\1\0' | od -An -td2) != *' 1' ]] || native=le
mkdir mended silent
cat >mended/perf <<EOF
#!/bin/sh
for file; do
	[ "\${file##*/}" != perf.data ] || { "$PERFCONFORM" convert "\$file" --order $native -o "\$file.new" && mv "\$file.new" "\$file"; }
done
exec $(command -v perf) "\$@"
EOF
chmod +x mended/perf
ln -s /bin/true silent/perf

check "perf-test.sh fails, passes and is skipped as perf test expects"
run perf.out/perf-test.sh
assert_status 1
run env PATH="$PWD/mended:$PATH" perf.out/perf-test.sh
assert_status 0
run env PATH="$PWD/silent:$PATH" perf.out/perf-test.sh
assert_status 2
assert_equal "$(sed -n 2p perf.out/perf-test.sh)" '# Read attr.precise_ip in either byte order'

check "both scripts pass shellcheck"
if have_command shellcheck; then
	assert shellcheck perf.out/*.sh local.out/reproduce.sh picky.out/reproduce.sh
fi

check "the script of a command in a shell has no local path, and takes any TMPDIR"
run "$PERFCONFORM" reduce --same-output --perf perf --only attr/precise-ip-1 -o shell.out --ignore "^$PWD/clients" \
	-- sh -c "perf evlist -v -i {} 2>&1; test -d clients/acme || test -d $PWD/clients"
assert_status 0
assert_equal "$(grep -rE "acme|clients" shell.out || true)" ''
reproduce shell.out PATH_1=. PATH_2=. "TMPDIR=$PWD/acme zoë"
assert_status 1

check "PERF names the perf that such a command runs, and the report has no variable of the script's"
reproduce shell.out PATH_1=. PATH_2=. "PERF=$PWD/mended/perf"
assert_status 0
assert_matches "$(<shell.out/report.txt)" "^perf misreads"
assert_contains "$(<shell.out/report.txt)" "sh -c 'perf evlist -v -i perf.data 2>&1"
