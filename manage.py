#!/usr/bin/env python3
from jester.cli import main

if __name__ == "__main__":
    main()
