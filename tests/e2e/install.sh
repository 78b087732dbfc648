#!/bin/bash
# make install, uninstall, deb and dist.
. tests/e2e/lib.bash

if [[ ${PERFCONFORM_SANITIZED-} ]]; then
	skip "a sanitized build is not one to install"
	exit
fi

# The build as it stands, seen from a directory that the packages can be written to.
out=$SCRATCH/build
mkdir "$out"
ln -s "$BUILD/manual" "$BUILD/targets" "$out"
cp "$PERFCONFORM" "$out"
version=$(make -s version)

package() {
	run make -s --assume-old=all BUILD="$out" "$@"
}

files_in() {
	(cd "$1" && find . ! -type d | sort)
}

stage="$SCRATCH/a stage's" prefix='/opt/perf tools'
root=$stage$prefix

check "install takes spaces and quotes in PREFIX and DESTDIR, whatever the umask"
mkdir -p "$root/share/perfconform" "$root/elsewhere"
echo mine >"$root/share/perfconform/notes"
ln -s elsewhere "$root/bin"
umask 077
package install DESTDIR="$stage" PREFIX="$prefix"
umask 022
assert_status 0
assert_same "$root/share/perfconform/corpus" corpus
assert_same "$root/share/doc/perfconform/LICENSE" LICENSE
assert test -L "$root/bin"
assert test -s "$root/share/man/man1/perfconform-run.1"
assert test -s "$root/share/bash-completion/completions/perfconform"
assert_equal "$(find "$root" ! -perm -o=r)" ''

check "pkg-config names the corpus, without DESTDIR"
run env PKG_CONFIG_PATH="$root/share/pkgconfig" pkg-config --variable=corpusdir perfconform
assert_equal "${stdout//\\/}" "$prefix/share/perfconform/corpus"

for dump in "$BUILD"/targets/*/perfconform-dump; do
	target=$(basename "${dump%/*}")
	check "the installed command finds its decoder for $target"
	run "$root/bin/perfconform" run --decoder reference --target "$target" --only branch/predicted
	if [[ $stderr == *"qemu-$target"* ]]; then
		skip "no qemu-$target"
	else
		assert_status 0
	fi
done

check "an installed script goes by its installed name"
run "$root/bin/perfconform-fetch-perf" --help
assert_contains "$stdout" "usage: perfconform-fetch-perf"
assert_lacks "$stdout" scripts/

check "installing again removes what only the older version had"
touch "$root/share/perfconform/corpus/older"
echo share/perfconform/corpus/older >>"$root/share/perfconform/installed-files"
package install DESTDIR="$stage" PREFIX="$prefix"
assert_status 0
assert test ! -e "$root/share/perfconform/corpus/older"

check "uninstall leaves the user's files and nothing else"
package uninstall DESTDIR="$stage" PREFIX="$prefix"
assert_status 0
assert_equal "$(files_in "$root")" $'./bin\n./share/perfconform/notes'
assert_equal "$(find "$root" -name 'perfconform*' -printf %P)" share/perfconform

check "a relative PREFIX is refused"
package install DESTDIR="$stage/" PREFIX=here
assert_contains "$stderr" "PREFIX must be an absolute path"
assert test ! -e "$stage/here"

check "a place that cannot be written is refused before anything is copied"
mkdir "$SCRATCH/blocked"
touch "$SCRATCH/blocked/share"
package install PREFIX="$SCRATCH/blocked"
assert_contains "$stderr" "cannot write to $SCRATCH/blocked/share"
assert_equal "$(files_in "$SCRATCH/blocked")" ./share

check "the package declares its libraries, and its stripped programs work"
if have_command dpkg-shlibdeps; then
	DPKG_DEB_COMPRESSOR_TYPE=none package deb
	assert_status 0
	deb=$stdout
	assert_equal "$(dpkg-deb --field "$deb" Version)" "$version"
	assert_contains "$(dpkg-deb --field "$deb" Depends)" libzstd
	assert_equal "$(dpkg-deb --contents "$deb" | awk '{ print $2 }' | uniq)" root/root
	dpkg-deb --raw-extract "$deb" "$SCRATCH/deb"
	assert env -C "$SCRATCH/deb" md5sum --quiet --check DEBIAN/md5sums
	run "$SCRATCH/deb/usr/bin/perfconform" run --decoder reference --only branch/predicted
	assert_status 0
fi

check "the corpus tarball holds the corpus and the licence"
package dist
assert_status 0
tar -C "$SCRATCH" -xf "$out/perfconform-corpus-$version.tar.gz"
assert_same "$SCRATCH/perfconform-corpus-$version/LICENSE" LICENSE
assert env -C "$SCRATCH/perfconform-corpus-$version" sha256sum --quiet --check SHA256SUMS

check "the source tarball, unpacked elsewhere under another umask, packs to the same bytes"
mkdir "$SCRATCH/un packed"
(umask 077 && tar -C "$SCRATCH/un packed" --no-same-permissions -xf "$out/perfconform-$version.tar.gz")
source="$SCRATCH/un packed/perfconform-$version"
run make -s -C "$source" dist BUILD=build
assert_status 0
for tarball in perfconform{,-corpus}-"$version.tar.gz"; do
	assert cmp "$source/build/$tarball" "$out/$tarball"
done
