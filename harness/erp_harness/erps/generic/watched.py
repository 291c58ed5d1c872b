"""A mapping of entities that knows what they were before anyone could have changed them."""

import pickle
from collections.abc import Iterator, MutableMapping

from erp_harness.erps.generic.memory import Entity

Images = dict[str, bytes | None]
"""Pickled entities by key; `None` for one that did not exist."""


class Watched(MutableMapping[str, Entity]):
    """An entity is copied when it is first handed out, so the cost follows what a trial touches."""

    def __init__(self, entities: MutableMapping[str, Entity]) -> None:
        self.unwatched = dict(entities)
        self.layers: list[Images] = [{}]
        self._order = list(self.unwatched)

    def __getitem__(self, key: str) -> Entity:
        self._keep(key)
        return self.unwatched[key]

    def __setitem__(self, key: str, entity: Entity) -> None:
        self._keep(key)
        self.unwatched[key] = entity

    def __delitem__(self, key: str) -> None:
        self._keep(key)
        del self.unwatched[key]

    def __contains__(self, key: object) -> bool:
        return key in self.unwatched

    def __iter__(self) -> Iterator[str]:
        return iter(self.unwatched)

    def __len__(self) -> int:
        return len(self.unwatched)

    def mark(self) -> int:
        self.layers.append({})
        return len(self.layers) - 1

    def differences(self, mark: int) -> Iterator[tuple[str, Entity | None, Entity | None]]:
        """The key, and copies of the entity at the mark and now, wherever those differ."""
        for key, image in self._images(mark).items():
            before, after = _entity(image), self.unwatched.get(key)
            if not _same(before, after):
                yield key, before, _entity(_image(after))

    def rewind(self, mark: int) -> None:
        revived = False
        for key, image in self._images(mark).items():
            if (entity := _entity(image)) is None:
                self.unwatched.pop(key, None)
            else:
                revived |= key not in self.unwatched
                self.unwatched[key] = entity
        self.layers[mark:] = [{}]
        if revived:
            # Searches list entities in order, and one that was put back would come last.
            known = {key: self.unwatched[key] for key in self._order if key in self.unwatched}
            self.unwatched = known | self.unwatched

    def _images(self, mark: int) -> Images:
        return {key: image for layer in self.layers[mark:][::-1] for key, image in layer.items()}

    def _keep(self, key: str) -> None:
        if key not in self.layers[-1]:
            self.layers[-1][key] = _image(self.unwatched.get(key))


def _same(one: object, other: object) -> bool:
    """Stricter than `==`, which misses a change from 1 to 1.0 or to True."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_same(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_same, one, other))
    return type(one) is type(other) and one == other


def _image(entity: Entity | None) -> bytes | None:
    return None if entity is None else pickle.dumps(entity)


def _entity(image: bytes | None) -> Entity | None:
    return None if image is None else pickle.loads(image)
