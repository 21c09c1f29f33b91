"""Where a method's chance comes from."""

import hashlib

import numpy as np


def topic_generator(seed: int, topic_id: str) -> np.random.Generator:
    """A generator of the topic's own, so that no topic depends on the draws of another."""
    digest = hashlib.sha256(f"{seed}:{topic_id}".encode(errors="surrogatepass")).digest()
    return np.random.default_rng(int.from_bytes(digest))
