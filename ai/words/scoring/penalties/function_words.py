"""English function words."""


def _parse_words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = _parse_words("a an the my your our their")
NEVER_LAST = ARTICLES | _parse_words("and or but if than very")
STAND_ALONE = _parse_words("me you him her us them no what who why how when where out here now")

FILLER = NEVER_LAST | _parse_words("""
    of as to in on at by for with from into is are was were be been it its this that these those
    so then there also just like really quite well um umm uh er erm
""")

FUNCTION_WORDS = FILLER | _parse_words("""
    i me you he him his she her we us they them im ive id youre hes shes theyre thats whats lets
    am do does did have has had can could will would shall should may might must
    no not dont doesnt didnt isnt wasnt arent cant wont
    what who which why how when where all any some too up out off over about here now
""")
