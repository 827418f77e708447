"""Word lists that any answer template can use as a slot: "my pet {animal}"."""

from engine.words.answer_templates import WordLists


def _split_items(text: str) -> tuple[str, ...]:
    """Return the comma-separated items of `text`, stripped."""
    return tuple(item.strip() for item in text.split(","))


# Every item of mood, animal, object and job starts with a consonant, so "a" can precede it.
WORD_LISTS: WordLists = {
    "mood": _split_items(
        """grumpy, nervous, smug, sleepy, haunted, soggy, confused, suspicious, dramatic, polite,
        retired, rented, tiny, sulking, stolen, homesick"""
    ),
    "animal": _split_items(
        """goose, hamster, llama, sloth, walrus, ferret, toad, badger, moose, pigeon, lobster,
        snail, goat, weasel, penguin, raccoon, tortoise, hedgehog"""
    ),
    "food": _split_items(
        """soup, gravy, cheese, toast, custard, mustard, cabbage, porridge, spinach, pudding,
        lasagna, oatmeal, coleslaw, garlic, meatloaf, lettuce"""
    ),
    "object": _split_items(
        """toaster, spoon, trombone, ladder, sock, doormat, stapler, bucket, teapot, plunger,
        kazoo, mop, canoe, sandal, whistle, lampshade"""
    ),
    "job": _split_items(
        """plumber, dentist, wizard, pirate, clown, mime, lawyer, librarian, magician, waiter,
        lifeguard, butler"""
    ),
}
