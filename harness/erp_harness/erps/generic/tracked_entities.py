"""A mapping of entities that remembers their earlier values."""

import pickle
from collections import UserDict
from collections.abc import Iterator, MutableMapping

from erp_harness.erps.generic.memory import Entity


class TrackedEntities(UserDict[str, Entity]):
    """Entities that can be rewound to a mark. Each is copied only when it is first handed out."""

    def __init__(self, entities: MutableMapping[str, Entity]) -> None:
        self.data = dict(entities)
        self.layers: list[dict[str, bytes]] = [{}]
        self._order = list(self.data)

    def __getitem__(self, key: str) -> Entity:
        self._save_image(key)
        return self.data[key]

    def __setitem__(self, key: str, entity: Entity) -> None:
        self._save_image(key)
        self.data[key] = entity

    def __delitem__(self, key: str) -> None:
        self._save_image(key)
        del self.data[key]

    def mark(self) -> int:
        self.layers.append({})
        return len(self.layers) - 1

    def differences(self, mark: int) -> Iterator[tuple[str, Entity | None, Entity | None]]:
        """Yield the key, and copies from the mark and from now, of each entity that differs."""
        for key, image in self._images(mark).items():
            before, after = pickle.loads(image), self.data.get(key)
            if not _same(before, after):
                yield key, before, pickle.loads(pickle.dumps(after))

    def rewind(self, mark: int) -> None:
        restored_deleted = False
        for key, image in self._images(mark).items():
            if (entity := pickle.loads(image)) is None:
                self.data.pop(key, None)
            else:
                restored_deleted |= key not in self.data
                self.data[key] = entity
        self.layers[mark:] = [{}]
        if restored_deleted:
            # Searches list entities in order, and one that was put back would come last.
            known = {key: self.data[key] for key in self._order if key in self.data}
            self.data = known | self.data

    def _images(self, mark: int) -> dict[str, bytes]:
        """Return each entity that was touched after the mark, pickled as it was then."""
        return {key: image for layer in self.layers[mark:][::-1] for key, image in layer.items()}

    def _save_image(self, key: str) -> None:
        if key not in self.layers[-1]:
            self.layers[-1][key] = pickle.dumps(self.data.get(key))


def _same(one: object, other: object) -> bool:
    """Compare values and their types, since `==` misses a change from 1 to 1.0 or to True."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(_same(one[key], other[key]) for key in one)
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(_same, one, other))
    return type(one) is type(other) and one == other
