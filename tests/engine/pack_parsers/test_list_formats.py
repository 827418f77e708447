"""Card lists as real applications export them, each with its expected parse result."""

import csv
import io
import json

import pytest

from engine.words.pack_loader import parse_pack_bytes, parse_pack_text

SHED, BOAT = "What Grandpa keeps in the shed", "The worst name for our boat"
LATE = 'Sorry, the sign said "No ____"'
PROMPTS_ONLY = {SHED: (), BOAT: ()}
WITH_ANSWERS = {SHED: ("old jam", "his teeth"), BOAT: ()}
THREE_CARDS = {SHED: ("old jam", "his teeth"), LATE: (), BOAT: ("sinky",)}


def parse_list(text, file_name="ours.txt"):
    """Parse `text` with its SHED and BOAT placeholders expanded, asserting that it has no
    errors.
    """
    for placeholder, prompt in {"SHED": SHED, "BOAT": BOAT}.items():
        text = text.replace(placeholder, prompt)
    result = parse_pack_bytes(text.encode(), file_name)
    assert not result.errors
    return result


def get_cards(result):
    """Return the answers of each parsed card, keyed by prompt."""
    return {card.prompt: card.answers for card in result.cards}


def get_warning_lines(result):
    return [warning.line for warning in result.warnings]


OUTLINES = {
    "word": "·\tSHED\no\told jam\no\this teeth\n·\tBOAT",
    "word-spaces": "\uf0b7     SHED\no   old jam\n\uf0a7  his teeth\n\uf0b7     BOAT",
    "word-numbers": "1.\tSHED\na.\told jam\nb.\this teeth\n2.\tBOAT",
    "docs": "●\tSHED\n○\told jam\n○\this teeth\n●\tBOAT",
    "notes": "\t•\tSHED\n\t\t◦\told jam\n\t\t◦\this teeth\n\t•\tBOAT\n\ufffc",
    "letters": "1) SHED\na) old jam\nb) his teeth\n2) BOAT",
    "capitals": "A. SHED\n    i. old jam\n    ii. his teeth\nB. BOAT",
    "roman": "I. SHED\n    A. old jam\n    B. his teeth\nII. BOAT",
    "legal": "1. SHED\n1.1 old jam\n1.2 his teeth\n2. BOAT",
    "tight": "1.SHED\n  -old jam\n  -his teeth\n2.BOAT",
    "dashed-numbers": "1 - SHED\n  old jam\n  his teeth\n2 - BOAT",
    "tasks": "- [ ] SHED\n  - [x] old jam\n  - his teeth\n- [X] BOAT\n- [ ] ",
    "boxes": "☐ SHED\n    old jam\n    his teeth\n☑ BOAT",
    "bold": "**1. SHED**\n   - old jam\n   - his teeth\n\n**2. BOAT**",
    "short-indent": "1. SHED\n  - old jam\n  - his teeth\n2. BOAT",
    "deep-indent": "SHED\n\n    old jam\n    his teeth\n\nBOAT",
    "labels": "Q: SHED\nA: old jam\nA: his teeth\n\nQ: BOAT",
    "listed": "1. **Prompt:** SHED\n   **Answers:** old jam, his teeth\n2. **Prompt:** BOAT",
    "label-above": "- SHED\n  - Example answers:\n    - old jam\n    - his teeth\n- BOAT",
    "sections": "# Ours\n## Home\n- SHED\n  - old jam\n  - his teeth\n***\n### Away\n- BOAT",
    "underlined": "Ours\n====\n\nSHED\n  old jam\n  his teeth\n\n_____\n\nBOAT",
    "front": "---\ntags:\n  - games\ntitle: Ours\n---\n- SHED\n\t- old jam\n\t- his teeth\n- BOAT",
    "pictures": "![us](us.png)\n![[us.png]]\n[SHED](http://a)\n old jam\n his teeth\nBOAT",
    "fenced": "```text\nSHED\n  old jam\n  his teeth\nBOAT\n```",
}  # fmt: skip


@pytest.mark.parametrize("file_name", ["ours.txt", "ours.md"])
@pytest.mark.parametrize("text", OUTLINES.values(), ids=OUTLINES)
def test_unambiguous_outline_parses_without_warnings(text, file_name):
    for variant in (text, text.replace("\n", "\r\n")):
        result = parse_list(variant, file_name)
        assert (get_cards(result), get_warning_lines(result)) == (WITH_ANSWERS, [])


AMBIGUOUS_LISTS = [
    ("Our family cards\nSHED\nBOAT", PROMPTS_ONLY, [1]),
    ("Prompts:\n\nSHED\nBOAT", PROMPTS_ONLY, [1]),
    ("Christmas at Gran's\nBy the cousins\n\n1. SHED\n2. BOAT", PROMPTS_ONLY, [1, 2]),
    ("Holiday\n-------\nSHED\nBOAT", PROMPTS_ONLY, [1]),
    ("Home:\n- SHED\n\nAway:\n- BOAT", PROMPTS_ONLY, [1, 4]),
    (
        "**Home**\n\n1. SHED\n   - old jam\n   - his teeth\n\n**Away**\n\n2. BOAT",
        WITH_ANSWERS,
        [1, 7],
    ),
    ("- Home\n  - SHED\n    - old jam\n    - his teeth\n- Away\n  - BOAT", WITH_ANSWERS, [1, 5]),
    (
        "Sure! Here are two prompts:\n\n1. SHED\n2. BOAT\n\nWant me to write more?",
        PROMPTS_ONLY,
        [1, 6],
    ),
    ('Here you go:\n```json\n["SHED", "BOAT"]\n```\nEnjoy!', PROMPTS_ONLY, [1, 5]),
    ("SHED\n* old jam\n* his teeth\nBOAT", WITH_ANSWERS, [2]),
    ("1. SHED\n- Old jam\n- His teeth\n2. BOAT", WITH_ANSWERS, [2]),
    ("SHED\n- BOAT", PROMPTS_ONLY, [2]),
    ("SHED\n- jam\nBOAT\n- Why me?", {SHED: ("jam",), BOAT: ("why me?",)}, [2]),
    ("Worst pet\n- Slug\nSHED\n- Gin", {"Worst pet": ("slug",), SHED: ("gin",)}, [2]),
    ("Our cards\n1. Worst pet\n2. Bad hat", {"Worst pet": (), "Bad hat": ()}, [1]),
    ("Bad pet\n\nSHED\nBOAT", {"Bad pet": (), **PROMPTS_ONLY}, [1]),
    ("1. SHED\n2. BOAT\nWhy me?", {**PROMPTS_ONLY, "Why me?": ()}, [3]),
    ("Game Night 2026\nSHED\nBOAT\nhttps://a.test", PROMPTS_ONLY, [1]),
    ("HOME\nSHED\n\nAway:\nBOAT", PROMPTS_ONLY, [1, 4]),
    ("### 1. SHED\n- old jam\n- his teeth\n### Why me?\n- BOAT", WITH_ANSWERS, [1]),
    ('"SHED",\n"BOAT"', PROMPTS_ONLY, [1]),
    ("SHED\n BOAT", {SHED: (BOAT.lower(),)}, [2]),
]


@pytest.mark.parametrize("file_name", ["ours.txt", "ours.md"])
@pytest.mark.parametrize(("text", "expected", "warning_lines"), AMBIGUOUS_LISTS)
def test_ambiguous_line_produces_a_warning(text, expected, warning_lines, file_name):
    result = parse_list(text, file_name)
    assert (get_cards(result), get_warning_lines(result)) == (expected, warning_lines)
    assert (
        get_cards(parse_list(text.replace("\n", "\n\n"), "ours.txt")) == expected or "---" in text
    )


PROMPTS = [
    "____ and ____", "____'s best ____.", '"____" or "____"?', "Why _? Because _.", "2 * 3 * 4",
    "What the f**k is s**t", "<name> did what?", "E. coli's diary", "3 - 0 down, you say",
    "Fish & chips & ____", "R&D's worst idea", "Dear diary:", "[Laughs] Then what?",
    "Sorry, I was late", "Rejected greeting cards", "Question: why?", "Here is what Gran said",
    '"Hello" in Martian', "o tempora", "#1 rule of camp", "Tea; or ____",
    "Questions for Santa", "My worst school questions",
]  # fmt: skip


@pytest.mark.parametrize(
    ("file_name", "serialize"),
    [
        ("ours.txt", "\n".join),
        ("ours.md", "\n".join),
        ("ours.md", lambda prompts: "\n".join(f"- {prompt}" for prompt in prompts)),
        ("ours.md", lambda prompts: "|Prompt|\n|--|\n" + "\n".join(f"|{p}|" for p in prompts)),
        ("ours.csv", "\n".join),
        ("ours.json", json.dumps),
    ],
)
def test_prompt_text_that_resembles_markup_is_preserved(file_name, serialize):
    assert list(get_cards(parse_list(serialize(PROMPTS), file_name))) == PROMPTS
    for prompt in PROMPTS:
        assert list(get_cards(parse_list(serialize([prompt, BOAT]), file_name))) == [prompt, BOAT]


@pytest.mark.parametrize(
    ("markdown", "prompt"),
    [
        (r"Gran hid \_\_\_\_ again\!", "Gran hid ____ again!"),
        ("**____ is _so_ `good`**", "____ is so good"),
        ("__Fish__ &amp; <u>chips</u> <!-- old -->", "Fish & chips"),
        ("[[Gran|Nan]] and [[Bob]] at ==sea==[^1]", "Nan and Bob at sea"),
        ("See [the shed][1] ![x](x.png) ~~now~~\n\n[1]: https://a.test", "See the shed"),
        (f"{SHED} behind the house at the far end\n  of the lane", None),
    ],
)
def test_markdown_is_reduced_to_its_rendered_text(markdown, prompt):
    assert list(get_cards(parse_list(f"- {markdown}", "ours.md"))) == [
        prompt or " ".join(markdown.split())
    ]


@pytest.mark.parametrize("file_name", ["ours.txt", "ours.csv", "ours.md"])
def test_bold_markers_are_stripped_and_entities_decoded(file_name):
    assert get_cards(parse_list("**Fish** &amp; chips", file_name)) == {"Fish & chips": ()}


def test_standalone_accent_in_an_answer_becomes_an_apostrophe():
    for text in ("Why?\n  Gran´s", '[[card]]\nprompt = "Why?"\nanswers = ["Gran´s"]'):
        assert get_cards(parse_list(text)) == {"Why?": ("gran's",)}


ROWS = [[SHED, "old jam", "his teeth"], [LATE, "", ""], [BOAT, "sinky", ""]]
HEADER = ["Prompt", "Answer 1", "Answer 2"]
SHEETS = {
    "header": [HEADER, *ROWS],
    "no-header": ROWS,
    "ragged": [[cell for cell in row if cell] for row in ROWS],
    "shouting": [[" QUESTIONS ", "EXAMPLE #1", "example_2"], *ROWS],
    "reordered": [[row[1], row[2], row[0]] for row in (HEADER, *ROWS)],
    "title": [["Summer at the lake", "", ""], ["", "", ""], HEADER, *ROWS],
    "numbers-title": [["Table 1"], *ROWS],
    "unpadded-title": [["At the lake"], *ROWS],
    "prompts-last": [[row[1], row[2], row[0]] for row in ROWS],
    "margins": [[""] * 5, *(["", *row, ""] for row in (HEADER, *ROWS)), [""] * 5],
    "index": [["", *HEADER], *([str(n), *row] for n, row in enumerate(ROWS))],
    "bare-index": [[str(n), *row] for n, row in enumerate(ROWS, start=1)],
    "card-number": [["Card", *HEADER], *([str(n), *row] for n, row in enumerate(ROWS))],
    "asides": [["Category", *HEADER, "Added by"], *(["Home", *row, "Gran"] for row in ROWS)],
    "bare-category": [["Home", *row] for row in ROWS],
    "unheaded-answers": [["Prompt", "Answers", ""], *ROWS],
    "header-again": [HEADER, ROWS[0], [], HEADER, *ROWS[1:]],
    "foreign": [["Kysymys", "Vastaus 1", "Vastaus 2"], *ROWS],
    "one-cell": [["Prompt", "Answers"], [SHED, "old jam, his teeth"], [LATE, "-"], ROWS[2][:2]],
    "line-breaks": [
        ["Prompt", "Answer"], [SHED.replace(" in", "\nin"), "old jam\nhis teeth"], [LATE], ROWS[2]
    ],
    "merged": [HEADER[:2], [SHED, "old jam"], ["", "his teeth"], [LATE, ""], ROWS[2][:2]],
    "a-row-each": [HEADER[:2], [SHED, "old jam"], [SHED, "his teeth"], [LATE], ROWS[2][:2]],
    "form": [
        ["Timestamp", "What is your prompt?", "Answer 1", "Answer 2"],
        *(["1/2/2026 19:03:11", *row] for row in ROWS),
    ],
    "on-its-side": list(zip(*ROWS, strict=True)),
}  # fmt: skip


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("rows", SHEETS.values(), ids=SHEETS)
def test_sheet_parses_identically_with_any_separator(rows, separator):
    for quoting in (csv.QUOTE_MINIMAL, csv.QUOTE_ALL):
        csv.writer(out := io.StringIO(), delimiter=separator, quoting=quoting).writerows(rows)
        text = out.getvalue()
        assert get_cards(parse_list(text, "ours.csv")) == THREE_CARDS
        assert get_cards(parse_list(f"sep={separator}\r\n{text}", "ours.csv")) == THREE_CARDS
        assert get_cards(parse_pack_bytes(text.encode("utf-16"), "OURS.CSV")) == THREE_CARDS
        if separator == "\t" or HEADER in rows:
            assert get_cards(parse_pack_text(text)) == THREE_CARDS


@pytest.mark.parametrize(
    ("text", "expected", "warning_lines"),
    [
        ("Prompt, Answer 1, Answer 2\nSHED, old jam, his teeth\nBOAT", WITH_ANSWERS, []),
        ("Prompt,Answer\nWell, why?,because", {"Well, why?": ("because",)}, [2]),
        ("Well, why?\n1,000 uses for mud", {"Well, why?": (), "1,000 uses for mud": ()}, [1]),
        ('Prompt\tAnswer\n"Hi" in Martian\tblip', {'"Hi" in Martian': ("blip",)}, []),
        ('Prompt,Answer\n"Why?,a\nBOAT,b', {'"Why?': ("a",), BOAT: ("b",)}, [2]),
        ("Prompt,Mood\nSHED,silly\nBOAT,wet", PROMPTS_ONLY, [1]),
        ("Prompt\n<b>SHED</b>\nBOAT", PROMPTS_ONLY, []),
        ("Name,Tags\nSHED,home\nBOAT,", PROMPTS_ONLY, [1]),
        ("Type,Text\nPrompt,SHED\nResponse,jam\nPrompt,BOAT", PROMPTS_ONLY, [3]),
        ("Prompt (short),Answers (optional)\nSHED,old jam; his teeth\nBOAT,", WITH_ANSWERS, [2]),
        ("SHED,1\nBOAT,0", PROMPTS_ONLY, [1]),
        ("Worst gift,card\nBOAT,sinky", {"Worst gift": ("card",), BOAT: ("sinky",)}, [1]),
    ],
)
def test_handwritten_csv_gives_expected_cards_and_warnings(text, expected, warning_lines):
    result = parse_list(text, "ours.csv")
    assert (get_cards(result), get_warning_lines(result)) == (expected, warning_lines)


@pytest.mark.parametrize("file_name", ["ours.txt", "ours.md"])
def test_markdown_table_is_parsed_as_a_sheet(file_name):
    table = (
        "Some ideas from the car\n\n| # | **Prompt** | Example answers |\n|--:|:--|---|\n"
        '| 1 | SHED | old jam<br>his teeth |\n| 2 | Sorry, the sign said "No ____" | |\n'
        "| 3 | *BOAT* | sinky |\n\nThat is all."
    )
    result = parse_list(table, file_name)
    assert (get_cards(result), get_warning_lines(result)) == (THREE_CARDS, [1, 5, 9])


OBJECTS = [{"prompt": SHED, "answers": ["old jam", "his teeth"]}, {"prompt": BOAT}]


@pytest.mark.parametrize("file_name", ["ours.txt", "ours.json"])
@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ([SHED, "", None, BOAT], PROMPTS_ONLY),
        (
            {"name": "Ours", "description": "All that we wrote down", "prompts": [SHED, BOAT]},
            PROMPTS_ONLY,
        ),
        (
            {"blackCards": [{"text": SHED, "pick": 1}, {"text": BOAT}], "whiteCards": ["x"]},
            PROMPTS_ONLY,
        ),
        ([{"name": "A", "black": [{"text": SHED}]}, {"name": "B", "black": [BOAT]}], PROMPTS_ONLY),
        ({"Home life": [SHED], "Away": [BOAT]}, PROMPTS_ONLY),
        ({"1": SHED, "2": BOAT}, PROMPTS_ONLY),
        ({"data": {"items": OBJECTS}}, WITH_ANSWERS),
        (
            {"version": 1, "cards": OBJECTS, "notices": [{"line": 1, "text": "No card"}]},
            WITH_ANSWERS,
        ),
        ({"categories": [{"name": "Home", "cards": OBJECTS}]}, WITH_ANSWERS),
        ({SHED: ["old jam", "his teeth"], BOAT: []}, WITH_ANSWERS),
        (
            [{"Answers": "old jam; his teeth", "ID": 1, "Question": SHED}, {"Question": BOAT}],
            WITH_ANSWERS,
        ),
        (
            [{"text": SHED, "examples": [{"text": "old jam"}, {"text": "his teeth"}]}, BOAT],
            WITH_ANSWERS,
        ),
        ([HEADER, *ROWS], THREE_CARDS),
        ([{"q": SHED, "a": ["old jam", "his teeth"]}, {"title": BOAT, "id": 2}], WITH_ANSWERS),
        ({"intro": "These are the ones we made", "list": [SHED, BOAT]}, PROMPTS_ONLY),
        ([{"type": "black", "text": SHED}, {"type": "white", "text": "jam"}, BOAT], PROMPTS_ONLY),
        ([{"prompt": "<i>Tea</i> &amp; ____", "answers": [42]}], {"Tea & ____": ("42",)}),
    ],
)
def test_json_cards_are_found_in_any_wrapper_structure(value, expected, file_name):
    for indent in (None, 2):
        assert get_cards(parse_list(json.dumps(value, indent=indent), file_name)) == expected


def test_json_lines_and_curly_quotes_are_parsed():
    assert get_cards(parse_list("\n".join(map(json.dumps, OBJECTS)), "ours.jsonl")) == WITH_ANSWERS
    assert get_cards(parse_list("[“SHED”, “BOAT”]")) == PROMPTS_ONLY


def test_single_column_pasted_from_a_sheet_is_unquoted():
    assert list(get_cards(parse_list('"Sorry, the sign said ""No ____"""\nBOAT'))) == [LATE, BOAT]


def test_toml_with_code_fence_and_no_break_space_is_parsed():
    assert get_cards(parse_list('```toml\n[[card]]\nprompt\xa0= "BOAT"\n```', "ours.toml")) == {
        BOAT: ()
    }


@pytest.mark.parametrize("text", ["SHED\tjam\nBOAT\nWhy?", "SHED,jam\nBOAT,\nWhy?"])
def test_pasted_rows_with_missing_cells_are_parsed(text):
    assert get_cards(parse_list(text)) == {SHED: ("jam",), BOAT: (), "Why?": ()}


def test_short_prompt_among_long_ones_is_not_treated_as_a_heading():
    assert list(get_cards(parse_list("SHED\nWhy?\nConfession:\nBOAT"))) == [
        SHED,
        "Why?",
        "Confession:",
        BOAT,
    ]
