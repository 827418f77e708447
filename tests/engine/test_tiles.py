from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import Illegal
from engine.words.tiles import check_tiles, choose_tiles

# Duplicated from the rules, so that the brute-force search shares no table with the engine.
TURNED_CHARACTERS = {"M": "WE", "W": "ME", "E": "MW3", "N": "Z", "Z": "N2", "O": "0", "A": ""}


def compute_min_cost(text, tiles, turning):
    """Return the minimum (blanks, turns) to spell `text` from `tiles`, or None if impossible."""
    if not text:
        return 0, 0
    costs = []
    for tile in set(tiles):
        turned = turning and text[0] in TURNED_CHARACTERS.get(tile, "")
        if tile in (text[0], "_") or turned:
            remaining_cost = compute_min_cost(text[1:], tiles.replace(tile, "", 1), turning)
            if remaining_cost is not None:
                costs.append((remaining_cost[0] + (tile == "_"), remaining_cost[1] + turned))
    return min(costs, default=None)


@settings(max_examples=1500)
@given(st.text("MWE3NZ20A4", min_size=1, max_size=6), st.text("MWENZOA", max_size=7), st.booleans())
def test_tile_choice_cost_matches_brute_force(text, rack, turning):
    try:
        tiles = choose_tiles(text, rack, turning)
    except Illegal:
        cost = None
    else:
        check_tiles(text, tiles, rack, turning)
        turns = sum(tile not in (char, "_") for char, tile in zip(text, tiles, strict=True))
        cost = tiles.count("_"), turns
    assert cost == compute_min_cost(text, rack + "__", turning)
