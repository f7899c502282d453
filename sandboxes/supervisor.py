"""Starts a worker: `supervisor.py FOLDER jail|no-jail`. Old Pythons must be able to parse this file."""

import sys

if __name__ == "__main__":
    if sys.hexversion < 0x03090000:
        sys.exit("Python 3.9 or later is needed, and this is " + sys.version.split()[0])
    from jail.supervise import supervise

    supervise(sys.argv[1], jailed=sys.argv[2] != "no-jail")
