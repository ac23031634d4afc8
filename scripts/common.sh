# shellcheck shell=bash
# Sourced by the other scripts: where things are, and which toolchain can build for a target.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
# What scripts/setup installs outside the system's package manager. host/build.rs looks here too.
tools=${AGENT_INTERACT_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/agent-interact}
target_dir=${CARGO_TARGET_DIR:-$root/target}
export root target_dir
PATH=$PATH:$HOME/.cargo/bin:$tools/rust/bin

say() { printf 'agent-interact: %s\n' "$*" >&2; }
fail() { say "$@"; exit 1; }
have() { command -v "$1" >/dev/null; }

# has_target RUSTC TARGET
has_target() { [ -d "$("$1" --print target-libdir --target "$2" 2>/dev/null)" ]; }

# with_target TARGET COMMAND...: runs the command with a toolchain that has the target first on the PATH.
with_target() {
  if has_target rustc "$1"; then "${@:2}"; else PATH=$tools/rust/bin:$PATH "${@:2}"; fi
}
