"""Fixtures, generators and plain versions that several tests share."""
