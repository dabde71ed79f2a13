<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="nextest-run" tests="3" failures="1" errors="0" uuid="893b288b-e304-48ab-9020-5b70764cae7b" timestamp="2026-12-31T00:37:13.022+00:00" time="2.696">
    <testsuite name="shop" tests="3" disabled="0" errors="0" failures="1">
        <testcase name="fares::tests::child" classname="shop" timestamp="2026-12-31T00:37:13.023+00:00" time="0.086">
        </testcase>
        <testcase name="fares::tests::rows" classname="shop" timestamp="2026-12-31T00:37:13.114+00:00" time="0.176">
        </testcase>
        <testcase name="fares::tests::adult" classname="shop" timestamp="2026-12-31T00:37:13.023+00:00" time="2.641">
            <failure message="thread &apos;fares::tests::adult&apos; (27229) panicked at src/fares.rs:6:18" type="test failure with exit code 101">thread &apos;fares::tests::adult&apos; (27229) panicked at src/fares.rs:6:18:
assertion `left == right` failed: wrong fare
  left: 200
 right: 250
stack backtrace:
   0: __rustc::rust_begin_unwind
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/std/src/panicking.rs:689:5
   1: core::panicking::panic_fmt
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/panicking.rs:80:14
   2: core::panicking::assert_failed_inner
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/panicking.rs:434:23
   3: core::panicking::assert_failed::&lt;i32, i32&gt;
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/panicking.rs:394:5
   4: shop::fares::tests::adult
             at ./src/fares.rs:6:18
   5: shop::fares::tests::adult::{{closure}}
             at ./src/fares.rs:6:15
   6: core::ops::function::FnOnce::call_once
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/ops/function.rs:250:5
   7: &lt;fn() -&gt; core::result::Result&lt;(), alloc::string::String&gt; as core::ops::function::FnOnce&lt;()&gt;&gt;::call_once
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/ops/function.rs:250:5
note: Some details are omitted, run with `RUST_BACKTRACE=full` for a verbose backtrace.</failure>
            <system-out>
running 1 test
test fares::tests::adult ... FAILED

failures:

failures:
    fares::tests::adult

test result: FAILED. 0 passed; 1 failed; 0 ignored; 0 measured; 3 filtered out; finished in 2.38s

</system-out>
            <system-err>
thread &apos;fares::tests::adult&apos; (27229) panicked at src/fares.rs:6:18:
assertion `left == right` failed: wrong fare
  left: 200
 right: 250
stack backtrace:
   0: __rustc::rust_begin_unwind
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/std/src/panicking.rs:689:5
   1: core::panicking::panic_fmt
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/panicking.rs:80:14
   2: core::panicking::assert_failed_inner
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/panicking.rs:434:23
   3: core::panicking::assert_failed::&lt;i32, i32&gt;
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/panicking.rs:394:5
   4: shop::fares::tests::adult
             at ./src/fares.rs:6:18
   5: shop::fares::tests::adult::{{closure}}
             at ./src/fares.rs:6:15
   6: core::ops::function::FnOnce::call_once
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/ops/function.rs:250:5
   7: &lt;fn() -&gt; core::result::Result&lt;(), alloc::string::String&gt; as core::ops::function::FnOnce&lt;()&gt;&gt;::call_once
             at /rustc/59807616e1fa2540724bfbac14d7976d7e4a3860/library/core/src/ops/function.rs:250:5
note: Some details are omitted, run with `RUST_BACKTRACE=full` for a verbose backtrace.
</system-err>
        </testcase>
    </testsuite>
</testsuites>
