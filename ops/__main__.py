"""`python -m graphmem.ops` is the same as `graphmem`."""

from .cli import main

main()
