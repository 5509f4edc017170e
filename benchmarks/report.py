"""What a report costs: `compare` with an output directory, against the same run without one."""

import tempfile
from pathlib import Path

from timing import versus

from arena import compare

CONFIGS = Path(__file__).resolve().parent.parent / "examples" / "configs"
FIVE_SIMPLE = [
    CONFIGS / f"{name}.json"
    for name in ("all_in", "calling", "folding", "random", "random_aggressive")
]


def hands(output_dir: str | None) -> float:
    return compare(*FIVE_SIMPLE, num_games=20_000, seed=1, workers=1, output_dir=output_dir).hands


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        versus(
            "compare, hands with a report / without",
            lambda: hands(folder),
            lambda: hands(None),
            "no target",
        )
        print(f"report.html: {(Path(folder) / 'report.html').stat().st_size:,} bytes")
