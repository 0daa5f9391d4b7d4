#!/usr/bin/env bash
# One step, for all of the term's assignments: news, and then install, collect, grade and publish.
# `mutagrade pack --for staff` writes this file afresh each time.
set -euo pipefail
cd "$(dirname "$0")/../.."

work=staff/mutagrade/work

# List the assignments that have something new in $work/new. A run that is started by hand takes them all.
news() {
    if [ "${MUTAGRADE_VISIBILITY:-private}" != private ]; then
        echo "This repository holds the answers, and is $MUTAGRADE_VISIBILITY. Make it private." >&2
        exit 1
    fi
    local path name state ended=true
    mkdir -p "$work"
    rm -f "$work/new" "$work/failed"
    for path in staff/*/schedule.json; do
        name=$(basename "$(dirname "$path")")
        state=$(bash "staff/$name/run.sh" news)
        [[ ! ${MUTAGRADE_EVENT:-} =~ ^(workflow_dispatch|web)$ ]] || state=new
        echo "$name: $state"
        [ "$state" != new ] || echo "$name" >> "$work/new"
        [ "$state" = ended ] || ended=false
    done
    {
        [ ! -f "$work/new" ] || echo new=true
        echo "ended=$ended"
    } >> "${GITHUB_OUTPUT:-/dev/null}"
}

# A fault in one assignment holds up no other. It fails the job at the last step.
each() {
    local name names=()
    [ ! -f "$work/new" ] || mapfile -t names < "$work/new"
    for name in "${names[@]}"; do
        grep -qsx -e "$name" "$work/failed" || bash "staff/$name/run.sh" "$1" || echo "$name" >> "$work/failed"
    done
    if [ "$1" = publish ] && [ -f "$work/failed" ]; then
        echo "These met a fault, which is shown above: $(xargs < "$work/failed")" >&2
        exit 1
    fi
}

case ${1:-} in
    news) news ;;
    install | collect | grade | publish) each "$1" ;;
    *) echo "Give one of news, install, collect, grade and publish." >&2 && exit 2 ;;
esac
