#!/usr/bin/env bash
# Runs a command with only loopback, an empty environment, and no sight of the caller's processes, home or /tmp.
# Usage: isolate.sh PROGRAMS AGENTS COMMAND..., which finds those folders and this one in /mnt, as programs, agents and tests.
set -euo pipefail

if [ $$ != 1 ]; then
  user=()
  [ "$(id -u)" = 0 ] || user=(--map-root-user)
  exec env -i HOME="$HOME" PATH=/usr/bin:/bin:/usr/sbin:/sbin \
    unshare "${user[@]}" --net --pid --ipc --fork --kill-child --mount-proc bash "$0" "$@"
fi

ip link set lo up
# Put together elsewhere and then moved, since a source may itself be under /mnt.
view=/dev/shm
mount -t tmpfs -o mode=755 view "$view"
mkdir "$view"/{programs,agents,tests,stages}
mount --bind -o ro "$1" "$view/programs"
mount --bind -o ro "$2" "$view/agents"
mount --bind -o ro "$(dirname "$0")" "$view/tests"
mount --no-mtab --move "$view" /mnt
cd /mnt

# Settings for the whole machine would override those of a temporary home.
for folder in /tmp /run /dev/shm "$HOME" /etc/{claude-code,codex,gemini-cli,opencode,qwen-code}; do
  if [ -d "$folder" ] && [ "$folder" != / ]; then mount -t tmpfs empty "$folder"; fi
done
env -i PATH=/mnt/programs:/mnt/agents/node/bin:/usr/bin:/bin "${@:3}"
