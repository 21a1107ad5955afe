import pypdfium2
import pytest

NAMES = ("Ash", "Beech", "Cedar", "Elm", "Fir")
PROSE = "Some words of running text fill the lines of this page. " * 4


def markdown_of(reader, compile_latex, body):
    page = rf"\documentclass{{article}}\pagestyle{{empty}}\begin{{document}}{PROSE}\par {body}\par {PROSE}"
    return reader.read_document(compile_latex(page + r"\end{document}")).markdown


def test_terms_stay_beside_their_formulas_though_the_rows_touch(reader, compile_latex):
    rows = [("Mean of the sample", r"\frac{a+b}{2}"), ("Ratio", r"r=\frac{p}{q+1}"), ("Sum of both", "s=a+b")]
    table = r"\\".join(rf"{term}&$\displaystyle {formula}$" for term, formula in rows)
    markdown = markdown_of(reader, compile_latex, rf"\begin{{tabular}}{{ll}}{table}\end{{tabular}}")
    assert all(f"| {term} | ${formula}$ |" in markdown for term, formula in rows)


def test_a_third_column_is_not_merged_into_the_second(reader, compile_latex):
    table = r"\\".join(f"Mean of the sample&{word}&here" for word in ("small", "large", "right"))
    assert "small here |" not in markdown_of(reader, compile_latex, rf"\begin{{tabular}}{{lll}}{table}\end{{tabular}}")


def test_a_list_is_no_table(reader, compile_latex):
    items = r"\begin{enumerate}\item the first;\item the second;\item the third.\end{enumerate}"
    assert "2. the second;" in markdown_of(reader, compile_latex, items)


def test_dashes_in_a_pictured_cell_are_no_letters(reader, compile_latex):
    rows = r"\\".join(rf"Sample {name}&\texttt{{-{{}}-{{}}-{{}}-{{}}-{{}}-}}&2.98" for name in "ABCDE")
    table = rf"\begin{{tabular}}{{lll}}Name&Error&Level\\\hline {rows}\end{{tabular}}"
    pdf = compile_latex(rf"\documentclass{{article}}\begin{{document}}{PROSE}\par {table}\end{{document}}")
    picture = pypdfium2.PdfDocument(pdf)[0].render(200 / 72).to_pil()
    assert reader.read_document(picture).markdown.count("| ------ | 2.98 |") == 5


@pytest.mark.parametrize("width", ["2.2cm", "5cm"])
def test_dots_that_lead_to_the_next_cell_are_dropped(reader, compile_latex, width):
    rows = r"\\".join(rf"\makebox[{width}]{{{name}\dotfill}}&{n}.5&{n}0" for n, name in enumerate(NAMES, 1))
    markdown = markdown_of(
        reader, compile_latex, rf"\begin{{tabular}}{{lrr}}Tree&Age&Height\\\hline {rows}\end{{tabular}}"
    )
    assert "".join(f"| {name} | {n}.5 | {n}0 |\n" for n, name in enumerate(NAMES, 1)) in markdown


def test_a_label_that_has_a_row_to_itself_leaves_the_table_in_pipes(reader, compile_latex):
    rows = r"\\".join(rf"\quad {name} of the hills&{n}.5&{n}0" for n, name in enumerate(NAMES, 1))
    body = rf"Tree&Age&Height\\\hline\textbf{{North}}\\{rows}\\\textbf{{South}}\\{rows}"
    assert "| **South** |  |  |" in markdown_of(
        reader, compile_latex, rf"\begin{{tabular}}{{lrr}}\hline {body}\\\hline\end{{tabular}}"
    )
