"""Runs the program as `python -m bordatheory`."""

from bordatheory.cli.app import program

if __name__ == "__main__":
    program()
