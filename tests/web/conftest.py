import pytest
from fastapi.testclient import TestClient

from cuelag.web.app import create_app


@pytest.fixture
def client(site):
    return TestClient(create_app(site), "http://localhost:8000")
