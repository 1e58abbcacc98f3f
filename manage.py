#!/usr/bin/env python3
from bohnanza.cli import main

if __name__ == "__main__":
    main()
