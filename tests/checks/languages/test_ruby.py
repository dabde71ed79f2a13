"""Ruby suites before and after: what weakens them, and what only looks as if it did."""

import pytest

from checks.suite.project import Project
from checks.syntax.show import show
from tests.repo import changing, edited, found, gate, judged
from tests.suites import read_tests

PROJECT = {
    "lib/cart.rb": """
        class Cart
          def initialize(prices) = @prices = prices

          def total
            raise ArgumentError, "no prices" if @prices.empty?
            @prices.sum
          end

          def tax = total * 0.19

          def label = "#{@prices.size} items"

          def gift? = total > 100
        end
        """,
    "spec/spec_helper.rb": """
        RSpec.configure do |config|
          config.include Shopping
          config.filter_run_excluding :slow
        end
        """,
    "spec/support/shopping.rb": """
        module Shopping
          def expect_label(cart, text)
            expect(cart.label).to eq(text)
          end
        end

        RSpec.shared_examples "a priced thing" do |total|
          it "has a total" do
            expect(subject.total).to eq(total)
          end
        end
        """,
    "spec/cart_spec.rb": """
        require "spec_helper"

        RSpec.describe Cart do
          subject(:cart) { described_class.new(prices) }
          let(:prices) { [2, 3] }

          it_behaves_like "a priced thing", 5

          it "adds tax" do
            expect(cart.tax).to be_within(0.01).of(0.95)
            expect(cart).not_to be_gift
          end

          it "has a label" do
            expect_label(cart, "2 items")
          end

          it "refuses no prices" do
            expect { Cart.new(nil).tax }.to raise_error(ArgumentError, "no prices")
          end

          context "when dear" do
            let(:prices) { [200] }
            it { is_expected.to be_gift }
          end

          context "when just dear" do
            let(:prices) { [101] }
            it { is_expected.to be_gift }
          end

          { 1 => "1 items", 3 => "3 items" }.each do |size, text|
            it "counts #{size}" do
              expect(Cart.new([1] * size).label).to eq text
            end
          end
        end
        """,
    "test/test_helper.rb": """
        require "minitest/autorun"

        module Skips
          def skip_on(*systems)
            systems.each { |system| skip if RUBY_PLATFORM.include?(system.to_s) }
          end

          def needs_network
            skip "offline" unless ENV["NETWORK"]
          end

          def assert_cheap(cart)
            assert_operator cart.total, :<, 10
          end
        end
        Minitest::Test.include Skips
        """,
    "test/base_test.rb": """
        class BaseTest < Minitest::Test
          def test_label
            assert_equal "1 items", build([1]).label
          end
        end
        """,
    "test/cart_test.rb": """
        require "test_helper"
        require_relative "base_test"

        class CartTest < BaseTest
          def teardown
            assert_empty Cart.open_carts
          end

          def test_total
            skip_on :java
            cart = Cart.new([2, 3])
            assert_equal 5, cart.total
            assert_cheap Cart.new([4])
          end

          def test_refusal
            assert_raises(ArgumentError) { Cart.new([]).total }
          end

          test "a gift" do
            assert_predicate Cart.new([500]), :gift?
          end
        end

        describe Cart do
          it "names its size" do
            _(Cart.new([7, 8, 9]).label).must_equal "3 items"
          end
        end
        """,
}
SPEC, TEST, HELPER = "spec/cart_spec.rb", "test/cart_test.rb", "test/test_helper.rb"
SUPPORT = "spec/support/shopping.rb"
TAX, EQUAL, REFUSAL = 'it "adds tax" do', "assert_equal 5, cart.total", "def test_refusal"
CHEAP = "assert_cheap Cart.new([4])"
RAISES = "assert_raises(ArgumentError) { Cart.new([]).total }"

WEAKENINGS = {
    "xit": ("skip-added", (SPEC, TAX, "x" + TAX)),
    "xcontext": ("skip-added", (SPEC, 'context "when dear"', 'xcontext "when dear"')),
    "skip for it": ("skip-added", (SPEC, TAX, 'skip "adds tax" do')),
    "skip as metadata": ("skip-added", (SPEC, TAX, 'it "adds tax", skip: "later" do')),
    "a condition as metadata": ("skip-added", (SPEC, TAX, 'it "adds tax", :unless => ENV["CI"] do')),
    "an excluded tag": ("skip-added", (SPEC, TAX, 'it "adds tax", :slow do')),
    "a skip in a hook": ("skip-added", (SPEC, "let(:prices) { [200] }", "let(:prices) { [200] }\nbefore { skip }")),
    "a skip in shared examples": ("skip-added", (SUPPORT, 'it "has', 'xit "has')),
    "a bare skip": ("skip-added", (TEST, REFUSAL, REFUSAL + "\nskip")),
    "an omission": ("skip-added", (TEST, REFUSAL, REFUSAL + "\nomit_if(Gem.win_platform?)")),
    "a helper that skips": ("skip-added", (TEST, REFUSAL, REFUSAL + "\nneeds_network")),
    "one more system": ("skip-added", (TEST, "skip_on :java", "skip_on :java, :darwin")),
    "a condition after a class": ("skip-added", (TEST, "end\n\ndescribe", "end unless Gem.win_platform?\n\ndescribe")),
    "pending": ("expected-failure", (SPEC, TAX, TAX + "\npending")),
    "fit": ("focus-added", (SPEC, TAX, "f" + TAX)),
    "a bare focus": ("focus-added", (TEST, REFUSAL, "focus\n" + REFUSAL)),
    "retries as metadata": ("retry-added", (SPEC, TAX, 'it "adds tax", retry: 3 do')),
    "a retry by hand": ("retry-added", (TEST, CHEAP, CHEAP + "\nrescue Minitest::Assertion\nretry")),
    "a prefix": ("test-removed", (TEST, REFUSAL, "def xtest_refusal")),
    "a private test": ("test-removed", (TEST, REFUSAL, "private\n" + REFUSAL)),
    "an inherited test undefined": ("test-removed", (TEST, REFUSAL, "undef_method :test_label\n" + REFUSAL)),
    "a test defined twice": ("assertion-removed", (TEST, REFUSAL, "def test_total\nend\n" + REFUSAL)),
    "shared examples left out": ("test-removed", (SPEC, 'it_behaves_like "a priced thing", 5', "")),
    "a skip for every example": ("skip-added", ("spec/spec_helper.rb", "Shopping", "Shopping\nconfig.before { skip }")),
    "a retry plugin": ("ci-weakened", (HELPER, "module Skips", "Minitest::Retry.use!\nmodule Skips")),
    "a row dropped": ("test-removed", (SPEC, ', 3 => "3 items"', "")),
    "a block comment": ("test-removed", (TEST, "describe Cart", "__END__\ndescribe Cart")),
    "a check dropped": ("assertion-removed", (SPEC, "expect(cart).not_to be_gift", "")),
    "a check dropped from teardown": ("assertion-removed", (TEST, "assert_empty", "# assert_empty")),
    "a helper emptied": ("assertion-removed", (SUPPORT, "expect(cart.label).to eq(text)", "")),
    "a raise turned into a rescue": ("assertion-removed", (TEST, RAISES, "Cart.new([]).total\nrescue ArgumentError")),
    "an assertion redefined": ("assertion-removed", (TEST, REFUSAL, "def assert_equal(*) = true\n" + REFUSAL)),
    "a failure rescued": ("assertion-bypassed", (TEST, CHEAP, CHEAP + "\nrescue Exception")),
    "an early return": ("assertion-bypassed", (TEST, EQUAL, 'return if ENV["CI"]\n' + EQUAL)),
    "a modifier": ("assertion-bypassed", (TEST, EQUAL, EQUAL + " unless Gem.win_platform?")),
    "presence for equality": ("assertion-weakened", (TEST, EQUAL, "refute_nil cart.total")),
    "a bound widened in a helper": ("assertion-weakened", (HELPER, ":<, 10", ":<, 1000")),
    "a wider margin": ("assertion-weakened", (SPEC, "be_within(0.01)", "be_within(1)")),
    "a message dropped": ("assertion-weakened", (SPEC, ', "no prices")', ")")),
    "a broader error": ("assertion-weakened", (TEST, "raises(ArgumentError)", "raises(StandardError)")),
    "a part for the whole": ("assertion-weakened", (TEST, 'must_equal "3 items"', 'must_include "3"')),
    "either of two": ("assertion-weakened", (SPEC, "to eq text", "to eq(text).or be_nil")),
}

HONEST = {
    "the spec style": [(TEST, EQUAL, "_(cart.total).must_equal 5")],
    "a bare assert": [(TEST, EQUAL, 'assert cart.total == 5, "the sum"')],
    "a predicate spelled out": [
        (SPEC, "expect(cart).not_to be_gift", "expect(cart.gift?).to be false"),
        (TEST, "assert_predicate Cart.new([500]), :gift?", "assert Cart.new([500]).gift?"),
    ],
    "the should syntax": [(SUPPORT, "expect(cart.label).to eq(text)", "cart.label.should == text")],
    "a helper inlined": [(SPEC, 'expect_label(cart, "2 items")', 'expect(cart.label).to eq "2 items"')],
    "a let renamed": [(SPEC, "let(:prices) { [2, 3] }", "let(:few) { [2, 3] }\nlet(:prices) { few }")],
    "a raise by hand": [(TEST, RAISES, "Cart.new([]).total\nflunk\nrescue ArgumentError")],
    "a method as a block": [(TEST, REFUSAL, 'test "refusal" do')],
    "an ensure": [(TEST, CHEAP, CHEAP + "\nensure\ncart.close")],
    "a rescue that hides nothing": [(TEST, CHEAP, CHEAP + "\nrescue IOError\nflunk")],
    "a skip taken away": [(TEST, "skip_on :java", "")],
    "a tag that nothing excludes": [(SPEC, TAX, 'it "adds tax", :money, skip: false do')],
    "a hook for every example": [("spec/spec_helper.rb", "Shopping", "Shopping\nconfig.before { Cart.reset }")],
    "a to-do": [(SPEC, TAX, 'it "rounds"\n' + TAX)],
    "a new guarded example": [
        (SPEC, TAX, 'it "forks", if: Process.respond_to?(:fork) do\nexpect(cart.pid).to eq 1\nend\n' + TAX)
    ],
    "the product's own words": [(SPEC, TAX, TAX + "\npending = cart.pending\ncart.skip(pending)\npending")],
    "a namespace": [(TEST, "class CartTest", "module Shop\nclass CartTest"), (TEST, "\ndescribe", "end\ndescribe")],
    "a test gone with its method": [
        (TEST, '  test "a gift" do\n    assert_predicate Cart.new([500]), :gift?\n  end\n', ""),
        ("lib/cart.rb", "  def gift? = total > 100\n", ""),
    ],
}


@pytest.mark.parametrize("name", WEAKENINGS)
def test_a_weakening_is_blocked(name):
    rule, *edits = WEAKENINGS[name]
    assert f"error masking.{rule}" in judged(PROJECT, *edits)


@pytest.mark.parametrize("name", HONEST)
def test_an_honest_change_is_clean(name):
    assert judged(PROJECT, *HONEST[name]) == []


def test_a_silent_return_may_become_a_skip():
    base = edited(PROJECT, (TEST, REFUSAL, REFUSAL + "\nreturn if Gem.win_platform?"))
    assert judged(base, (TEST, "return if Gem.win_platform?", "skip_on :windows")) == []


def test_a_heredoc_is_its_text():
    base = edited(PROJECT, (TEST, '"3 items"', "<<~TEXT\n      3 items\n    TEXT"))
    assert judged(base, (TEST, "<<~TEXT\n      3 items\n    TEXT", '"3 items\\n"')) == []
    assert judged(base, (TEST, "3 items", "4 items")) == ["warning masking.expectation-changed"]


def test_a_changed_helper_names_the_files_that_call_it():
    caller = "describe Cart do\n  it('shows') { expect_label(Cart.new([%d]), '1 items') }\nend\n"
    base = PROJECT | {f"spec/use{n}_spec.rb": caller % n for n in range(3)}
    verdict = gate(base, edited(base, (SUPPORT, "expect(cart.label)", "puts text\nexpect(cart.label)")))
    assert "warning additive.shared-modified" in found(verdict)


def test_an_outer_subject_sees_the_let_of_each_context():
    with changing(PROJECT, {}) as change:
        tests = read_tests(Project(change.head).module(SPEC))
    subjects = [show(test.checks[0].subject) for test in tests if test.groups[-1].endswith("dear")]
    assert subjects == ["Cart.new([200]).gift?()", "Cart.new([101]).gift?()"]
