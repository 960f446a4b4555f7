"""The one error of the action plugin."""

from __future__ import annotations


class LaunchError(Exception):
    """The module could not be started. The message is for the user, and says what to do."""
