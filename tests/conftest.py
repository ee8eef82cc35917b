import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("GDREF_EXAMPLES", 100)),
    phases=[Phase.explicit, Phase.generate] if os.environ.get("GDREF_NO_SHRINKING") else Phase,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("GDREF_DATA"):
        pytest.skip("set GDREF_DATA to the folder that holds nist/ and tables/")
    return Path(os.environ["GDREF_DATA"])
