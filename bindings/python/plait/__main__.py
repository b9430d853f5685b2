"""`python -m plait` is Plait's command line."""

import os
import sys
from pathlib import Path

if __name__ == "__main__":
    os.execv(Path(__file__).with_name("plait"), ["plait", *sys.argv[1:]])
