#!/bin/bash
# Usage: tests/docs/test_commands.sh BUILD [PAGE...]
# Runs the manual's unnamed sh and console blocks. Each starts in a fresh folder that looks like a built checkout
# and holds the files of inputs.bash.
# shellcheck source=/dev/null disable=SC2034,SC2317 # stand_ins.bash reads root and build; run_KIND is called by name
here=$(realpath "$(dirname "$0")")
root=${here%/*/*} build=$(realpath "$1") pages=" ${*:2} "
source "$here/../viewer/common.bash"
unset DISPLAY NINEFOLD_KEYS NINEFOLD_FRAMES NINEFOLD_CAPTURE
export PATH=$build:$PATH XDG_CACHE_HOME=$PWD/cache
blocks=$PWD/blocks inputs=$PWD/inputs folder=$PWD/checkout output=$PWD/output

source "$here/stand_ins.bash"
source "$here/inputs.bash"
"$here/extract" "$blocks"
mkdir -p "$inputs"/{bench,build/native}
(cd "$inputs" && write_inputs)
ln -s "$root"/{CMakePresets.json,tests} "$inputs"
ln -s "$root/bench/run" "$inputs/bench"
find "$build" -mindepth 1 -maxdepth 1 ! -name Testing -exec ln -st "$inputs/build/native" {} +

# The commands may fail, since their messages are compared. Three dots in what is shown stand for anything.
run_console() {
    local command pattern
    sed -n 's/^\$ //p' "$1" | while read -r command; do
        echo "\$ $command"
        eval "$command" </dev/null 2>&1 || true
    done >"$output.console"
    pattern=$(sed 's/[][\\*?(]/\\&/g; s/\.\.\./*/g' "$1")
    # shellcheck disable=SC2053 # it is meant as a pattern
    [[ $(<"$output.console") == $pattern ]] || diff "$1" "$output.console"
}

run_sh() {
    source "$1"
}

status=0
while read -r page line kind file; do
    [[ ($file == *@*.sh || $file == *@*.console) && (! ${pages// /} || $pages == *" $page "*) ]] || continue
    rm -rf "$folder"
    cp -a "$inputs" "$folder"
    echo "$page:$line"
    # In the background, because `set -e` does nothing on the left of `||`.
    (cd "$folder" && "run_$kind" "$blocks/$file") </dev/null >"$output" 2>&1 &
    wait $! || { status=1 && echo "FAILED:" && cat "$output"; }
done <"$blocks/index"
exit $status
