"""A mapping of entities that remembers their earlier values."""

import pickle
from collections.abc import Iterator, MutableMapping

from erp_harness.erps.generic.memory import Entity

Images = dict[str, bytes | None]
"""Pickled entities by key; `None` for one that did not exist."""


class TrackedEntities(MutableMapping[str, Entity]):
    """Entities by key, which can be compared with an earlier mark or rewound to it.

    An entity is copied when it is first handed out, so the cost follows what a trial touches.
    """

    def __init__(self, entities: MutableMapping[str, Entity]) -> None:
        self.untracked = dict(entities)
        self.layers: list[Images] = [{}]
        self._order = list(self.untracked)

    def __getitem__(self, key: str) -> Entity:
        self._save_image(key)
        return self.untracked[key]

    def __setitem__(self, key: str, entity: Entity) -> None:
        self._save_image(key)
        self.untracked[key] = entity

    def __delitem__(self, key: str) -> None:
        self._save_image(key)
        del self.untracked[key]

    def __contains__(self, key: object) -> bool:
        return key in self.untracked

    def __iter__(self) -> Iterator[str]:
        return iter(self.untracked)

    def __len__(self) -> int:
        return len(self.untracked)

    def mark(self) -> int:
        """Mark the present state, and return the mark's number."""
        self.layers.append({})
        return len(self.layers) - 1

    def differences(self, mark: int) -> Iterator[tuple[str, Entity | None, Entity | None]]:
        """Yield the key, and copies from the mark and from now, of each entity that differs."""
        for key, image in self._images(mark).items():
            before, after = _unpickled(image), self.untracked.get(key)
            if not _same(before, after):
                yield key, before, _unpickled(_pickled(after))

    def rewind(self, mark: int) -> None:
        """Put every entity back as it was at the mark."""
        restored_deleted = False
        for key, image in self._images(mark).items():
            if (entity := _unpickled(image)) is None:
                self.untracked.pop(key, None)
            else:
                restored_deleted |= key not in self.untracked
                self.untracked[key] = entity
        self.layers[mark:] = [{}]
        if restored_deleted:
            # Searches list entities in order, and one that was put back would come last.
            known = {key: self.untracked[key] for key in self._order if key in self.untracked}
            self.untracked = known | self.untracked

    def _images(self, mark: int) -> Images:
        """Return each entity that was touched after the mark, pickled as it was then."""
        return {key: image for layer in self.layers[mark:][::-1] for key, image in layer.items()}

    def _save_image(self, key: str) -> None:
        if key not in self.layers[-1]:
            self.layers[-1][key] = _pickled(self.untracked.get(key))


def _same(one: object, other: object) -> bool:
    """Compare values and their types, since `==` misses a change from 1 to 1.0 or to True."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_same(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_same, one, other))
    return type(one) is type(other) and one == other


def _pickled(entity: Entity | None) -> bytes | None:
    return None if entity is None else pickle.dumps(entity)


def _unpickled(image: bytes | None) -> Entity | None:
    return None if image is None else pickle.loads(image)
