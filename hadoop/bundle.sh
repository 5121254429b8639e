#!/usr/bin/env bash
# usage: bundle.sh [TARGET]
#
# Builds the release archive and prints its path: static executables, the scripts, the manual,
# manual pages and completions. TARGET is Rust's name for the nodes' system and processor, such as
# aarch64-unknown-linux-musl; by default it is this machine's, which must then run Linux.
set -euo pipefail

cd "$(dirname "$0")/.."
host=$(rustc -vV | sed -n 's/^host: //p')
target=${1:-$host}
case $target in
  -h | --help) sed -n '2,/^set/s/^# \{0,1\}//p' hadoop/bundle.sh && exit ;;
  *-linux-*) ;;
  *)
    echo "bundle.sh: a static build needs a Linux target; for most clusters, run" \
      "\`rustup target add x86_64-unknown-linux-musl\` and give that name" >&2
    exit 2
    ;;
esac

# These replace the caller's flags: a build tuned to this processor could crash on a node's.
flags='-C target-feature=+crt-static -C strip=symbols'
# Rust brings a linker and a libc for musl, so that such a target builds on any machine.
[[ $target == "$host" || $target != *-musl ]] || flags+=' -C linker=rust-lld'
unset CARGO_ENCODED_RUSTFLAGS
RUSTFLAGS=$flags cargo build --release --locked --bins --target "$target"

mkdir -p "${CARGO_TARGET_DIR:=target}/bundle"
out=$(cd "$CARGO_TARGET_DIR/bundle" && pwd)
version=$(cargo pkgid)
name=mapreduce-patterns-${version##*[#@]}-$target
tree=$out/$name
rm -rf "$tree"
mkdir -p "$tree"/{bin,share/{bash-completion/completions,zsh/site-functions,fish/vendor_completions.d}}

for source in src/bin/*.rs; do
  cp "$CARGO_TARGET_DIR/$target/release/$(basename "$source" .rs)" "$tree/bin"
done
cp -R scripts hadoop docs testdata CHANGELOG.md LICENSE README.md "$tree"
rm -r "$tree/hadoop/bundle.sh" "$tree"/testdata/{fault,streaming}-cases

mrp() {
  if [[ $target == "$host" ]]; then "$tree/bin/mrp" "$@"; else cargo run -q --locked -- "$@"; fi
}
mrp manual "$tree/share/man/man1"
mrp completions bash >"$tree/share/bash-completion/completions/mrp"
mrp completions zsh >"$tree/share/zsh/site-functions/_mrp"
mrp completions fish >"$tree/share/fish/vendor_completions.d/mrp.fish"

tar -czf "$tree.tar.gz" -C "$out" "$name"
rm -r "$tree"
echo "$tree.tar.gz"
