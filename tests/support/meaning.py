"""A stand-in for the search encoder, and indexing without a job runner."""

import re
import zlib

import numpy as np

from blogagent.encoders.search import DIMENSIONS
from blogagent.services.posts.passages import indexing, related

SAME_MEANING = {"apiary": "bees", "hive": "bees", "loaf": "bread", "sourdough": "bread", "vessel": "ferry"}


class Synonyms:
    """Texts are near as far as they share words or their synonyms. As with the real one, none are far."""

    def __init__(self):
        self.seen = []

    def __call__(self, text):
        self.seen.append(text)
        vector = np.zeros(DIMENSIONS, np.float32)
        for word in re.findall(r"\w{4,}", text.partition(": ")[2].lower()):
            vector[1 + zlib.crc32(SAME_MEANING.get(word, word).encode()) % (DIMENSIONS - 1)] += 1
        vector *= 0.3**0.5 / max(np.linalg.norm(vector), 1)
        vector[0] = 0.7**0.5
        return vector / np.linalg.norm(vector)


def index(blog, encode):
    for source in blog.read(indexing.sources, blog.read(indexing.unindexed)):
        blog.commit(indexing.save, indexing.embed(source, encode))
    blog.commit(related.save, blog.read(related.Centres.read).nearest(blog.read(related.uncompared)))
