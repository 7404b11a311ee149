import pytest

pytest.register_assert_rewrite("tests.deployment.outcome", "tests.deployment.programs")
