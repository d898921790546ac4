"""How fast a model works, which jobs go by and estimates are made from."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Pace:
    at_once: int  # calls that a job makes together
    seconds_per_call: float
    read_per_second: float  # tokens
    written_per_second: float
    small: bool = False


HOSTED = Pace(8, 2, 10_000, 150)
LOCAL = Pace(1, 1, 200, 20)
SMALL = Pace(1, 0, 35, 9, small=True)  # the embedded model, on two cores
