# shellcheck shell=bash
# STEP through the `billet` on PATH, in the working folder. plugins/occt/test sources this.

LUG=$ROOT/src/formats/tests/version-1.json

# expect_volume FILE FORMULA
expect_volume() {
    billet measure --json "$1" | jq --exit-status "def pi: 1 | atan * 4; .volume_mm3 / ($2) - 1 | fabs < 1e-6" >/dev/null ||
        fail "the volume of $1 is not $2"
}

# expect_error WORDS COMMAND...: the command gives no part, and says why.
expect_error() {
    local status=0
    "${@:2}" >/dev/null 2>errors || status=$?
    [[ $status = 1 && $(<errors) = *"$1"* ]] || fail "${*:2} gave status $status, and not \"$1\" but: $(<errors)"
}

test_files() {
    local name="Träger 'A'; \$(支架)"
    jq '.steps |= .[:1] | del(.name, .dimensions)' "$LUG" >eye.json
    billet convert eye.json -o "$name.STP" >/dev/null
    billet convert "$name.STP" -o named.json >/dev/null
    [ "$(jq --raw-output .name named.json)" = "$name" ] || fail "the name did not survive STEP"
    expect_volume named.json "$(billet measure --json eye.json | jq .volume_mm3)"

    # A file is told by its content, however an editor has saved it.
    { printf '\xef\xbb\xbf\n' && billet convert eye.json --format step -o - 2>/dev/null | sed 's/$/\r/'; } >saved.txt
    expect_volume saved.txt "$(billet measure --json eye.json | jq .volume_mm3)"
}

test_failures() {
    billet convert "$LUG" -o lug.step >/dev/null
    cp lug.step kept.step
    expect_error "not extruded along one axis" billet convert lug.step -o kept.step
    head -c 2000 lug.step >short.step
    expect_error "damaged STEP file" billet measure short.step

    mkdir alone
    cp "$(command -v billet)" alone
    expect_error plugins/occt/build alone/billet convert "$LUG" -o kept.step
    expect_error plugins/occt/build alone/billet measure lug.step
    cp "$(command -v billet-step)" alone
    expect_error "could not start" alone/billet convert "$LUG" -o kept.step
    printf '#!/bin/sh\n[ "%s" = check ] || { echo ISO-10303-21 && kill -KILL $$; }\n' "\$1" >alone/billet-step
    expect_error "OpenCascade failed" alone/billet convert "$LUG" -o kept.step
    cmp lug.step kept.step
}

# The second row states a wrong volume, and must not be counted.
test_evaluation() {
    local volume part
    volume=$(billet measure --json eye.json | jq .volume_mm3) part=$(jq --compact-output . eye.json)
    printf 'right %s %s\nwrong 1 %s\n' "$volume" "$part" "$part" | "$OCCT_BUILD/billet-occt-evaluate" >figures 2>/dev/null
    [ "$(grep -c ': 1 of 2 ' figures)" = 2 ] || fail "the evaluation miscounted: $(<figures)"
}

test_jobs() {
    billet text "80 x 40 x 6 mm plate with a 10 mm hole in the centre" -o made.step >/dev/null
    expect_volume made.step "6 * (3200 - 25 * pi)"
    billet edit made.step "make it 8 mm thick" -o made.step >/dev/null
    expect_volume made.step "8 * (3200 - 25 * pi)"
    billet generate --volume 12cm3 --count 2 -o drawn.step >/dev/null
    grep -q MANIFOLD_SOLID_BREP drawn-1.step
    grep -q MANIFOLD_SOLID_BREP drawn-2.step
}
