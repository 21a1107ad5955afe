import pytest

PROSE = "Some words of running text fill the lines of this page. " * 4


@pytest.mark.parametrize(("sign", "is_bullet"), [("►", True), ("▶", True), ("&gt;", False), ("<b>&gt;</b>", False)])
def test_a_pointer_is_a_bullet_but_a_relation_is_not(browser, reader, sign, is_bullet):
    with browser.new_page() as shown:
        lines = "".join(f"<p>{sign}&ensp;{age} years of age and over</p>" for age in (18, 40, 65))
        shown.set_content(f"<body style=\"font: 11pt 'DejaVu Sans'; margin: 60pt\"><p>{PROSE}</p>{lines}")
        markdown = reader.read_document(shown.pdf()).markdown
    assert ("- 40 years" in markdown) == is_bullet
