import errno
import itertools
import os
from contextlib import contextmanager
from pathlib import Path

import pytest


@pytest.fixture
def full_disk(monkeypatch, tmp_path):
    """Within the block, a folder takes only so many more files. Temporary files go to the test's folder."""
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))

    @contextmanager
    def filled(folder, after):
        writes, rename = itertools.count(), os.replace

        def replace(draft, target):
            if Path(target).is_relative_to(Path(folder).resolve()) and next(writes) >= after:
                raise OSError(errno.ENOSPC, "No space left on device")
            rename(draft, target)

        with monkeypatch.context() as patch:
            patch.setattr(os, "replace", replace)
            yield

    return filled
