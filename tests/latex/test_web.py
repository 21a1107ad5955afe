"""KaTeX and MathJax accept whatever the search can write."""

import os
from pathlib import Path

import unrender
from unrender.latex.packages import packages_of

KATEX = Path(unrender.__file__).parent / "server/static/katex/katex.min.js"
MATHJAX = Path(os.environ.get("MATHJAX", "/usr/share/javascript/mathjax")) / "MathJax.js"
ERRORS = """async formulas => {
  const errors = [];
  for (const formula of formulas) {
    try { PARSE; } catch (error) {
      if (!error.restart) { errors.push(`${error.message} in ${formula}`); continue; }
      await new Promise(done => MathJax.Callback.After(done, error.restart));  // it loads a part of itself
      formulas.push(formula);
    }
  }
  return errors;
}"""


def complaints(page, parse, formulas):
    assert page.evaluate(ERRORS.replace("PARSE", parse), [r"\nonesuch x"])
    return page.evaluate(ERRORS.replace("PARSE", parse), formulas)


def test_katex_accepts_whatever_the_grammar_does(page, random_answers):
    page.add_script_tag(path=KATEX)
    parse = "katex.renderToString(formula, {displayMode: true, strict: false})"
    assert complaints(page, parse, random_answers(1000)) == []


def test_mathjax_accepts_whatever_the_grammar_does(page, random_answers, tmp_path):
    extensions = [f"{name}.js" for name in ("AMSmath", "AMSsymbols", "boldsymbol")]
    settings = f"MathJax = {{jax: ['input/TeX', 'output/NativeMML'], TeX: {{extensions: {extensions}}}}}"
    (tmp_path / "page.html").write_text(f"<script>{settings}</script><script src='{MATHJAX.as_uri()}'></script>")
    page.goto((tmp_path / "page.html").as_uri())
    page.evaluate(
        """new Promise(done => {
          document.body.innerHTML = '<script type="math/tex">x</script>';
          MathJax.Hub.Queue(["Typeset", MathJax.Hub], done);
        })"""
    )
    plain = [latex for latex in random_answers(1000) if not packages_of(latex)]  # the others need its extensions
    assert complaints(page, "MathJax.InputJax.TeX.Parse(formula).mml()", plain) == []
