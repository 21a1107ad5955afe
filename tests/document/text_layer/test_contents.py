def test_each_entry_of_the_contents_is_a_line_with_its_page(reader, compile_latex):
    entries = [
        ("1.1", "Sums", 3),
        ("1.2", r"The function max\_of", 8),
        ("1.3", "Roots of $x^2+1$", 14),
        ("1.4", "End", 15),
    ]
    lines = "".join(
        rf"\contentsline{{subsection}}{{\numberline{{{n}}}{title}}}{{{page}}}{{}}" for n, title, page in entries
    )
    source = r"\documentclass{article}\pagestyle{empty}\begin{document}" + lines + r"\end{document}"
    assert reader.read_document(compile_latex(source)).markdown.split("\n\n") == [
        "1.1 Sums … 3",
        "1.2 The function max_of … 8",
        "1.3 Roots of $x^{2}+1$ … 14",
        "1.4 End … 15",
        "",
    ]
