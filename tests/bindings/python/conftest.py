"""Says which device the other libraries' arrays are on."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--gpu", action="store_true", help="put PyTorch's and JAX's arrays on a GPU")


def pytest_sessionfinish(session: pytest.Session) -> None:
    """CTest's status for a skip."""
    reporter = session.config.pluginmanager.getplugin("terminalreporter")
    if session.exitstatus == 0 and not getattr(reporter, "stats", {}).get("passed"):
        session.exitstatus = 77
