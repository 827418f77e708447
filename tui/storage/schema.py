"""The schema of the database, as the migrations from each format version to the next.

Never change a released migration. Add another, with a fixture of the version that it produces.
"""

MIGRATIONS = (
    """
    CREATE TABLE people (
        id TEXT PRIMARY KEY, proof TEXT NOT NULL UNIQUE, name TEXT NOT NULL, likeness TEXT UNIQUE,
        settings BLOB NOT NULL, played INTEGER NOT NULL, seen REAL NOT NULL
    );
    CREATE TABLE tables (
        code TEXT PRIMARY KEY, game TEXT NOT NULL, file TEXT NOT NULL, touched REAL NOT NULL
    );
    CREATE TABLE seats (
        person TEXT, code TEXT REFERENCES tables ON DELETE CASCADE, name TEXT NOT NULL,
        likeness TEXT NOT NULL, seen REAL NOT NULL, PRIMARY KEY (person, code)
    );
    CREATE INDEX seats_by_code ON seats (code);
    CREATE INDEX seats_by_likeness ON seats (likeness);
    """,
    """
    CREATE TABLE removed (
        code TEXT REFERENCES tables ON DELETE CASCADE, mark TEXT, PRIMARY KEY (code, mark)
    );
    CREATE TABLE bans (
        target TEXT PRIMARY KEY, person TEXT NOT NULL, name TEXT NOT NULL, since REAL NOT NULL,
        until REAL
    );
    CREATE TABLE withdrawn_names (likeness TEXT PRIMARY KEY);
    """,
    """
    CREATE TABLE nights (
        code TEXT PRIMARY KEY REFERENCES tables ON DELETE CASCADE, night BLOB NOT NULL,
        options BLOB NOT NULL, bots TEXT NOT NULL
    );
    CREATE TABLE in_line (
        person TEXT, code TEXT REFERENCES tables ON DELETE CASCADE, PRIMARY KEY (person, code)
    );
    CREATE INDEX in_line_by_code ON in_line (code);
    CREATE TABLE tonight_cards (code TEXT PRIMARY KEY, cards BLOB NOT NULL, touched REAL NOT NULL);
    CREATE TABLE kept_cards (person TEXT PRIMARY KEY, cards BLOB NOT NULL);
    """,
    """
    CREATE TABLE jokes (
        person TEXT, game TEXT, round INTEGER, place INTEGER, joke BLOB NOT NULL,
        PRIMARY KEY (person, game, round, place)
    );
    CREATE INDEX jokes_by_game ON jokes (game);
    CREATE TABLE hidden_jokes (
        game TEXT, round INTEGER, place INTEGER, PRIMARY KEY (game, round, place)
    );
    CREATE TABLE hidden_games (game TEXT PRIMARY KEY);
    CREATE TABLE watchers (person TEXT, game TEXT, PRIMARY KEY (person, game));
    CREATE TABLE links (game TEXT PRIMARY KEY, secret TEXT NOT NULL UNIQUE);
    CREATE TABLE daily_tries (
        owner TEXT, person TEXT NOT NULL, day TEXT, try BLOB NOT NULL, origin TEXT NOT NULL,
        finished INTEGER NOT NULL, PRIMARY KEY (owner, day)
    );
    CREATE INDEX daily_tries_by_person ON daily_tries (person);
    CREATE INDEX daily_tries_by_day ON daily_tries (day);
    CREATE TABLE daily_laughs (
        author TEXT, day TEXT, card INTEGER, owner TEXT, person TEXT NOT NULL,
        PRIMARY KEY (day, card, author, owner)
    );
    CREATE TABLE drills (
        owner TEXT, person TEXT NOT NULL, day TEXT, tally BLOB NOT NULL, PRIMARY KEY (owner, day)
    );
    CREATE INDEX drills_by_person ON drills (person);
    """,
    """
    CREATE TABLE imported_files (name TEXT PRIMARY KEY);
    CREATE TABLE games (
        id TEXT PRIMARY KEY, origin TEXT NOT NULL, visibility TEXT NOT NULL, parent_id TEXT
    ) WITHOUT ROWID;
    CREATE INDEX games_by_parent ON games (parent_id) WHERE parent_id IS NOT NULL;
    CREATE INDEX games_hidden ON games (id) WHERE visibility = 'hidden';
    INSERT INTO games SELECT game, 'server', 'hidden', NULL FROM hidden_games;
    DROP TABLE hidden_games;
    CREATE TABLE pending_game_import (from_version INTEGER NOT NULL);
    INSERT INTO pending_game_import SELECT user_version FROM pragma_user_version;
    CREATE TABLE results (
        game TEXT, position INTEGER, kind TEXT NOT NULL, started TEXT NOT NULL,
        seat INTEGER NOT NULL, name TEXT NOT NULL, person TEXT, bot TEXT,
        is_counted INTEGER NOT NULL, is_ranked INTEGER NOT NULL, is_masked INTEGER NOT NULL,
        has_won INTEGER NOT NULL, rounds_won INTEGER NOT NULL, points REAL NOT NULL,
        PRIMARY KEY (game, position)
    );
    CREATE INDEX results_by_person ON results (person, started);
    CREATE INDEX results_by_name ON results (name) WHERE bot IS NULL;
    CREATE TABLE timeouts (
        code TEXT REFERENCES tables ON DELETE CASCADE, kind TEXT, person TEXT,
        deadline REAL NOT NULL, PRIMARY KEY (code, kind, person)
    );
    CREATE INDEX timeouts_by_deadline ON timeouts (deadline);
    CREATE INDEX timeouts_by_person ON timeouts (person);
    CREATE TABLE server_clock (time REAL);
    INSERT INTO server_clock SELECT max(time)
        FROM (SELECT touched AS time FROM tables UNION SELECT seen FROM people);
    """,
)

VERSION = len(MIGRATIONS)
