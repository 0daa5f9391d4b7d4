#!/usr/bin/env bash
# Gradescope runs this once, as root, while it builds the image.
set -euo pipefail
root=${MUTAGRADE_AUTOGRADER:-/autograder}
packages=(@PACKAGES@)
libraries=(@LIBRARIES@)

# Student code runs as another user, who must be able to read Python but no course.
umask 022
chmod 700 "$root/source"
cd /

apt_install() {
    [ -n "${updated:-}" ] || apt-get update -qq
    updated=yes
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends "$@"
}

# What the image's own packages lack goes into $root/tools, from conda-forge. Nothing of the image's is replaced.
export PATH="$root/tools/bin:$PATH"
wanted=()
conda_install() {
    /usr/bin/python3 -c 'import ensurepip' 2> /dev/null || apt_install python3-venv
    local work
    work=$(mktemp -d)
    /usr/bin/python3 -m venv "$work"
    "$work/bin/python" -m pip install --quiet --no-cache-dir py-rattler==0.30.0
    RATTLER_CACHE_DIR="$work/cache" "$work/bin/python" - "$root/tools" "$@" << 'PYTHON'
import asyncio, sys
import rattler

async def main(folder, *names):
    records = await rattler.solve(["conda-forge"], names, virtual_packages=rattler.VirtualPackage.detect())
    await rattler.install(records, folder, show_progress=False)

asyncio.run(main(*sys.argv[1:]))
PYTHON
    rm -rf "$work"
}

# Ubuntu 22.04's python3.11 is a release candidate, so only a final release will do.
is_recent='import sys
sys.exit(sys.version_info[:2] < tuple(map(int, "@PYTHON@".split("."))) or sys.version_info.releaselevel != "final")'
python=/usr/bin/python3
[ -x "$python" ] || apt_install python3
if "$python" -c "$is_recent"; then
    "$python" -c 'import ensurepip' 2> /dev/null || apt_install python3-venv
else
    python=$root/tools/bin/python3
    wanted+=("python=@PYTHON@")
fi

# The arguments are a command that works if a good one is there, and its names in apt and in conda-forge.
compiler() {
    eval "$1" > /dev/null 2>&1 || { apt_install "$2" && eval "$1" > /dev/null 2>&1; } || wanted+=("$3")
}

@COMPILERS@dpkg --status "${packages[@]}" > /dev/null 2>&1 || apt_install "${packages[@]}"
[ ${#wanted[@]} = 0 ] || conda_install "${wanted[@]}"
[ ! -e "$root/tools/bin/javac" ] || unset JAVA_HOME

"$python" -m venv "$root/mutagrade"
"$root/mutagrade/bin/python" -m pip install --quiet --no-cache-dir "$root/source/@WHEEL@" "${libraries[@]}"
chmod 700 "$root"/mutagrade/lib/python*/site-packages/mutagrade/bundled

# Fetch Java's libraries and build the reference and its mutants now, so that no submission waits for that.
MUTAGRADE_CACHE="$root/source/cache" "$root/mutagrade/bin/python" -P -m mutagrade.cli.autograder prepare "$root"
