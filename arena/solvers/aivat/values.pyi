from pathlib import Path

WEIGHTS_FILE: Path
