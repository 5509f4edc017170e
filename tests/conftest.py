import gc
import os
import tempfile

import pytest
from hypothesis import settings
from support.chance import fix_chance

settings.register_profile("quick", derandomize=True, database=None, deadline=None, max_examples=100)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--fail-on-skip", action="store_true", help="Fail if any test is skipped.")


def pytest_sessionfinish(session):
    if not session.config.getoption("fail_on_skip"):
        return
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    for report in reporter.stats.get("skipped", []):
        _, _, reason = report.longrepr
        reporter.write_line(f"\nFAILED by --fail-on-skip: {report.nodeid} - {reason}", red=True)
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_configure(config):
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # the tests start hundreds of interpreters
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # in each of which idle threads would spin
    gc.set_threshold(50_000)
    # Set before xdist starts its workers, so that they all share one cache of built tables.
    if "ARENA_CACHE_DIR" not in os.environ:
        cache = tempfile.TemporaryDirectory(prefix="arena-cache-")
        config.add_cleanup(cache.cleanup)
        os.environ["ARENA_CACHE_DIR"] = cache.name


def pytest_fixture_setup(fixturedef):
    fix_chance(fixturedef.argname)


def pytest_runtest_call(item):
    fix_chance(item.nodeid)


def pytest_xdist_auto_num_workers(config):
    return min((os.cpu_count() or 1) + 1, 8)  # one extra, as many tests wait on other processes
