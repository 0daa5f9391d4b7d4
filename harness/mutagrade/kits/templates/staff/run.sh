#!/usr/bin/env bash
# One step of marking @NAME@: news, install, collect, grade or publish.
# `mutagrade pack --for staff` writes this file afresh each time.
set -euo pipefail
cd "$(dirname "$0")/../.."

here=staff/@NAME@
work=$here/work
course=@COURSE@
roster=@ROSTER@
url=@URL@
host=@HOST@
parts=(@PARTS@)

install() {
    local packages=(@PACKAGES@) libraries=(@LIBRARIES@) as_root=()
@COMPILERS@    if ! dpkg --status "${packages[@]}" > /dev/null 2>&1; then
        [ "$EUID" = 0 ] || as_root=(sudo)
        "${as_root[@]}" apt-get update -qq
        "${as_root[@]}" apt-get install -qq --no-install-recommends "${packages[@]}" > /dev/null
    fi
    # A runner that is used again may have another build with the same version number.
    ! command -v mutagrade > /dev/null || python -P -m pip uninstall --quiet --yes mutagrade
    python -P -m pip install --quiet staff/mutagrade/mutagrade-*.whl "${libraries[@]}"
}

# Have git answer one address with the token in one variable. The token is in no file and no command line.
trust() {
    local count=${GIT_CONFIG_COUNT:-0} helper
    [ -n "${!2:-}" ] || return 0
    # The empty helper drops any others, which might store the token.
    for helper in "" "!f() { echo username=x-access-token; echo \"password=\$$2\"; }; f"; do
        export "GIT_CONFIG_KEY_$count=credential.$1.helper" "GIT_CONFIG_VALUE_$count=$helper"
        export GIT_CONFIG_COUNT=$((++count))
    done
}

trust_students_host() {
    [ -n "$host" ] || return 0
    : "${MUTAGRADE_TOKEN:?is not set. Add it as a secret of this repository.}"
    trust "$host" MUTAGRADE_TOKEN
}

news() {
    trust_students_host
    python3 -I staff/mutagrade/news.py @NAME@ "$work"
}

collect() {
    trust_students_host
    # Some students have no repository yet. If nobody has, the address or the token is wrong.
    mutagrade collect "$roster" --url "$url" --out "$work/clones" ||
        { [ $? = 1 ] && compgen -G "$work/clones/*/.git" > /dev/null; }
}

grade() {
    local options=("${parts[@]}" --roster "$roster" --seed "$(< "$here/seed")" --no-similarity) clean=() name
    [ ! -f "$here/extensions.csv" ] || options+=(--extensions "$here/extensions.csv")
    [ ! -f "$here/policy.toml" ] || options+=(--policy "$here/policy.toml")
    mkdir -p "$work/marks"
    rm -f "$work/marks/marks.csv" "$work/marks/.run/"{class.jsonl,run.json}
    [ ! -f "$here/marks.csv" ] || cp "$here/marks.csv" "$work/marks/"
    # Without Landlock, student code runs as another user. GitLab keeps its own token in these folders.
    chmod go= .
    [ ! -d "$PWD.tmp" ] || chmod go= "$PWD.tmp"
    # No secret of the job reaches the grader, and so none can reach what it starts.
    for name in PATH HOME LANG TMPDIR LD_LIBRARY_PATH PYTHONPATH JAVA_HOME MUTAGRADE_{CACHE,CONFINEMENT,JARS}; do
        [ -z "${!name:-}" ] || clean+=("$name=${!name}")
    done
    # What it prints may quote a student or a hidden check, so it stays out of the log.
    env -i "${clean[@]}" mutagrade grade @NAME@ "$work/clones" --course "$course" --out "$work/marks" \
        "${options[@]}" > "$work/grade.txt" 2>&1 && return
    echo "Grading met a fault. Its cause is in grade.txt, among this job's artifacts." >&2
    # If the class was graded all the same, the others get their results, and publishing fails the job.
    [ -f "$work/marks/.run/class.jsonl" ]
}

publish() {
    trust_students_host
    : "${MUTAGRADE_LEDGER:?is not set. It is the address of this repository.}"
    # Without a token of its own, the ledger must be on the students' host.
    [[ $MUTAGRADE_LEDGER != http* ]] || trust "$MUTAGRADE_LEDGER" MUTAGRADE_LEDGER_TOKEN
    python -P -m mutagrade.cli.schedule "$work" "$roster" "$url" "$MUTAGRADE_LEDGER"
}

case ${1:-} in
    news | install | collect | grade | publish) "$1" ;;
    *) echo "Give one of news, install, collect, grade and publish." >&2 && exit 2 ;;
esac
