import pytest

from checks.core.roles import Role, role_of

EXAMPLES = {
    Role.TEST: "tests/test_a.py pkg/a_test.go src/a.spec.ts test/x.js cypress/e2e/a.cy.js spec/a_spec.rb tests/a.rs "
    "src/test/java/ATest.java src/App.Tests/ATests.cs tests/ATest.php app/tests.py test/a_test.exs "
    "src/App/ATests.CS lib/test-a.mjs t/a_test.t features/tests/pay.feature tests/test_utils/test_a.py",
    Role.SUPPORT: "tests/conftest.py tests/helpers.py test/support/env.js e2e/pages/cart.ts pages/cart.page.ts "
    "src/__mocks__/fs.js spec/spec_helper.rb src/test/java/Fakes.java src/setupTests.ts shop/test_utils/cart.py",
    Role.TEST_DATA: "src/__snapshots__/a.snap pkg/testdata/in.go tests/data/a.json a.test.json",
    Role.PRODUCT: "src/cart.ts lib/contest.rb src/main/java/LoadTest.java public/index.html src/pages/Home.tsx",
    Role.BUILD: ".github/workflows/ci.yml pyproject.toml package-lock.json Makefile vitest.config.e2e.ts go.mod "
    "Cargo.toml pom.xml build.gradle.kts App.CSPROJ composer.json Gemfile setup.py",
    Role.DOC: "README.md docs/conf.py CHANGES.rst",
}


@pytest.mark.parametrize(("path", "role"), [(path, role) for role in EXAMPLES for path in EXAMPLES[role].split()])
def test_a_path_tells_its_role(path, role):
    assert role_of(path) is role
