def lines(*placed):
    return " ".join(f"BT /F 9 Tf {x} {y} Td ({text}) Tj ET" for x, y, text in placed)


def test_a_blank_page_adds_nothing_but_furniture(reader, drawn_pdf):
    content = lines((40, 375, "A History of the Garden"), (400, 375, "Chapter 4"), (245, 20, "37"))
    document = reader.read_document(drawn_pdf(content + " 40 369 420 0.5 re f"))
    assert not document.markdown.strip()
    assert {block.kind for block in document.blocks} == {"furniture"}


def test_a_pages_only_line_is_kept(reader, drawn_pdf):
    assert "Appendix" in reader.read_document(drawn_pdf(lines((40, 375, "Appendix")))).markdown
