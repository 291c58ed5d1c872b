import asyncio

import pytest

from erp_harness.core.errors import BadInput, MachineError
from erp_harness.instances.cache import (
    build_once,
    cache_key,
    empty_cache,
    mark_in_use,
    remove_unfinished_entries,
)


@pytest.fixture
def entry(tmp_path):
    return tmp_path / "templates" / cache_key("test")


async def fill(folder):
    (folder / "file").write_text("whole")


async def test_those_who_ask_together_share_one_build(entry):
    builds = []

    async def build(folder):
        builds.append(folder)
        await asyncio.sleep(0.05)
        assert not entry.exists()
        await fill(folder)

    await asyncio.gather(*(build_once(entry, build) for _ in range(4)))
    assert len(builds) == 1
    assert (entry / "file").read_text() == "whole"


async def test_a_failed_build_is_not_taken_for_a_whole_one(entry):
    async def build(folder):
        (folder / "half").touch()
        raise OSError(28, "No space left on device")

    with pytest.raises(MachineError, match="No space left"):
        await build_once(entry, build)
    await build_once(entry, fill)
    assert [file.name for file in entry.iterdir()] == ["file"]


async def test_a_sweep_takes_an_abandoned_build_and_leaves_one_in_progress(entry, tmp_path):
    abandoned = entry.with_name(f"{cache_key('other')}.partial")
    abandoned.mkdir(parents=True)

    async def build(folder):
        assert remove_unfinished_entries(tmp_path) == [f"folder {abandoned}"]
        await fill(folder)

    await build_once(entry, build)
    assert not abandoned.exists()


async def test_emptying_the_cache_spares_files_that_are_not_ours(entry, tmp_path):
    await build_once(entry, fill)
    theirs = entry.with_name("invoice.docx")
    theirs.touch()
    empty_cache(tmp_path)
    assert theirs.exists()
    assert not entry.exists()


async def test_a_cache_in_use_is_not_emptied(entry, tmp_path):
    await build_once(entry, fill)
    lock = mark_in_use(tmp_path)
    with pytest.raises(BadInput, match="in use by process"):
        empty_cache(tmp_path)
    assert entry.exists()
    lock.release()
    empty_cache(tmp_path)
    assert not entry.exists()


def test_a_cache_folder_that_is_a_file_is_named(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(MachineError, match="--cache-dir"):
        mark_in_use(tmp_path / "file")


def test_a_companys_records_in_the_cache_are_closed_to_other_users(tmp_path):
    (tmp_path / "seeds").mkdir(mode=0o755)
    mark_in_use(tmp_path)
    shelves = ("templates", "clusters", "seeds", "footprints")
    assert [(tmp_path / name).stat().st_mode & 0o777 for name in shelves] == [0o700] * 4
