#!/usr/bin/env bash
# Rebuilds the latest generation of @pro, and the data that depends on it. Run it again to go on
# from its checkpoints in build/. A new generation also needs a new number in solvers/generation.py.
set -euo pipefail
cd "$(dirname "$0")/.."
mkdir -p build

train() {
    local checkpoint=build/pro-$1.npz resume=
    [ ! -e "$checkpoint" ] || resume=--resume
    arena train blueprint --abstraction 3 -p "$1" -i "$2" -c 2000000 -s 1 --workers 1 $resume \
        -o "$checkpoint" --export "build/pro-$1-export.npz"
    cp "build/pro-$1-export.npz" "arena/solvers/data/pro-v2/pro-$1.npz"
}

train 2 76000000 &
train 6 46000000
wait $!
python benchmarks/aivat.py fit
python benchmarks/rating_scale.py 120000
