"""`python -m seedner`."""

from seedner.cli.main import main

main()
