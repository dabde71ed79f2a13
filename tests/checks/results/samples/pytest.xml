<?xml version="1.0" encoding="utf-8"?><testsuites name="pytest tests"><testsuite name="pytest" errors="0" failures="1" skipped="1" tests="5" time="0.172" timestamp="2026-12-31T00:34:03.093062+00:00" hostname="ci"><testcase classname="tests.test_fares.TestFares" name="test_child" time="0.001" /><testcase classname="tests.test_fares.TestFares" name="test_adult" time="0.005"><failure message="AssertionError: #x1B[31mwrong fare#x1B[0m&#10;assert 200 == 250">self = &lt;test_fares.TestFares object at 0x7f38cf19db10&gt;

    def test_adult(self):
&gt;       assert 200 == 250, "\x1b[31mwrong fare\x1b[0m"
E       AssertionError: #x1B[31mwrong fare#x1B[0m
E       assert 200 == 250

tests/test_fares.py:9: AssertionError</failure></testcase><testcase classname="tests.test_fares.TestFares" name="test_senior" time="0.000"><skipped type="pytest.skip" message="later">/ci/shop/tests/test_fares.py:11: later</skipped></testcase><testcase classname="tests.test_fares.TestFares" name="test_rows[2]" time="0.005" /><testcase classname="tests.test_fares.TestFares" name="test_rows[5]" time="0.001" /></testsuite></testsuites>