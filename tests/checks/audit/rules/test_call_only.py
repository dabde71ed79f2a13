import pytest

from tests.checks.audit.samples import STUBS, flaws

CALLS = {
    "py": ["mail = Mock()", "bill(mail)", "mail.send.assert_called_once_with('ann')"],
    "ts": ["const send = vi.fn();", "bill(send);", "expect(send).toHaveBeenCalledWith('ann');"],
    "java": ["Mail mail = mock(Mail.class);", "bill(mail);", 'verify(mail).send("ann");'],
    "kt": ["val mail = mockk<Mail>()", "bill(mail)", 'verify { mail.send("ann") }'],
    "go": ["mail := new(MockMail)", "Bill(mail)", 'mail.AssertCalled(t, "Send", "ann")'],
    "cs": ["var mail = new Mock<IMail>();", "till.Bill(mail.Object);", 'mail.Verify(m => m.Send("ann"));'],
    "rb": ["mail = double", "expect(mail).to receive(:deliver)", "bill(mail)"],
    "rs": ["let mut mail = MockMail::new();", "mail.expect_send().times(1).return_const(());", "bill(&mail);"],
    "php": [
        "$mail = $this->createMock(Mail::class);",
        "$mail->expects($this->once())->method('send');",
        "bill($mail);",
    ],
}


@pytest.mark.parametrize("language", CALLS)
def test_a_call_alone_is_reported_and_a_call_with_a_result_is_not(language):
    _, check, _, real = STUBS[language]
    assert flaws(language, CALLS[language]) == ["call-only"]
    assert flaws(language, [*CALLS[language], check.format(real)]) == []


@pytest.mark.parametrize(
    ("language", "statements", "expected"),
    [
        ("py", ["mail = Mock()", "bill(mail)", "mail.send.assert_not_called()"], []),
        ("py", ["mail = Mock()", "with pytest.raises(Broke):", "    bill(mail)", "mail.send.assert_called()"], []),
    ],
)
def test_in_an_integration_test(language, statements, expected):
    assert flaws(language, statements, "integration/") == expected
