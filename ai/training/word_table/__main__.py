"""`python -m ai.training.word_table`"""

import numpy as np

from ai.training.word_table import sources, vectors, vocabulary
from ai.words.scoring.word_table import (
    MAX_WORD_LENGTH,
    ROW_BITS,
    TABLE_FILE,
    WordTable,
    compute_pair_key,
)


def main() -> None:
    costs = vocabulary.select_words(
        sources.load_word_counts(),
        sources.load_lexicon(),
        sources.load_everyday_words(),
        sources.load_rude_words(),
    )
    words = list(costs)
    if len(words) > 1 << ROW_BITS:
        raise SystemExit(f"{len(words):,} words are too many for {ROW_BITS}-bit rows.")
    rows = {word: row for row, word in enumerate(words)}
    pairs = [
        compute_pair_key(rows[a], rows[b])
        for a, b in sources.load_word_pairs()
        if a in rows and b in rows
    ]
    WordTable(
        spellings=np.array(words, dtype=f"S{MAX_WORD_LENGTH}"),
        costs=np.array(list(costs.values()), dtype=np.float16),
        vectors=vectors.compress_vectors(vectors.encode_words(words)),
        pairs=np.array(sorted(pairs), dtype=np.uint32),
        letter_costs=vocabulary.compute_letter_costs(words),
    ).save_arrays(TABLE_FILE)
    print(f"{TABLE_FILE.name}: {len(words):,} words, {TABLE_FILE.stat().st_size / 1e6:.1f} MB")


if __name__ == "__main__":
    main()
