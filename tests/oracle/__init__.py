"""Tests verdicts against enumeration, on programs so small that every run can be executed."""
