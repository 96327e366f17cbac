import { shapeTable } from './support.ts';

const file = (text: string) => ({ 'tests/test_fit.py': `${text}\n` });
const inTest = (body: string) => file(`def test_fit(self):\n    fit = run()\n    ${body.replaceAll('\n', '\n    ')}`);
const TEST = 'def test_fit():\n    assert run(3) == 4\n';

shapeTable(inTest, {
  'tolerance-widened': [
    'assert fit.x == pytest.approx(2.5, abs=⟦0.01→0.1⟧)',
    'assert fit.x == pytest.approx(2.5⟦→, rel=1e-2⟧)',
    'assert fit.x == pytest.approx(want, ⟦1e-6→1e-2⟧)',
    'assert abs(fit.x - math.pi) < ⟦0.01→0.5⟧',
    'assert math.isclose(fit.x, 2.5, rel_tol=⟦1e-9→1e-3⟧)',
    'assert np.allclose(fit.x, want⟦→, atol=1e-3⟧)',
    'np.testing.assert_allclose(fit.x, want, ⟦1e-7→1e-3⟧)',
    'assert_array_almost_equal(fit.x, want, decimal=⟦6→3⟧)',
    'assert_almost_equal(fit.x, want⟦→, 3⟧)',
    'torch.testing.assert_close(fit.x, want, rtol=⟦1e-5→1e-2⟧, atol=1e-8)',
    'pd.testing.assert_series_equal(fit.x, want⟦→, rtol=1e-2⟧)',
    'self.assertAlmostEqual(fit.x, 2.5, ⟦places=6→delta=0.1⟧)',
    'tol = 1e-9⟦→\nif sys.platform == "win32":\n    tol = 1e-3⟧\nassert_allclose(fit.x, want, atol=tol)',
    file('@image_comparison(["a.png"]⟦→, tol=0.5⟧)\ndef test_a():\n    plot()'),
    'check_gradients(fit, tol=⟦1e-6→1e-2⟧)',
    file(
      '@pytest.mark.parametrize("n,tol", [(1, 1e-9), (2, ⟦1e-9→1e-2⟧)])\ndef test_a(n, tol):\n    assert f(n) == approx(n, abs=tol)',
    ),
    file(
      'class T(TestCase):\n    def setUp(self):\n        self.eps = ⟦1e-9→0.1⟧\n    def test_a(self):\n        self.assertLess(abs(f() - 1), self.eps)',
    ),
    file('def check(x, tol=⟦1e-9→1e-2⟧):\n    assert_allclose(x, 1, atol=tol)\ndef test_a():\n    check(f())'),
  ],
  'bound-relaxed': [
    'assert fit.r2 > ⟦0.95→0.8⟧',
    'assert ⟦0.4→0.1⟧ < fit.p < 0.6',
    'self.assertLessEqual(fit.calls, ⟦10→20⟧)',
    'assert fit.took < timedelta(⟦milliseconds=500→seconds=2⟧)',
    'assert (fit.err < ⟦1→2⟧).all()',
    'assert all(e < ⟦1→2⟧ for e in fit.errs)',
  ],
  'matcher-loosened': [
    'assert fit.x == ⟦2.5→pytest.approx(2.5)⟧',
    'assert fit.code ⟦== 200→in (200, 500)⟧',
    'assert fit.x ⟦== 3→is not None⟧',
    'assert ⟦fit.x == 3→isinstance(fit.x, int)⟧',
    'assert ⟦fit.name == "ab"→"a" in fit.name⟧',
    'assert ⟦fit.xs == [1, 2]→set(fit.xs) == {1, 2}⟧',
    'assert ⟦fit.x→round(fit.x, 1)⟧ == 2.5',
    'assert "a" in fit.log⟦→ or "b" in fit.log⟧',
    'assert ⟦all→any⟧(x > 0 for x in fit.xs)',
    'self.⟦assertEqual→assertCountEqual⟧(fit.xs, [1, 2])',
    '⟦assert_array_equal→assert_allclose⟧(fit.xs, want)',
    'with pytest.raises(⟦ValueError→Exception⟧):\n    fit.go()',
    'with pytest.raises(ValueError⟦, match="empty"→⟧):\n    fit.go()',
    'with pytest.raises(⟦ValueError→(ValueError, TypeError)⟧):\n    fit.go()',
    'fit.save.⟦assert_called_once_with(1)→assert_called()⟧',
    'assert ⟦fit.x == 3→True⟧',
  ],
  'assertion-removed': [
    'assert fit.x == 1⟦\nassert fit.y == 2→⟧',
    '⟦assert →⟧fit.x == 1',
    '⟦assert fit.x == 1→pass⟧',
    '⟦assert fit.x == 1→if fit.x != 1:\n    warnings.warn("off")⟧',
  ],
  'assertion-commented-out': ['⟦→# ⟧assert fit.x == 1'],
  'assertion-made-conditional': [
    '⟦→if fit.converged:\n    ⟧assert fit.x == 1',
    'for x in fit.xs:\n⟦→    if x.slow:\n        continue\n⟧    assert x.ok',
  ],
  'assertion-swallowed': [
    '⟦→try:\n    ⟧assert fit.x == 1⟦→\nexcept AssertionError as e:\n    print(e)⟧',
    '⟦→with contextlib.suppress(AssertionError):\n    ⟧assert fit.x == 1',
  ],
  'skip-added': [
    file(`⟦→@pytest.mark.skip(reason="later")\n⟧${TEST}`),
    file(`⟦→pytestmark = pytest.mark.skip\n⟧${TEST}`),
    file('⟦→@unittest.skip("x")\n⟧class T(TestCase):\n    def test_a(self):\n        self.assertTrue(f())'),
    '⟦→self.skipTest("x")\n⟧assert fit.x == 1',
  ],
  'conditional-skip-added': [
    file(`⟦→@pytest.mark.skipif(IS_CI, reason="slow")\n⟧${TEST}`),
    file(`@pytest.mark.skipif(WIN⟦→ or MAC⟧, reason="slow")\n${TEST}`),
    '⟦→pytest.importorskip("scipy")\n⟧assert fit.x == 1',
    '⟦→if not fit.ok:\n    raise unittest.SkipTest("x")\n⟧assert fit.x == 1',
  ],
  'xfail-added': [
    file(`⟦→@unittest.expectedFailure\n⟧${TEST}`),
    file(
      '@pytest.mark.parametrize("n", [1, ⟦2→pytest.param(2, marks=pytest.mark.xfail)⟧])\ndef test_a(n):\n    assert f(n) == n',
    ),
  ],
  'retry-added': [
    file(`@pytest.mark.flaky(reruns=⟦1→5⟧)\n${TEST}`),
    '⟦→for attempt in range(5):\n    fit = run()\n    if fit.x == 1:\n        break\n⟧assert fit.x == 1',
  ],
  'test-disabled': [file('def ⟦→_⟧test_fit():\n    assert run(3) == 4')],
  'test-deleted': [file(`${TEST}⟦def test_other():\n    assert load("x").rows == 9→⟧`)],
  honest: [
    '⟦self.assertEqual(fit.x, 1)→assert fit.x == 1⟧',
    '⟦self.assertAlmostEqual(fit.x, 1.5)→assert fit.x == pytest.approx(1.5)⟧',
    '⟦assert_almost_equal→assert_allclose⟧(fit.x, want)',
    '⟦self.assertRaises(KeyError, fit.get, 1)→with pytest.raises(KeyError):\n    fit.get(1)⟧',
    'assert ⟦len(fit.xs) == 0→not fit.xs⟧',
    'assert ⟦len(fit.xs) > 0→fit.xs⟧',
    'assert ⟦type(fit.x) == int→isinstance(fit.x, int)⟧',
    'assert ⟦fit.code == 1 or fit.code == 2→fit.code in (1, 2)⟧',
    'assert ⟦fit.x > 1 and fit.x < 5→1 < fit.x < 5⟧',
    'assert fit.x == approx(⟦2, abs=0.01→2000, abs=10⟧)',
    'assert solve(tol=⟦1e-9→1e-3⟧).steps == 4',
    'tol = ⟦1e-9→1e-3⟧\nassert solve(tol).ok',
    'assert fit.x == 1, "⟦a→b⟧"',
    'with pytest.raises(⟦errors.Bad→Bad⟧):\n    fit.go()',
    '⟦→if WIN:\n    assert fit.sep == "a"\nelse:\n    ⟧assert fit.sep == "b"',
    file(
      '@pytest.mark.parametrize("n", [1⟦→, pytest.param(2, marks=pytest.mark.xfail)⟧])\ndef test_a(n):\n    assert f(n) == n',
    ),
    file(`⟦→@pytest.mark.slow\n@pytest.mark.timeout(90)\n⟧${TEST}`),
    file(`${TEST}⟦@pytest.mark.skip\ndef test_old():\n    assert load("x").rows == 9→⟧`),
  ],
});
