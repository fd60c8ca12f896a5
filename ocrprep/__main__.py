"""python -m ocrprep"""

from ocrprep.commands import main

if __name__ == "__main__":
    main()
