"""Inputs found by execution alone: each run is steered down a branch that an earlier one missed.

All that it gives is a guess. A caller executes the guess in the ordinary way before it reports it.
"""

from ptoverify.engine.steering.search import Steering, fewest
from ptoverify.engine.steering.trails import Point, Trail, Watcher, can_watch
from ptoverify.engine.steering.variations import Variations
from ptoverify.engine.steering.walk import Walk

__all__ = ["Point", "Steering", "Trail", "Variations", "Walk", "Watcher", "can_watch", "fewest"]
