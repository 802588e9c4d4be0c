#!/bin/sh
# differential.sh [FIRST-SEED SECONDS]
# Generated programs print the same with and without the optimiser and machine code. With no
# arguments, this tries a few fixed seeds. With them, it tries one seed after another for that long,
# and keeps each program that differs in the current folder, as SEED.generated.
tests=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=tests/support/tap.sh
. "$tests/support/tap.sh"

batch_size=20
[ "${TEST_SLOWDOWN:-1}" -eq 1 ] || batch_size=6
reference=optimise=no,native=no

# foster_with OPTIONS SCRIPT ARGUMENT...: a small stack makes an overflow quick.
foster_with() {
    options=${FOSTER_OPTIONS-},max-stack-size=4m,$1
    script=$tests/native/differential/$2
    shift 2
    FOSTER_OPTIONS=$options "$(command -v timeout || echo gtimeout)" $((60 * ${TEST_SLOWDOWN:-1})) \
        "$FOSTER" -I "$tests" "$script" "$@" 2>&1 </dev/null
}

# outcomes OPTIONS SEED...: what the programs print, all in one process.
outcomes() {
    setting=$1
    shift
    # shellcheck disable=SC2046
    foster_with "$setting" run.scm $(printf '%s.generated\n' "$@") || echo "stopped with status $?"
}

# first_seed_to_differ: the program that was running at the first line where the outputs differ.
first_seed_to_differ() {
    line=$(diff wanted got | sed 's/[^0-9].*//; q')
    head -n "$line" wanted | sed -n 's/^program \([0-9]*\).*/\1/p' | tail -n 1
}

keep() {
    [ -z "$kept" ] || cp "$1.generated" "$kept"
}

# A frame that has tail-called a built-in procedure is in a trace only if no later frame has done the
# same, or if the optimiser has inlined that procedure. So only machine code is held to outer frames.
inner_frames() {
    sed 's/"beyond[^"]*"//g'
}

# compare OPTIONS: reports whether the files `wanted` and `got` are the same.
compare() {
    if cmp -s wanted got; then
        tap_report "$which print the same with $1" 0
    else
        seed=$(first_seed_to_differ)
        keep "$seed"
        tap_report "$which print the same with $1" 1 "seed $seed differs:" \
            "$(diff wanted got | awk '/^</ && ++old <= 2 || /^>/ && ++new <= 2')" \
            "$(grep -e '^foster:' -e '^stopped' got)"
    fi
}

# check_batch FIRST-SEED
check_batch() {
    rm -f ./*.generated
    seeds=$(seq "$1" $(($1 + batch_size - 1)))
    which="seeds $1 to $(($1 + batch_size - 1))"
    # shellcheck disable=SC2086
    { foster_with "$reference" generate.scm $seeds && outcomes "$reference" $seeds; } >wanted
    returned=$(grep -c '(returned' wanted)
    raised=$(grep -c '(raised' wanted)
    last=$(sed -n 's/^program \([0-9]*\).*/\1/p' wanted | tail -n 1)
    ! grep -q '^stopped' wanted && [ "$returned" -gt "$raised" ]
    tap_report "$which run to their end, and most calls return" $? \
        "$returned returned and $raised raised, up to seed $last" "$(tail -n 10 wanted)" ||
        { keep "$last"; return; }
    # shellcheck disable=SC2086
    outcomes native=no $seeds >interpreted
    inner_frames <wanted >got && mv got wanted
    inner_frames <interpreted >got
    compare native=no
    mv interpreted wanted
    for other in native=always native=yes; do
        # shellcheck disable=SC2086
        outcomes "$other" $seeds >got
        compare "$other"
    done
}

if [ $# -eq 0 ]; then
    kept=
    cd "$TEST_TMPDIR" || exit
    check_batch 1
else
    kept=$PWD
    FOSTER=$(cd "$(dirname "$FOSTER")" && pwd)/$(basename "$FOSTER")
    scratch=$(mktemp -d) && cd "$scratch" || exit
    trap 'rm -rf "$scratch"' EXIT
    first=$1
    end=$(($(date +%s) + $2))
    while check_batch "$first"; [ "$(date +%s)" -lt "$end" ]; do
        first=$((first + batch_size))
    done
fi
tap_done
