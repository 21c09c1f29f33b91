"""Reads the files that researchers have, other than study files, into a study."""
