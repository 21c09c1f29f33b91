#!/usr/bin/env python3
from ordinate.cli import main

if __name__ == "__main__":
    main()
