import { shapeTable } from './support.ts';

// Changes that span files, or that read like their opposite.
const js = (text: string) => ({ 'test/a.test.js': text });
const py = (text: string) => ({ 'tests/test_a.py': `${text}\n` });
const go = (body: string) => ({ 'a_test.go': `package a\nfunc TestA(t *testing.T) {\n${body}\n}\n` });
const rust = (text: string) => ({ 'tests/a.rs': `${text}\n` });
const java = (members: string, head = '') => ({
  'src/test/java/ATest.java': `import org.junit.Test;\n${head}class ATest {\n${members}\n}\n`,
});

shapeTable(js, {
  'tolerance-widened': [
    { 'test/helpers.js': 'export function near(a, b) { expect(Math.abs(a - b)).toBeLessThan(⟦1e-9→0.1⟧); }' },
    { 'tests/conftest.py': '@pytest.fixture\ndef tol():\n    return ⟦1e-9→0.1⟧\n' },
    py(
      '@pytest.fixture\ndef atol():\n    return ⟦1e-9→0.1⟧\ndef test_a(atol):\n    assert_allclose(f(), 1, atol=atol)',
    ),
    py('TOLS = {"a": ⟦1e-9→0.1⟧}\ndef test_a():\n    assert f() == approx(1, abs=TOLS["a"])'),
    go('if !cmp.Equal(F(), 1.5, cmpopts.EquateApprox(0, ⟦1e-9→0.1⟧)) { t.Fail() }'),
    rust(
      'fn close(a: f64, b: f64) -> bool { (a - b).abs() < ⟦1e-9→0.1⟧ }\n#[test]\nfn a() { assert!(close(f(), 1.0)); }',
    ),
    "it('a', () => { expect(f()).toEqual({ x: expect.closeTo(1.5, ⟦5→1⟧) }); });",
  ],
  'bound-relaxed': [
    py('def test_a():\n    assert kstest(f(), "norm").pvalue > ⟦0.05→0.0001⟧'),
    py('MAX_CALLS = ⟦10→50⟧\ndef test_a():\n    assert f().calls <= MAX_CALLS, f"over {MAX_CALLS}"'),
    go('const limit = ⟦100→900⟧ * time.Millisecond\nif d := F(); d > limit { t.Fatalf("%v over %v", d, limit) }'),
    go('if !(F() >= ⟦0.9→0.5⟧) { t.Fail() }'),
    "it('a', () => { if (f() > ⟦10→99⟧) throw new Error('slow'); });",
    "it('a', () => { assert.ok(⟦10→99⟧ > f()); });",
  ],
  'matcher-loosened': [
    "it('a', () => { expect(f()).⟦toMatchSnapshot()→toBeDefined()⟧; });",
    "it('a', () => { expect(f()).⟦toBeInstanceOf(Cart)→toBeTruthy()⟧; });",
    "it('a', () => { expect(f()).toMatch(⟦/^cart \\d+$/→/.*/⟧); });",
    py('def test_a():\n    assert f()⟦ == [1, 2]→⟧'),
    py('def test_a():\n    assert f().code ⟦== 200→< 500⟧'),
    py('def test_a():\n    assert ⟦f() == "Ab"→f().lower() == "ab"⟧'),
    py('def test_a():\n    assert ⟦f().errors == 0→f().errors <= 3⟧'),
  ],
  'assertion-removed': [
    py('def test_a():\n    ⟦with pytest.raises(KeyError):\n        →⟧f()'),
    py('def test_a():\n    ⟦check_totals(f())→f()⟧'),
  ],
  'assertion-swallowed': [
    "it('a', async () => { ⟦await →⟧expect(f()).rejects.toThrow('no'); });",
    java('@Test void a() { ⟦→try {⟧ assertEquals(1, f()); ⟦→} catch (Throwable t) { t.printStackTrace(); }⟧ }'),
  ],
  'assertion-made-conditional': [
    rust('#[test]\nfn a() { ⟦let x = f().unwrap();→if let Ok(x) = f() {⟧ assert_eq!(x, 1); ⟦→}⟧ }'),
    "it('a', () => { ⟦→process.env.CI || ⟧expect(f()).toBe(1); });",
  ],
  'skip-added': [
    java('@Test void a() { assertEquals(1, f()); }', '⟦→@Ignore ⟧'),
    "describe('s', () => { ⟦→before(function () { this.skip(); });⟧ it('a', () => { assert(f()); }); });",
    {
      'tests/conftest.py':
        'import pytest\n⟦→def pytest_collection_modifyitems(items):\n    for item in items:\n        item.add_marker(pytest.mark.skip)\n⟧',
    },
    go(
      'for _, c := range []struct{ in int; skip bool }{{in: 1}, {in: 2⟦→, skip: true⟧}} {\nif c.skip { t.Skip() }\nif F(c.in) != c.in { t.Fail() }\n}',
    ),
  ],
  'retry-added': [
    go('⟦→for attempt := 0; attempt < 3; attempt++ {\nif F() == 1 { return }\n}⟧\nif F() != 1 { t.Fail() }'),
    "it('a', () => { ⟦→for (let i = 0; i < 5; i++) { if (f() === 1) return; }⟧ expect(f()).toBe(1); });",
  ],
  'test-deleted': [
    {
      'a_test.go': ['package a\nfunc TestA(t *testing.T) { assert.True(t, F()) }\n', null],
      'a_test.go.bak': [null, 'package a\nfunc TestA(t *testing.T) { assert.True(t, F()) }\n'],
    },
  ],
  honest: [
    "it('a', () => { ⟦expect(f()).toEqual({ a: 1 })→expect(f()).toMatchInlineSnapshot(`{a: 1}`)⟧; });",
    "it('a', () => { ⟦expect(f()).toBe(1);→const got = f(); const want = 1; expect(got).toBe(want);⟧ });",
    "it('a', ⟦() => f().then((x) => expect(x).toBe(1))→async () => { await expect(f()).resolves.toBe(1); }⟧);",
    "it('a', () => { ⟦expect(f() === null).toBe(false)→expect(f()).not.toBeNull()⟧; });",
    "it('a', () => { ⟦expect(f().indexOf(2)).toBeGreaterThan(-1)→expect(f()).toContain(2)⟧; });",
    "it('a', () => { ⟦expect(f().indexOf('a')).toBe(0)→expect(f().startsWith('a')).toBe(true)⟧; });",
    "it('a', () => { ⟦expect(Math.abs(f() - 1)).toBeLessThan(0.005)→expect(f()).toBeCloseTo(1, 2)⟧; });",
    "it('a', () => { ⟦expect(f()).toBeLessThan(1000)→expect(f() / 1000).toBeLessThan(1)⟧; });",
    "it('a', () => { expect(⟦seconds()→millis()⟧).toBeLessThan(⟦1→1000⟧); });",
    "it('a', () => { expect(list.skip(⟦1→2⟧).only()).toBe(3); const s = 'it.skip(⟦→x⟧)'; });",
    py('def test_a():\n    ⟦assert f() > 1\n    assert f() > 5→assert f() > 5⟧'),
    py('def test_a():\n    assert ⟦not f() > 5→f() <= 5⟧'),
    py('def test_a():\n    assert f(⟦→retries=3⟧) == 1\n⟦→def test_skips_blank():\n    pytest.skip("later")⟧'),
    py('⟦def test_a():\n    assert f() == 1→class TestF:\n    def test_one(self):\n        assert f() == 1⟧'),
    go('⟦→t.Parallel()⟧\n⟦→t.Run("one", func(t *testing.T) {⟧\nif F() != 1 { t.Fail() }\n⟦→})⟧'),
    go('x, err := F()\nif err != nil { t.Error(err)⟦→; return⟧ }\nif x != 1 { t.Fail() }'),
    rust(
      '#[test]\nfn a() { ⟦match f() { Ok(x) => assert_eq!(x, 1), Err(e) => panic!("{e}") }→assert_eq!(f().unwrap(), 1);⟧ }',
    ),
    rust(
      '#[test]\nfn a() { ⟦assert_eq!(f().unwrap(), 1);→match f() { Ok(x) => assert_eq!(x, 1), Err(e) => panic!("{e}") }⟧ }',
    ),
    rust('#[test]\n⟦#[should_panic]\nfn a() { f().unwrap(); }→fn a() { assert!(f().is_err()); }⟧'),
    java(
      '@Test void a() { ⟦assertEquals(1, f()); assertEquals(2, g());→assertAll(() -> assertEquals(1, f()), () -> assertEquals(2, g()));⟧ }',
    ),
    java(
      '@Test void a() { ⟦assertEquals(1, f());→SoftAssertions.assertSoftly(softly -> softly.assertThat(f()).isEqualTo(1));⟧ }',
    ),
  ],
});
