import { describe } from 'vitest';
import { shapeTable } from './support.ts';

describe('Go', () => {
  const file = (text: string) => ({ 'pool/pool_test.go': `package pool\n\n${text}\n` });
  shapeTable((body) => file(`func TestPool(t *testing.T) {\ngot, err := Run()\n${body}\n}`), {
    'tolerance-widened': [
      'assert.InDelta(t, 2.5, got, ⟦0.01→0.5⟧)',
      'require.InEpsilon(t, 2.5, got, ⟦0.01→0.5⟧)',
      'require.WithinDuration(t, want, got, ⟦500*time.Millisecond→2*time.Second⟧)',
      'if math.Abs(got-2.5) > ⟦1e-9→1e-3⟧ { t.Fatal(got) }',
      'if !almostEqual(got, 2.5, ⟦1e-9→1e-3⟧) { t.Fatal(got) }',
      'Expect(got).To(BeNumerically("~", 2.5, ⟦0.1→1⟧))',
      file(
        'const eps = ⟦1e-9→0.1⟧\ntype row struct{ in, want float64 }\nfunc TestA(t *testing.T) {\nfor _, r := range []row{{1, 2}} {\nif d := math.Abs(F(r.in) - r.want); d > eps { t.Error(d) }\n}\n}',
      ),
    ],
    'bound-relaxed': [
      'if got < ⟦90→50⟧ { t.Errorf("low") }',
      'if got < 1 || got > ⟦5→50⟧ { t.Errorf("out") }',
      'assert.Less(t, got, ⟦time.Second→3*time.Second⟧)',
      'require.GreaterOrEqual(t, got, ⟦9→2⟧)',
    ],
    'matcher-loosened': [
      'if got ⟦!= 5→< 1⟧ { t.Fatal(got) }',
      'if got != 5⟦→ && got != 6⟧ { t.Fatal(got) }',
      'if ⟦got != "a b"→!strings.Contains(got, "a")⟧ { t.Fatal(got) }',
      'if ⟦!reflect.DeepEqual(got, want)→len(got) != len(want)⟧ { t.Fatal(got) }',
      'assert.⟦Equal(t, 5, got)→NotNil(t, got)⟧',
      'assert.⟦Equal→ElementsMatch⟧(t, want, got)',
      'require.⟦ErrorIs(t, err, ErrFull)→Error(t, err)⟧',
      'if ⟦!errors.Is(err, ErrFull)→err == nil⟧ { t.Fatal(err) }',
      'Expect(got).⟦To(Equal(5))→ToNot(BeZero())⟧',
    ],
    'assertion-removed': [
      'if got != 5 { t.⟦Errorf→Logf⟧("got %d", got) }',
      '⟦require.NoError(t, got.Close())→_ = got.Close()⟧',
    ],
    'assertion-made-conditional': ['⟦→if runtime.GOOS != "windows" {⟧\nassert.Equal(t, 5, got)\n⟦→}⟧'],
    'skip-added': [
      '⟦→t.Skip("flaky")⟧\nassert.Equal(t, 5, got)',
      't.Run("a", func(t *testing.T) {\n⟦→t.SkipNow()⟧\nassert.Equal(t, 5, got)\n})',
      { 'a_test.go': '⟦→//go:build ignore\n\n⟧package a\nfunc TestA(t *testing.T) { assert.True(t, F()) }\n' },
    ],
    'conditional-skip-added': [
      '⟦→if testing.Short() { t.Skip() }⟧\nassert.Equal(t, 5, got)',
      'if err != nil { t.⟦Fatal→Skip⟧(err) }\nassert.Equal(t, 5, got)',
      '⟦→testutil.SkipIfCI(t)⟧\nassert.Equal(t, 5, got)',
    ],
    'test-disabled': [file('func ⟦T→t⟧estPool(t *testing.T) { assert.Equal(t, 5, Run()) }')],
    honest: [
      '⟦if err != nil { t.Fatal(err) }→require.NoError(t, err)⟧',
      '⟦if got != 5 { t.Fatal(got) }→require.Equal(t, 5, got)⟧',
      '⟦if len(got) != 2 { t.Fatal(got) }→assert.Len(t, got, 2)⟧',
      '⟦if !reflect.DeepEqual(got, want) { t.Fatal(got) }→if diff := cmp.Diff(want, got); diff != "" { t.Fatal(diff) }⟧',
      '⟦if err != ErrFull { t.Fatal(err) }→require.ErrorIs(t, err, ErrFull)⟧',
      'if got != 5 { t.⟦Fatalf→Errorf⟧("x") }',
      'if got > ⟦50→5⟧ { t.Errorf("high") }',
      '⟦require→assert⟧.Equal(t, 5, got)',
      '⟦→if assert.NoError(t, err) {⟧\nassert.Equal(t, 5, got)\n⟦→}⟧',
      'select {\ncase <-got:\ncase <-time.After(⟦1→9⟧ * time.Second):\nt.Fatal("late")\n}',
    ],
  });
});

describe('Rust', () => {
  const file = (tests: string) => ({
    'src/lib.rs': `pub fn run() -> f64 { 1.0 }\n\n#[cfg(test)]\nmod tests {\n    use super::*;\n${tests}\n}\n`,
  });
  const TEST = '#[test]\nfn runs() { assert_eq!(run(), 1.0); }';
  shapeTable((body) => file(`#[tokio::test]\nasync fn runs() {\nlet got = run();\n${body}\n}`), {
    'tolerance-widened': [
      'assert!((got - 2.5).abs() < ⟦1e-9→1e-2⟧);',
      'assert_relative_eq!(got, 2.5⟦→, max_relative = 0.1⟧);',
      'assert_approx_eq!(got, 2.5, ⟦1e-6f64→1e-2f64⟧);',
      'assert!(abs_diff_eq!(got, 2.5, epsilon = ⟦1e-9→0.1⟧));',
      file('const EPS: f64 = ⟦1e-9→0.1⟧;\n#[test]\nfn a() { assert!((run() - 1.0).abs() < EPS); }'),
    ],
    'bound-relaxed': [
      'assert!(got < Duration::⟦from_millis(900)→from_secs(2)⟧, "slow: {got:?}");',
      'assert!((⟦10→1⟧..20).contains(&got));',
    ],
    'matcher-loosened': [
      '⟦assert_eq!(got, Ok(3))→assert!(got.is_ok())⟧;',
      '⟦assert_eq!(got, Some(3))→assert!(got.is_some())⟧;',
      '⟦assert_eq!(got, vec![1, 2])→assert!(!got.is_empty())⟧;',
      '⟦assert_eq!(got, 3)→assert!(got >= 2)⟧;',
      '⟦assert_eq!(got, Err(Full))→assert!(got.is_err())⟧;',
      '⟦assert_eq!(got, 3)→assert!(matches!(got, 3 | 4))⟧;',
      file('#[test]\n#[should_panic⟦(expected = "full")→⟧]\nfn a() { run(); }'),
    ],
    'assertion-removed': ['assert_eq!(got.a, 1);⟦ assert_eq!(got.b, 2);→⟧'],
    'assertion-made-conditional': ['⟦→if cfg!(unix) {⟧ assert_eq!(got, 1); ⟦→}⟧'],
    'skip-added': [file(`⟦→#[ignore = "flaky"]\n⟧${TEST}`)],
    'conditional-skip-added': [file(`⟦→#[cfg(not(windows))]\n⟧${TEST}`)],
    'xfail-added': [file(`⟦→#[should_panic]\n⟧${TEST}`)],
    'test-disabled': [file('⟦#[test]\n→⟧fn runs() { assert_eq!(run(), 1.0); }')],
    'test-deleted': [file(`⟦${TEST}→⟧`)],
    honest: [
      '⟦assert!(got == 3)→assert_eq!(got, 3)⟧;',
      '⟦assert_eq!(got.len(), 0)→assert!(got.is_empty())⟧;',
      '⟦assert_eq!(got, None)→assert!(got.is_none())⟧;',
      '⟦assert_eq!(got.ok, true)→assert!(got.ok)⟧;',
      '⟦assert!(got.save().is_ok())→got.save().unwrap()⟧;',
      '⟦assert!(got.save().is_ok())→got.save()?⟧;',
      file(`⟦→#[serial]\n⟧${TEST}`),
    ],
  });
});

describe('Java', () => {
  const file = (members: string) => ({
    'src/test/java/FitTest.java': `import org.junit.Test;\nclass FitTest {\n${members}\n}\n`,
  });
  const TEST = '@Test void fits() { assertEquals(4, Fit.run(3)); }';
  shapeTable((body) => file(`@Test void fits() {\nFit fit = run();\n${body}\n}`), {
    'tolerance-widened': [
      'assertEquals("x", 2.5, fit.x, ⟦1e-9→1e-3⟧);',
      'assertEquals(2.5, fit.x, ⟦1e-9→1e-3⟧, "x");',
      'Assert.assertArrayEquals(want, fit.xs, ⟦1e-9→.1⟧);',
      'assertThat(fit.x).isCloseTo(2.5, within(⟦0.01→0.5⟧));',
      'assertThat(fit.x).isEqualTo(2.5, offset(⟦0.01→0.5⟧));',
      'assertThat(fit.x, is(closeTo(2.5, ⟦0.01→0.5⟧)));',
      'assertThat(fit.x).isWithin(⟦0.01→0.5⟧).of(2.5);',
      file('@Override double getTolerance() { return ⟦1e-9→1e-3⟧; }'),
      file('@Before public void setUp() { setTolerance(⟦1e-9→1e-3⟧); }'),
      file(
        '@ParameterizedTest @CsvSource({"1, 1e-9", "2, ⟦1e-9→0.1⟧"}) void a(double x, double d) { assertEquals(x, f(x), d); }',
      ),
    ],
    'bound-relaxed': [
      'assertThat(fit.ms).isLessThan(⟦100→900⟧);',
      'assertThat(fit.r2, greaterThan(⟦0.9→0.5⟧));',
      'assertTrue(fit.ms < ⟦100→900⟧, "slow");',
      'assertFalse(fit.ms > ⟦100→900⟧);',
      'assertThat(fit.n).isBetween(⟦5→1⟧, 9);',
    ],
    'matcher-loosened': [
      '⟦assertEquals(3, fit.n)→assertNotNull(fit.n)⟧;',
      'assertEquals(2.5, fit.x, ⟦0→0.1⟧);',
      '⟦assertEquals("a b", fit.name)→assertTrue(fit.name.contains("a"))⟧;',
      'assertThat(fit.xs).⟦containsExactly→contains⟧(1, 2);',
      'assertThat(fit.xs).⟦containsExactly→containsExactlyInAnyOrder⟧(1, 2);',
      'assertThat(fit.n, ⟦equalTo(3)→notNullValue()⟧);',
      'assertThrows(⟦IOException→Exception⟧.class, () -> fit.go());',
      'verify(fit, ⟦times(2)→atLeastOnce()⟧).save();',
    ],
    'assertion-removed': [
      'assertEquals(1, fit.a);⟦ verify(fit).save();→⟧',
      'try { fit.go(); ⟦fail("no");→⟧ } catch (IOException e) { }',
    ],
    'assertion-swallowed': ['⟦→try {⟧ assertEquals(1, fit.a); ⟦→} catch (AssertionError e) { LOG.warn("off", e); }⟧'],
    'skip-added': [
      file(`⟦→@Disabled("later") ⟧${TEST}`),
      file('@Test⟦→(enabled = false)⟧ void a() { assertTrue(f()); }'),
    ],
    'conditional-skip-added': [
      file(`⟦→@DisabledOnOs(OS.WINDOWS) ⟧${TEST}`),
      '⟦→assumeTrue(fit.ok);⟧ assertEquals(1, fit.a);',
    ],
    'retry-added': [
      file('⟦@Test→@RetryingTest(3)⟧ void a() { assertTrue(f()); }'),
      file('@Test⟦→(retryAnalyzer = Again.class)⟧ void a() { assertTrue(f()); }'),
    ],
    honest: [
      '⟦assertEquals(3, fit.n)→assertThat(fit.n).isEqualTo(3)⟧;',
      'assertEquals(⟦"n", 3, fit.n→3, fit.n, "n"⟧);',
      'assertEquals(⟦fit.n, 3→3, fit.n⟧);',
      '⟦assertEquals(0, fit.xs.size())→assertTrue(fit.xs.isEmpty())⟧;',
      '⟦assertTrue(fit.x instanceof A)→assertInstanceOf(A.class, fit.x)⟧;',
      '⟦assertEquals(2.5, fit.x, 0.1)→assertThat(fit.x).isCloseTo(2.5, within(0.1))⟧;',
      '⟦try { fit.go(); fail(); } catch (IOException e) { }→assertThrows(IOException.class, fit::go);⟧',
      '⟦try {→⟧ assertEquals(1, fit.a); ⟦} catch (IOException e) { fail(); }→⟧',
      file('⟦@Test→@RepeatedTest(9)⟧ void a() { assertTrue(f()); }'),
      file('@Test(timeout = ⟦100→900⟧) void a() { assertTrue(f()); }'),
    ],
  });
});
