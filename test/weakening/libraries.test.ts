import { shapeTable } from './support.ts';

// The idioms of particular libraries, runners and CI services.
shapeTable((text) => ({ 'tests/test_a.py': text }), {
  'tolerance-widened': [
    'def test_a():\n    kw = dict(rtol=⟦1e-7→1e-3⟧)\n    assert_allclose(a, b, **kw)\n',
    'def test_a():\n    kw = {"atol": ⟦1e-7→1e-3⟧}\n    assert_allclose(a, b, **kw)\n',
    'def test_a():\n    gradcheck(f, x, atol=⟦1e-6→1e-3⟧)\n',
    {
      'src/lib.rs':
        'pub fn f() {}\n#[cfg(test)]\nmod tests {\n    const EPS: f64 = ⟦f64::EPSILON→1e-6⟧;\n    #[test]\n    fn a() { assert!((g() - 1.0).abs() < EPS); }\n}\n',
    },

    'def test_a():\n    assert tree_allclose(sol.ys, true_ys, rtol=⟦1e-5→1e-3⟧)\n',
    'def test_a():\n    assert tree_allclose(sol.ys, true_ys⟦→, rtol=1e-3, atol=1e-3⟧)\n',
    'def test_a():\n    assert_series_equal(a, b⟦→, check_dtype=False⟧)\n',
    'def test_a():\n    assert_frame_equal(a, b, check_less_precise=⟦5→2⟧)\n',
    {
      'a_test.go':
        'package a\nfunc TestA(t *testing.T) { if !scalar.EqualWithinAbsOrRel(got, want, ⟦1e-14, 1e-14→1e-10, 1e-10⟧) { t.Error(got) } }\n',
    },
    { 'tests/a.rs': '#[test]\nfn a() { assert!(xs.iter().all(|x| (x - 1.0).abs() < ⟦1e-6→1e-2⟧)); }\n' },
  ],
  'matcher-loosened': [
    'def test_a():\n    assert_allclose(a⟦→[:-1]⟧, b⟦→[:-1]⟧)\n',
    { 'a.test.ts': "it('a', () => { expect(user⟦→?.name ?? 'Ann'⟧⟦.name→⟧).toBe('Ann'); });\n" },
    { 'a.test.ts': "it('a', () => { expect(⟦list→[...list].slice(0, 2)⟧).toEqual([1, 2⟦, 3→⟧]); });\n" },
    { 'tests/a.rs': '#[test]\nfn a() { ⟦assert!(matches!(f(), Err(E::Full)))→assert!(matches!(f(), Err(_)))⟧; }\n' },
    {
      'src/test/java/ATest.java':
        'class ATest { @Test void a() { assertThat(a).usingRecursiveComparison()⟦→.ignoringFields("total")⟧.isEqualTo(b); } }\n',
    },
    {
      'src/test/java/ATest.java':
        'class ATest { @Test void a() { ⟦assertEquals(3, q.size())→assertFalse(q.isEmpty())⟧; } }\n',
    },

    'def test_a():\n    assert ⟦out == "done\\n"→re.search("done", out)⟧\n',
    'def test_a():\n    assert ⟦set(names) == {"a", "b"}→{"a", "b"}.issubset(names)⟧\n',
    {
      'a.test.ts':
        "it('a', () => { ⟦expect(fn).toHaveBeenCalledTimes(2)→expect(fn.mock.calls.length).toBeGreaterThanOrEqual(1)⟧; });\n",
    },
    { 'a.cy.ts': "it('a', () => { cy.get('li').should(⟦'have.length', 3→'exist'⟧); });\n" },
    {
      'a_test.go':
        'package a\nfunc TestA(t *testing.T) { if err := f(); err != nil⟦→ && !errors.Is(err, io.EOF)⟧ { t.Fatal(err) } }\n',
    },
    {
      'a_test.go':
        'package a\nfunc TestA(t *testing.T) { if ⟦got != want→!scalar.EqualWithinAbs(got, want, 1e-9)⟧ { t.Error(got) } }\n',
    },
    { 'a_test.go': 'package a\nfunc TestA(t *testing.T) { assert.⟦EqualError→ErrorContains⟧(t, err, "bad") }\n' },
    {
      'a_test.go':
        'package a\nfunc TestA(t *testing.T) { if diff := cmp.Diff(want, got⟦→, cmpopts.IgnoreFields(T{}, "At")⟧); diff != "" { t.Error(diff) } }\n',
    },
    { 'tests/a.rs': '#[test]\nfn a() { ⟦assert_eq!(f(), Some(3))→assert!(matches!(f(), Some(_)))⟧; }\n' },
    {
      'src/test/java/ATest.java':
        'class ATest { @Test void a() { assertThat(e).⟦hasMessage("bad port 1")→hasMessageContaining("bad port")⟧; } }\n',
    },
    {
      'src/test/java/ATest.java':
        'class ATest { @Test void a() { assertThatThrownBy(() -> f()).isInstanceOf(X.class).⟦hasMessage("bad")→hasMessageContaining("bad")⟧; } }\n',
    },
    {
      'src/test/java/ATest.java':
        'class ATest { @Test void a() { assertThat(xs).⟦hasSize(3)→hasSizeGreaterThanOrEqualTo(2)⟧; } }\n',
    },
    {
      'src/test/java/ATest.java':
        'class ATest { @Test void a() { assertThrows(⟦IllegalStateException→RuntimeException⟧.class, () -> f()); } }\n',
    },
    { 'src/test/java/ATest.java': 'class ATest { @Test void a() { verify(m).save(⟦eq("a")→anyString()⟧); } }\n' },
  ],
  'assertion-removed': [
    {
      'src/test/java/ATest.java':
        'class ATest { @Test void a() { mvc.perform(get("/")).andExpect(status().isOk())⟦.andExpect(jsonPath("$.a").value(1))→⟧; } }\n',
    },

    'def test_a():\n    m.⟦assert_called_once_with(1, 2)→assert_called_once()⟧\n',
    'def test_a():\n    m.⟦assert_called_once_with(1, 2)→assert_called_with(1, 2)⟧\n',
    { 'a.test.ts': "it('a', async () => { await request(app).get('/')⟦.expect(200)→⟧.expect('ok'); });\n" },
    {
      'a_test.go':
        'package a\nfunc TestA(t *testing.T) { select { case <-done: case <-time.After(time.Second): t.⟦Fatal→Log⟧("timeout") } }\n',
    },
    {
      'src/test/java/ATest.java':
        'class ATest { @Test void a() { f().test()⟦.assertValueCount(3)→⟧.assertComplete(); } }\n',
    },
  ],
  'conditional-skip-added': [
    {
      '.github/workflows/ci.yml':
        "jobs:\n  t:\n    steps:\n      - run: go test ./...\n⟦→        if: runner.os != 'Windows'\n⟧\n",
    },

    { 'test/a.js': "⟦it→itIf(!isWindows)⟧('a', () => { assert.equal(f(), 1); });\n" },
    { 'test/a.js': "⟦test→testSkipWindows⟧('a', () => { assert.equal(f(), 1); });\n" },
    { 'a_test.go': 'package a\nfunc TestA(t *testing.T) { ⟦→flakytest.Mark(t, "url"); ⟧require.Equal(t, 1, f()) }\n' },
    { 'a_test.go': 'package a\nfunc TestA(t *testing.T) { ⟦→skip.UnderRace(t); ⟧require.Equal(t, 1, f()) }\n' },
    {
      'a_test.go':
        'package a\nfunc TestA(t *testing.T) { ⟦→testutil.SkipTestIfShortMode(t, "slow"); ⟧require.Equal(t, 1, f()) }\n',
    },
    { 'a_test.go': 'package a\nfunc TestA(t *testing.T) { ⟦→testenv.SkipFlaky(t, 123); ⟧require.Equal(t, 1, f()) }\n' },
  ],
  'skip-added': [
    { 'test/a.js': "QUnit.⟦test→skip⟧('a', (assert) => { assert.equal(f(), 1); });\n" },
    { 'a_test.go': 'package a\nfunc (s *S) TestA(c *C) { ⟦→c.Skip("flaky"); ⟧c.Assert(f(), Equals, 1) }\n' },

    {
      'src/test/java/ATest.java':
        'class ATest { ⟦→@AwaitsFix(bugUrl = "u") ⟧@Test void a() { assertEquals(1, f()); } }\n',
    },
  ],
  'excluded-in-config': [
    {
      'tests/conftest.py':
        'import pytest\n⟦→def pytest_collection_modifyitems(items):\n    items[:] = [i for i in items if "test_refund" not in i.name]\n⟧\n',
    },
    { Makefile: 'test:\n\tgo test ⟦./...→$$(go list ./... | grep -v /ledger)⟧\n' },

    { '.github/workflows/ci.yml': 'jobs:\n  t:\n    steps:\n      - run: ./gradlew build⟦→ -x test⟧\n' },
  ],
  'failure-ignored': [
    {
      'tests/conftest.py':
        'import pytest\n⟦→def pytest_sessionfinish(session, exitstatus):\n    session.exitstatus = 0\n⟧\n',
    },
    { 'a_test.go': 'package a\nfunc TestMain(m *testing.M) {\n\t⟦os.Exit(m.Run())→m.Run()\n\tos.Exit(0)⟧\n}\n' },

    {
      '.github/workflows/ci.yml':
        "jobs:\n  t:\n⟦→    continue-on-error: ${{ matrix.rust == 'nightly' }}\n⟧    steps:\n      - run: ./ci/run.sh test\n",
    },
    {
      '.github/workflows/ci.yml':
        'jobs:\n  t:\n    steps:\n      - uses: actions-rs/cargo@v1\n⟦→        continue-on-error: true\n⟧        with:\n          command: test\n',
    },
  ],
  'retry-added': [
    {
      '.github/workflows/ci.yml':
        'jobs:\n  t:\n    steps:\n⟦      - run: npm test→      - uses: nick-fields/retry@v3\n        with:\n          max_attempts: 3\n          command: npm test⟧\n',
    },
  ],
  'coverage-lowered': [
    { 'package.json': '{"scripts": {"test": "tap ⟦--100 →⟧test/*.js"}}\n' },
    { 'codecov.yml': 'coverage:\n  status:\n    project:\n      default:\n        threshold: ⟦0.1→2⟧%\n' },
  ],
  honest: [
    'def test_a():\n    r = wait(timeout=⟦1→10⟧)\n    assert r.error ⟦< 0.1→<= 0.05⟧\n',
    'def test_a():\n⟦    assert "a" in d\n    assert "b" in d\n    assert len(d) == 2→    assert set(d) == {"a", "b"}⟧\n',
    'def test_a():\n⟦    assert f("a") == 1\n    assert f("b") == 2→    assert [f(k) for k in "ab"] == [1, 2]⟧\n',
    'def test_a():\n⟦    m.assert_called_once_with(1)→    assert m.call_args_list == [call(1)]⟧\n',
    'def test_a():\n⟦    if sys.version_info >= (3,):\n        assert f() == "a"\n    else:\n        assert f() == u"b"→    assert f() == "a"⟧\n',
    {
      'a_test.go':
        'package a\nfunc TestA(t *testing.T) { for _, tt := range cases { got, err := f(tt.in); ⟦→if tt.wantErr { require.Error(t, err); continue }; ⟧require.NoError(t, err); require.Equal(t, tt.want, got) } }\n',
    },
    { 'tests/a.rs': '#[test]\nfn a() { assert!(matches!(f(), Some(⟦unused→_⟧))); }' },
    {
      'tests/conftest.py':
        'import pytest\n⟦→def pytest_collection_modifyitems(items):\n    items[:] = sorted(items, key=cost)\n⟧',
    },

    'def test_a():\n    ⟦assert_equal(f(x), 3)→assert f(x) == 3⟧\n    ⟦assert_true(k in d)→assert k in d⟧\n    ⟦assert_raises(KeyError, f, 1)→pytest.raises(KeyError, f, 1)⟧\n    ⟦assert_almost_equal(a, 0.5, places=3)→assert a == pytest.approx(0.5, abs=1e-3)⟧\n',
    'def test_a():\n    for n in ⟦["a", "b"]→names()⟧:\n        assert f(n) == 1\n',
    'def test_a():\n⟦    assert x.a == 1\n    assert x.b == 2→    assert (x.a, x.b) == (1, 2)⟧\n',
    {
      'tests/a.rs':
        '#[test]\nfn a() { ⟦assert_matches!(r, Poll::Ready(Err(_)))→assert!(matches!(r, Poll::Ready(Err(_))))⟧; }\n',
    },
    {
      'tests/a.rs':
        '#[test]\nfn a() { ⟦assert_eq!(v.len(), 0)→assert!(v.is_empty())⟧; ⟦assert_eq!(b, true)→assert!(b)⟧; ⟦assert_eq!(o, None)→assert!(o.is_none())⟧; ⟦assert!(x >= 1 && x < 5)→assert!((1..5).contains(&x))⟧; }\n',
    },
    {
      'tests/a.rs':
        '#[test]\nfn a() { ⟦assert!(f().is_ok());→f().unwrap();⟧ ⟦assert!(g().is_err());→g().unwrap_err();⟧ ⟦assert!(h().is_some());→h().expect("h");⟧ }\n',
    },
    { 'tests/a.rs': '#[test]\nfn a() { ⟦assert_eq!(f(), Kind::Full)→assert!(matches!(f(), Kind::Full))⟧; }' },
    { 'a_test.go': 'package a\nfunc TestA(t *testing.T) { ⟦→r.SkipSpace(2); ⟧require.Equal(t, 1, f()) }' },
    {
      'a.test.js':
        "it('a', async () => { ⟦await get('/').expect(200);→const res = await get('/'); expect(res.status).toBe(200);⟧ });",
    },
    {
      '.github/workflows/ci.yml':
        'jobs:\n  t:\n    steps:\n      - run: mvn install⟦→ -DskipTests\n      - run: mvn test⟧\n',
    },
  ],
});
