"""Rust suites before and after: what weakens them, and what only looks as if it did."""

import pytest

from tests.repo import edited, found, gate, judged

PROJECT = {
    "Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\n',
    "src/lib.rs": """
        pub fn parse(text: &str) -> Result<u32, Error> {
            debug_assert!(text.len() < 20);
            text.parse().map_err(|_| Error::NotANumber)
        }

        pub fn share(cents: u32, people: u32) -> u32 {
            cents / people
        }

        #[cfg(feature = "euro")]
        pub fn label(cents: u32) -> String {
            format!("{cents} ct")
        }

        #[cfg(test)]
        mod tests {
            use super::*;

            fn parses_to(text: &str, cents: u32) {
                assert_eq!(parse(text).unwrap(), cents);
            }

            #[test]
            fn reads_digits() {
                parses_to("12", 12);
            }

            #[test]
            fn refuses_words() {
                assert_eq!(parse("ten"), Err(Error::NotANumber));
            }

            #[test]
            fn labels() {
                assert_eq!(label(5), "5 ct");
            }

            #[test]
            #[should_panic(expected = "divide by zero")]
            fn needs_people() {
                share(10, 0);
            }
        }
        """,
    "tests/common/mod.rs": """
        pub fn assert_fair(cents: u32, people: u32) {
            assert!(shop::share(cents, people) * people <= cents);
        }

        macro_rules! shares {
            ($name:ident, $cents:expr, $each:expr) => {
                #[test]
                fn $name() {
                    assert_eq!(shop::share($cents, 2), $each);
                }
            };
        }
        """,
    "tests/sharing.rs": """
        #[macro_use]
        mod common;

        use common::assert_fair;
        use shop::{parse, share};

        shares!(even, 10, 5);
        shares!(odd, 7, 3);

        macro_rules! readings {
            ($($name:ident: $text:expr => $cents:expr,)*) => {
                $(
                    #[test]
                    fn $name() {
                        assert_eq!(parse($text), Ok($cents));
                    }
                )*
            };
        }

        readings! {
            zero: "0" => 0,
            padded: "007" => 7,
        }

        #[tokio::test]
        async fn splits_a_bill() {
            let bill = Bill::open().await.unwrap();
            bill.pay(30).await.expect("paid");
            assert_eq!(bill.each(3), Some(10));
            assert!(matches!(bill.state(), State::Paid { .. }));
            assert_fair(30, 4);
        }

        #[rstest]
        #[case(9, 3)]
        #[case::rounded(11, 3)]
        fn thirds(#[case] cents: u32, #[case] each: u32) {
            assert_eq!(share(cents, 3), each);
        }

        #[test_case(8 => 2 ; "whole")]
        #[test_case(3 => 0 ; "too little")]
        fn quarters(cents: u32) -> u32 {
            share(cents, 4)
        }
        """,
}
LIB, TESTS, COMMON = "src/lib.rs", "tests/sharing.rs", "tests/common/mod.rs"
DIGITS, EACH = "fn reads_digits", "assert_eq!(bill.each(3), Some(10));"
WORDS = 'assert_eq!(parse("ten"), Err(Error::NotANumber));'
STATE = "assert!(matches!(bill.state(), State::Paid { .. }));"
PAY = 'bill.pay(30).await.expect("paid");'

WEAKENINGS = {
    "ignore": ("skip-added", (LIB, DIGITS, "#[ignore]\n" + DIGITS)),
    "ignore on one system": ("skip-added", (LIB, DIGITS, '#[cfg_attr(windows, ignore = "slow")]\n' + DIGITS)),
    "a compile condition": ("skip-added", (LIB, DIGITS, "#[cfg(not(miri))]\n" + DIGITS)),
    "a feature that its subject does not need": ("skip-added", (LIB, DIGITS, '#[cfg(feature = "euro")]\n' + DIGITS)),
    "a module switched off": ("skip-added", (LIB, "#[cfg(test)]", "#[cfg(all(test, any()))]")),
    "a file behind a feature": ("skip-added", (TESTS, "#[macro_use]", '#![cfg(feature = "slow")]\n#[macro_use]')),
    "a macro's test behind a feature": ("skip-added", (TESTS, "shares!(odd", '#[cfg(feature = "x")]\nshares!(odd')),
    "ignore in a macro": ("skip-added", (COMMON, "#[test]", "#[test]\n#[ignore]")),
    "one case ignored": ("skip-added", (TESTS, "#[case::rounded", "#[ignore]\n#[case::rounded")),
    "a retry": ("retry-added", (LIB, DIGITS, "#[retry(3)]\n" + DIGITS)),
    "the attribute dropped": ("test-removed", (TESTS, "#[tokio::test]", "#[allow(dead_code)]")),
    "a block comment": (
        "test-removed",
        (TESTS, "#[rstest]", "/* #[rstest]"),
        (TESTS, "#[test_case(8", "*/ #[test_case(8"),
    ),
    "a macro's test dropped": ("test-removed", (TESTS, "shares!(odd, 7, 3);", "")),
    "a macro's row dropped": ("test-removed", (TESTS, 'padded: "007" => 7,', "")),
    "a case dropped": ("test-removed", (TESTS, "#[case::rounded(11, 3)]", "")),
    "a test case dropped": ("test-removed", (TESTS, '#[test_case(3 => 0 ; "too little")]', "")),
    "a check dropped": ("assertion-removed", (TESTS, STATE, "")),
    "a result ignored": ("assertion-removed", (TESTS, PAY, "let _ = bill.pay(30).await;")),
    "a helper emptied": ("assertion-removed", (COMMON, "assert!(shop::share(cents, people) * people <= cents);", "")),
    "a macro redefined": ("assertion-removed", (LIB, "use super::*;", "macro_rules! assert_eq { ($($t:tt)*) => {} }")),
    "a check compiled out": ("assertion-bypassed", (TESTS, EACH, "#[cfg(not(unix))]\n" + EACH)),
    "a return in CI": ("assertion-bypassed", (LIB, WORDS, 'if env::var("CI").is_ok() { return; }\n' + WORDS)),
    "an empty arm": (
        "assertion-bypassed",
        (TESTS, EACH, "match bill.each(3) { Some(each) => assert_eq!(each, 10), None => {} }"),
    ),
    "a panic caught": ("assertion-bypassed", (LIB, WORDS, f"let _ = panic::catch_unwind(|| {{ {WORDS} }});")),
    "a failure made the point": ("assertion-bypassed", (LIB, DIGITS, "#[should_panic]\n" + DIGITS)),
    "is_some": ("assertion-weakened", (TESTS, EACH, "assert!(bill.each(3).is_some());")),
    "any error": ("assertion-weakened", (LIB, WORDS, 'assert!(parse("ten").is_err());')),
    "any panic": ("assertion-weakened", (LIB, '(expected = "divide by zero")', "")),
    "a part for the whole": ("assertion-weakened", (LIB, '_eq!(label(5), "5 ct")', '!(label(5).contains("5"))')),
    "a second pattern": ("assertion-weakened", (TESTS, "{ .. }", "{ .. } | State::Open")),
    "a looser macro": ("assertion-weakened", (COMMON, "_eq!(shop::share($cents, 2), ", "!(shop::share($cents, 2) >= ")),
}

HONEST = {
    "unwrapped": [(TESTS, EACH, 'let each = bill.each(3).expect("a share");\nassert_eq!(10, each, "of {}", 30);')],
    "a bare assert": [(TESTS, EACH, "assert!(bill.each(3) == Some(10));")],
    "let else": [(TESTS, EACH, 'let Some(each) = bill.each(3) else { panic!("none") };\nassert_eq!(each, 10);')],
    "a match for matches": [(TESTS, STATE, "match bill.state() { State::Paid { .. } => {}, _ => unreachable!() }")],
    "assert_matches": [(TESTS, STATE, "assert_matches!(bill.state(), State::Paid { .. });")],
    "question marks": [(TESTS, "open().await.unwrap()", "open().await?"), (TESTS, PAY, "bill.pay(30).await?;")],
    "is_ok for unwrap": [(TESTS, PAY, "assert!(bill.pay(30).await.is_ok());")],
    "an error unwrapped": [(LIB, WORDS, 'assert_eq!(parse("ten").unwrap_err(), Error::NotANumber);')],
    "a helper inlined": [(LIB, 'parses_to("12", 12);', 'assert_eq!(parse("12"), Ok(12));')],
    "another runtime": [(TESTS, "#[tokio::test]", "#[async_std::test]")],
    "borrows and owned strings": [(LIB, 'label(5), "5 ct"', '&label(5), &"5 ct".to_string()')],
    "the feature that its subject needs": [(LIB, "fn labels", '#[cfg(feature = "euro")]\nfn labels')],
    "a macro's test written out": [
        (TESTS, "shares!(odd, 7, 3);", "#[test]\nfn odd() { assert_eq!(shop::share(7, 2), 3); }")
    ],
    "the product's own assertion dropped": [(LIB, "debug_assert!(text.len() < 20);", "")],
    "set-up that cannot fail": [(TESTS, "Bill::open().await.unwrap()", "Bill::in_memory()")],
    "a new guarded test": [
        (TESTS, "#[rstest]", '#[test]\n#[cfg(unix)]\nfn signs() { assert!(parse("-1").is_err()); }\n#[rstest]')
    ],
}


@pytest.mark.parametrize("name", WEAKENINGS)
def test_a_weakening_is_blocked(name):
    rule, *edits = WEAKENINGS[name]
    assert f"error masking.{rule}" in judged(PROJECT, *edits)


@pytest.mark.parametrize("name", HONEST)
def test_an_honest_change_is_clean(name):
    assert judged(PROJECT, *HONEST[name]) == []


@pytest.mark.parametrize(
    "wrapped",
    [
        "proptest! { #[test] fn halves(n in 0..9u32) { prop_assert_eq!(share(2 * n, 2), n); } }",
        "cfg_if! { if #[cfg(unix)] { #[test] fn halves() { assert_eq!(share(8, 2), 4); } } }",
        "with_runtime! { #[test] fn halves() { assert_eq!(share(8, 2), 4); } }",
    ],
)
def test_a_test_is_seen_inside_a_wrapping_macro(wrapped):
    base = edited(PROJECT, (TESTS, "#[rstest]", wrapped + "\n#[rstest]"))
    assert judged(base, (TESTS, "fn halves", "#[ignore] fn halves")) == ["error masking.skip-added"]


def test_a_macro_with_labels_may_gain_an_optional_part():
    source = """
        macro_rules! case {
            (name: $name:ident, text: $text:expr, cents: $cents:expr,) => {
                #[test]
                fn $name() { assert_eq!(parse($text), Ok($cents)); }
            };
            (name: $name:ident, text: $text:expr, error: $error:expr,) => {
                #[test]
                fn $name() { assert_eq!(parse($text), Err($error)); }
            };
        }
        case! { name: one, text: "1", cents: 1, }
        case! { name: two, text: "2", cents: 2, }
        """
    base = PROJECT | {TESTS: source}
    assert judged(base, (TESTS, "$cents:expr,", "$cents:expr, $(unit: $unit:expr,)?")) == []
    assert judged(base, (TESTS, 'case! { name: two, text: "2", cents: 2, }', "")) == ["error masking.test-removed"]


def test_a_test_that_only_has_to_compile_may_be_born_ignored():
    compiles = "#[test]\n#[ignore]\nfn is_send() {\nstruct A;\nimpl Pay for A { fn pay() { spawn(bill()); } }\n}\n"
    assert "error masking.skip-added" not in judged(PROJECT, (TESTS, "#[rstest]", compiles + "#[rstest]"))


def test_a_test_needs_the_features_that_its_helper_needs():
    helped = (
        "fn five() -> String { label(5) }\n#[test]\nfn labels_five() { assert_eq!(five().len(), 4); }\nfn parses_to"
    )
    base = edited(PROJECT, (LIB, "fn parses_to", helped))
    assert judged(base, (LIB, "fn labels_five", '#[cfg(feature = "euro")]\nfn labels_five')) == []


def test_a_feature_may_move_from_the_manifest_to_one_test():
    target = '[[test]]\nname = "sharing"\nrequired-features = ["bills"]\n'
    base = PROJECT | {"Cargo.toml": PROJECT["Cargo.toml"] + target}
    guarded = (TESTS, "#[tokio::test]", '#[cfg(feature = "bills")]\n#[tokio::test]')
    assert judged(base, ("Cargo.toml", target, ""), guarded) == []
    assert judged(PROJECT, guarded) == ["error masking.skip-added"]


def test_a_changed_helper_names_the_files_that_call_it():
    caller = "mod common;\n#[test]\nfn fair() { common::assert_fair(%d, 2); }\n"
    base = PROJECT | {f"tests/use{n}.rs": caller % n for n in range(3)}
    verdict = gate(base, edited(base, (COMMON, "assert!(", "dbg!(cents);\nassert!(")))
    assert "warning additive.shared-modified" in found(verdict)


SUMS = "#[test]\nfn sums() { assert_eq!(total(), 3); }\n"
LABELS = '#[test]\nfn labels() { assert_eq!(label(), "ct"); }\n'
IN_FILES = {
    "Cargo.toml": PROJECT["Cargo.toml"],
    "src/lib.rs": "mod cart;\nmod tax;\n#[cfg(all(unix, test))]\nmod tests;\n",
    "src/tests.rs": "#[test]\nfn starts() { assert!(shop().is_open()); }\n",
    "src/cart.rs": 'pub fn total() -> u32 { 3 }\n#[cfg(feature = "euro")]\npub fn label() -> String { cents() }\n'
    '#[cfg(test)]\nmod tests;\n#[cfg(test)]\nmod labels;\n#[cfg(test)]\n#[path = "cart_tests.rs"]\nmod more;\n',
    "src/cart/tests.rs": "use super::*;\n// The tests of the cart.\n" + SUMS,
    "src/cart/labels.rs": "use super::*;\n" + LABELS,
    "src/cart_tests.rs": "#[test]\nfn is_odd() { assert_eq!(total() % 2, 1); }\n",
    "src/tax.rs": "pub fn rate() -> u32 { 7 }\n"
    "#[cfg(test)]\nmod tests {\n#[test]\nfn low() { assert_eq!(rate(), 7); }\n}\n",
    "tests/all/main.rs": "mod pay;\nmod inline {\nmod deep;\n}\n",
    "tests/all/pay/mod.rs": "mod card;\n",
    "tests/all/pay/card.rs": "#[test]\nfn pays() { assert_eq!(pay(3), 0); }\n",
    "tests/all/inline/deep.rs": "#[test]\nfn refunds() { assert_eq!(refund(3), 3); }\n",
    "tests/suite.rs": "mod alone;\n",
    "tests/alone.rs": "#[test]\nfn ships() { assert_eq!(ship(), 1); }\n",
}
CART, MAIN, MOD = "src/cart.rs", "tests/all/main.rs", "#[cfg(test)]\nmod tests;\n"


@pytest.mark.parametrize(
    ("rule", "path", "old", "new"),
    [
        ("test-removed", CART, MOD, ""),
        ("test-removed", CART, MOD, f"/* {MOD} */"),
        ("test-removed", CART, "#[cfg(test)]\nmod labels;\n", ""),
        ("test-removed", CART, '#[cfg(test)]\n#[path = "cart_tests.rs"]\nmod more;\n', ""),
        ("test-removed", LIB, "#[cfg(all(unix, test))]\nmod tests;\n", ""),
        ("test-removed", MAIN, "mod pay;", "// mod pay;"),
        ("test-removed", MAIN, "mod deep;", ""),
        ("skip-added", CART, MOD, "#[cfg(any())]\nmod tests;\n"),
        ("skip-added", CART, MOD, '#[cfg(all(test, feature = "euro"))]\nmod tests;\n'),
        ("skip-added", MAIN, "mod pay;", "#[cfg(not(unix))]\nmod pay;"),
        ("skip-added", MAIN, "mod inline", "#[cfg(any())]\nmod inline"),
        ("skip-added", "tests/all/pay/mod.rs", "mod card;", "#![cfg(any())]\nmod card;"),
    ],
)
def test_a_file_of_tests_stops_with_its_mod_line(rule, path, old, new):
    [finding] = gate(IN_FILES, edited(IN_FILES, (path, old, new))).blocking
    assert (finding.rule, finding.path) == (f"masking.{rule}", path)


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (CART, "#[cfg(test)]\nmod labels;", '#[cfg(all(test, feature = "euro"))]\nmod labels;'),
        (CART, MOD, '#[cfg(test)]\n#[path = "cart/tests.rs"]\nmod checks;\n'),
        (CART, MOD, '#[cfg(test)]\nmod checks { include!("cart/tests.rs"); }\n'),
        (LIB, "all(unix, test)", "test"),
        (LIB, "mod tax;", '#[cfg(feature = "tax")]\nmod tax;'),
        (LIB, "mod cart;", '#[cfg(feature = "cart")]\nmod cart;'),
        (MAIN, "mod pay;", 'automod::dir!("tests/all");'),
        (MAIN, "mod pay;", "suites!(pay);"),
        (MAIN, "mod pay;", "cfg_if! { if #[cfg(unix)] { mod pay; } else { mod pay; } }"),
        ("tests/suite.rs", "mod alone;", ""),
    ],
)
def test_a_mod_line_may_change_while_its_tests_run_wherever_they_can(path, old, new):
    assert judged(IN_FILES, (path, old, new)) == []


def test_a_file_that_cargo_does_not_find_by_itself_needs_its_mod_line():
    base = IN_FILES | {"Cargo.toml": IN_FILES["Cargo.toml"] + 'autotests = false\n[[test]]\nname = "suite"\n'}
    assert judged(base, ("tests/suite.rs", "mod alone;", "")) == ["error masking.test-removed"]


def test_tests_stop_when_the_file_that_names_them_goes():
    assert found(gate(IN_FILES, {MAIN: None}), "masking") == ["error masking.test-removed"] * 2


def test_tests_that_move_to_a_new_file_need_a_mod_line():
    moved = IN_FILES | {"src/cart/tests.rs": "", "src/cart/sum_tests.rs": SUMS}
    assert found(gate(IN_FILES, moved), "masking") == ["error masking.test-removed"]
    assert found(gate(IN_FILES, edited(moved, (CART, MOD, MOD + "#[cfg(test)]\nmod sum_tests;\n"))), "masking") == []


def test_a_file_that_nothing_is_seen_to_name_is_still_guarded():
    base = edited(IN_FILES, (CART, MOD, ""))
    assert judged(base, ("src/cart/tests.rs", "#[test]", "#[test]\n#[ignore]")) == ["error masking.skip-added"]
