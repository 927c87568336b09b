"""The version of the code, as certificates name it."""

VERSION = "0.1.0"
