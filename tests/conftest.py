import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def reference_data():
    """The folder of public corpora and Moses's reference outputs."""
    folder = os.environ.get("TENSAKU_REFERENCE_DATA")
    if not folder:
        pytest.skip("TENSAKU_REFERENCE_DATA is not set")
    return Path(folder).resolve()
