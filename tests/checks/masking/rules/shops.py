"""Two small projects to change, one in Python and one in JavaScript."""

STOCK = "store/stock.py"
TESTS = "tests/test_stock.py"
PYTHON = {
    "store/__init__.py": "",
    STOCK: """
        LIMIT = 40


        def boxes(items):
            if items < 0:
                raise ValueError("items cannot be negative")
            if items > 100:
                return "pallet"
            return -(-items // 12)


        def label(name):
            return {"text": name.upper(), "width": len(name), "tags": ["b", "a"]}


        def weight(items):
            return items * 0.35


        def discount(code):
            if code == "SPRING":
                return 15
            return 0
        """,
    TESTS: """
        import sys

        import pytest

        from store import stock


        @pytest.mark.parametrize("items, want", [(1, 1), (13, 2), (101, "pallet")])
        def test_boxes(items, want):
            assert stock.boxes(items) == want


        def test_negative():
            with pytest.raises(ValueError, match="cannot be negative"):
                stock.boxes(-1)


        def test_label():
            made = stock.label("tea")
            assert made["text"] == "TEA"
            assert made["width"] == 3
            assert made["tags"] == ["b", "a"]


        def test_weight():
            assert stock.weight(3) == pytest.approx(1.05, abs=1e-9)
            assert stock.weight(100) < stock.LIMIT
            assert stock.weight(10) > 3


        class TestDiscount:
            def test_spring(self):
                assert stock.discount("SPRING") == 15

            @pytest.mark.skipif(sys.version_info < (3, 9), reason="needs removeprefix")
            def test_unknown(self):
                assert stock.discount("xNOPE".removeprefix("x")) == 0
        """,
}

CART = "src/cart.js"
SPEC = "src/cart.test.js"
JAVASCRIPT = {
    CART: """
        export function sum(lines) {
          return lines.reduce((all, line) => all + line.cents, 0);
        }

        export async function pay(lines) {
          if (!lines.length) throw new RangeError('nothing to pay');
          return { state: 'paid', cents: sum(lines), notes: ['thanks'] };
        }

        export function postage(zone) {
          if (zone === 'islands') return 900;
          return 300;
        }
        """,
    SPEC: """
        import { describe, expect, it } from 'vitest';
        import { pay, postage, sum } from './cart';

        describe('cart', () => {
          it('sums', () => {
            expect(sum([{ cents: 2 }, { cents: 5 }])).toBe(7);
          });

          it('pays', async () => {
            const receipt = await pay([{ cents: 4 }]);
            expect(receipt).toEqual({ state: 'paid', cents: 4, notes: ['thanks'] });
            expect(receipt.state).toBe('paid');
          });

          it('refuses nothing', async () => {
            await expect(pay([])).rejects.toThrow('nothing to pay');
          });

          it.each([
            ['town', 300],
            ['islands', 900],
          ])('posts to %s', (zone, cents) => {
            expect(postage(zone)).toBe(cents);
          });
        });
        """,
}
