"""How sentences end, and how captions, items and sections begin."""

import re

RAISED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹"
SENTENCE_END = re.compile(r"(?<!\We\.g|\Wi\.e|\WFig|resp)(?<!\bcf|\bEq|\bvs)[.!?:;。！？：；□■∎][\"'’”)\]]*$")
CAPTION = re.compile(
    r"(?i:(?P<figure>Fig(?:ure|ura)?|Abb(?:ildung)?|Рис(?:унок)?|[图図])|(?P<table>Tab(?:le|leau|la|ela|ell[ae])?|Cuadro|Quadro|Таблица|表)|(?P<algorithm>Algorithm))"
    r"\.? ?[\dIVX][\dIVX.]*(?![\w.]*[ ,;)]+[a-z])"
)
MARKER = re.compile(
    r"(?:[•◦▪▫■●○‣⁃∙·▶►▸➢➤❑❏❖◆\ue000-\uf8ff]\s*|[-–−*∗]\s+"
    r"|(?P<printed>[□☐☑☒✓✔✗✘]|\((?:\d{1,2}|[a-z]|[ivx]{1,4})\)|(?:\d{1,3}|[a-z]|[ivx]{1,4})[.)]|\[\d{1,3}\]|\d{1,2}:)\s+)(?=\S)"
)
SECTION = re.compile(r"(?:\d+|[A-Z](?=\.\d))(?P<subsections>(?:\.\d+)*)\.?\s")
