"""Small local models that turn text into vectors, and the downloads that all local models share."""

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]
