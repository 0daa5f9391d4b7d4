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

find_python() {
    for python in /usr/bin/python3 /usr/bin/python3.{13,12,11}; do
        "$python" -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))' 2> /dev/null && return
    done
    return 1
}

# Gradescope's own tools need its python3, so a newer one goes beside it.
for name in python3 python3.13 python3.12 python3.11; do
    find_python || apt_install "$name-venv" || true
done
if ! find_python; then
    echo "mutagrade needs Python 3.11 or newer. Choose Ubuntu 22.04 or later as the base image." >&2
    exit 1
fi

@COMPILERS@dpkg --status "${packages[@]}" > /dev/null 2>&1 || apt_install "${packages[@]}"

"$python" -m venv "$root/mutagrade"
"$root/mutagrade/bin/python" -m pip install --quiet --no-cache-dir "$root/source/@WHEEL@" "${libraries[@]}"
chmod 700 "$root"/mutagrade/lib/python*/site-packages/mutagrade/bundled

# Build the reference and its mutants now, so that no submission spends its time on that.
MUTAGRADE_CACHE="$root/source/cache" "$root/mutagrade/bin/python" -P -m mutagrade.cli.autograder prepare "$root"
