"""Trains a large net on a GPU, and has gomoku nets learn from it. docs/training.md is the manual.

It is internal, but for its command line.
"""
