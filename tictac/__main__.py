import sys

from tictac.cli import main

sys.exit(main())
