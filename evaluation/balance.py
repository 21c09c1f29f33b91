"""Orders of presentation that cancel out position and carry-over (Williams 1949)."""


def balanced_order(size: int, turn: int) -> list[int]:
    """Row `turn` of a Williams design.

    Over `size` turns each text stands once in each place. Each also follows each other equally
    often, which takes twice as many turns where `size` is odd.
    """
    first = [(i + 1) // 2 if i % 2 else -(i // 2) for i in range(size)]
    row = [(item + turn) % size for item in first]
    return row[::-1] if size % 2 and turn // size % 2 else row
