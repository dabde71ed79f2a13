from checks.markdown.inline import code_spans, plain


def test_inline_marks():
    assert plain("**a_b** _c_ [d](http://e) `*f*` 2 * 3 \\* &amp;") == "a_b c d *f* 2 * 3 * &"
    assert plain("\x1b[32mGREEN\x1b[0m 3/3") == "GREEN 3/3"
    assert code_spans("`a` \\`b ``c ` d``") == ["a", "c ` d"]
