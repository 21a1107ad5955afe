import io
import zipfile

import pytest

from unrender.writers import files

CODE = """def f(x_1):
    y = x_1**2 - 3*x_1   # it's <= 0

    return y / 2"""
PAGE = r"""\documentclass{article}\usepackage{listings}%s\pagestyle{empty}
\usepackage[paperwidth=14cm,paperheight=10cm,margin=1cm]{geometry}
\begin{document}%s\end{document}"""
PROSE = r"The function $f(x)=x^2$ is computed by a call such as \texttt{y=f(x+1)}, which is defined so:"
END = r"That is all, and more is found at the place that is named below.\par\texttt{https://example.org/a}"


@pytest.mark.parametrize(
    "listing",
    [
        "\\begin{verbatim}\n%s\n\\end{verbatim}",
        "\\begin{lstlisting}[basicstyle=\\ttfamily,numbers=left,numberstyle=\\tiny,frame=single]\n%s\n\\end{lstlisting}",
    ],
)
def test_code_is_kept_as_it_was_typed_and_is_no_maths(reader, compile_latex, listing):
    document = reader.read_document(compile_latex(PAGE % ("", f"{PROSE}\n{listing % CODE}\n{END}")))
    assert [block.kind for block in document.blocks] == ["paragraph", "code", "paragraph", "paragraph"]
    assert f"a call such as y=f(x+1), which is defined so:\n\n```\n{CODE}\n```" in document.markdown
    assert [formula.latex for formula in document.formulas] == ["f(x)=x^{2}"]
    word = zipfile.ZipFile(io.BytesIO(files.write(".docx", [(None, document.pages[0])], None)))
    assert b">    return y / 2<" in word.read("word/document.xml")


def test_typewritten_prose_is_no_listing(reader, compile_latex):
    text = "Some people write all of their letters, and even their books, in the type of an old machine. " * 4
    document = reader.read_document(compile_latex(PAGE % ("", r"\ttfamily\raggedright " + text)))
    assert document.markdown.strip() == text.strip()
