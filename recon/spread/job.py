"""Who does a run's work, in how many parts, and where those pass."""

from dataclasses import dataclass

from recon.spread.budget import Plan
from recon.spread.crew import Crew
from recon.spread.shelf import Shelf


@dataclass(frozen=True)
class Job:
    crew: Crew
    plan: Plan
    scratch: Shelf
