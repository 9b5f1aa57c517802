"""Runs over whole corpora: streamed, sharded and resumable, on threads or on Ray.

Its public face is `fastcoref resolve`.
"""
