"""Launcher for a checkout: python cli.py run page.jpg"""

from ocrprep.commands import main

if __name__ == "__main__":
    main()
