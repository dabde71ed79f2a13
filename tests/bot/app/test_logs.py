import pytest

from bot.app.logs import redacted


@pytest.mark.parametrize(
    "secret",
    ["ghs_42_abcdefghijklmnop.qr-st", "eyJhbGciOiJSUzI1NiJ9.e30.c2ln", "eC1hY2Nlc3MtdG9rZW46Z2hz", "user:hunter2"],
)
def test_a_secret_in_a_librarys_error_is_kept_from_the_log(secret):
    assert redacted(f"failed at https://{secret}@host") == "failed at https://***@host"
