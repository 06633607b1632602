"""`check`: run-time errors anywhere in a specification, followed up through the callers."""

from ptoverify.jobs.check.verdicts import FUNCTION_SECONDS, check, new_alarms

__all__ = ["FUNCTION_SECONDS", "check", "new_alarms"]
