<testsuites id="" name="" tests="5" failures="1" skipped="1" errors="0" time="6.670643">
<testsuite name="fares.spec.js" timestamp="2026-12-31T00:34:15.390Z" hostname="" tests="5" failures="1" skipped="1" time="0.324" errors="0">
<testcase name="fares › child" classname="fares.spec.js" time="0.056">
</testcase>
<testcase name="fares › adult" classname="fares.spec.js" time="0.177">
<system-out>
<![CDATA[
[[ATTACHMENT|test-results/fares-fares-adult/error-context.md]]
]]>
</system-out>
<failure message="wrong fare" type="expect.toBe">
<![CDATA[  fares.spec.js:5:3 › fares › adult ────────────────────────────────────────────────────────────────

    Error: wrong fare

    expect(received).toBe(expected) // Object.is equality

    Expected: 250
    Received: 200

      3 | test.describe("fares", () => {
      4 |   test("child", () => expect(0).toBe(0));
    > 5 |   test("adult", () => expect(200, "wrong fare").toBe(250));
        |                                                 ^
      6 |   test.skip("senior", () => expect(0).toBe(0));
      7 |   for (const age of [2, 5]) test(`rows for age ${age}`, () => expect(age).toBeLessThan(6));
      8 | });
        at /ci/shop/e2e/fares.spec.js:5:49

    Error Context: ../test-results/fares-fares-adult/error-context.md
]]>
</failure>
</testcase>
<testcase name="fares › senior" classname="fares.spec.js">
<properties>
<property name="skip" value="">
</property>
</properties>
<skipped>
</skipped>
</testcase>
<testcase name="fares › rows for age 2" classname="fares.spec.js" time="0.033">
</testcase>
<testcase name="fares › rows for age 5" classname="fares.spec.js" time="0.058">
</testcase>
</testsuite>
</testsuites>