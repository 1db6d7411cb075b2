"""Where the public data sets are; docs/development.md says where each is published."""

import os
from pathlib import Path

DATA = Path(os.environ.get("LEXSMITH_DATA", Path(__file__).parents[2] / "shared" / "data"))
