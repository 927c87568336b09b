import os

import pytest

from veridic.errors import DeviceFailure
from veridic.vectors.engines import engine


@pytest.fixture
def gpu():
    try:
        return engine("gpu")
    except DeviceFailure:
        if os.environ.get("CI"):
            raise
        pytest.skip("there is no Vulkan driver, such as mesa-vulkan-drivers")


@pytest.fixture(params=["numpy", "numba", "gpu"])
def backend(request):
    if request.param == "gpu":
        request.getfixturevalue("gpu")
    return request.param
