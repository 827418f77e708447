"""ASCII art fallbacks, for terminals that lack the half blocks that small pixel art needs."""


def _split_sprite_sheet(sheet: str) -> list[list[str]]:
    """Split `sheet` into its semicolon-separated, side-by-side drawings, each a list of lines."""
    rows = [row.split(";")[1:-1] for row in sheet.strip().splitlines()]
    return [list(lines) for lines in zip(*rows, strict=True)]


_LETTERS = r"""
    ; __  ; __  ; ___ ; __  ; ___ ; ___ ; __  ;     ; ___ ;  __ ;     ;     ;     ;
    ;|__| ;|__) ;/    ;|  \ ;|__  ;|__  ;/ __ ;|__| ;  |  ;   | ;|_/  ;|    ;|\/| ;
    ;|  | ;|__) ;\___ ;|__/ ;|___ ;|    ;\__/ ;|  | ; _|_ ;\__/ ;| \  ;|___ ;|  | ;
""", r"""
    ;     ; __  ; __  ; __  ; __  ; ___ ;_____;     ;     ;     ;     ;     ; ___ ;
    ;|\ | ;/  \ ;|__) ;/  \ ;|__) ;(__  ;  |  ;|  | ;\  / ;|  | ; \_/ ; \_/ ;  _/ ;
    ;| \| ;\__/ ;|    ;\__X ;|  \ ;___) ;  |  ;\__/ ; \/  ;|/\| ; / \ ;  |  ; /__ ;
""", r"""
    ;  _  ;     ;  _  ;  _  ;     ;  _  ;  _  ; __  ;  _  ;  _  ;  |  ;
    ; |/| ; /|  ;  _) ;  _) ; |_| ; |_  ; |_  ;   / ; (_) ; (_| ;  |  ;
    ; |_| ; _|_ ; /__ ;  _) ;   | ;  _) ; |_) ;  /  ; (_) ;  _| ; \|/ ;
"""  # fmt: skip
LETTERS = dict(
    zip(
        "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789↓",
        (drawing for sheet in _LETTERS for drawing in _split_sprite_sheet(sheet)),
        strict=True,
    )
)

PIG, PIG_SPITTING, SKUNK = _split_sprite_sheet(r"""
    ;  /\.--------./\  ;  /\.--------./\  ;              .-##-.  ~ ;
    ;  /   o    o   \  ;  /   > __ <   \  ;  /\ /\      /###.-'   ~;
    ; | *  .----.  * | ; | *  ( oo )  * | ; ( o#o )#####%#/      ~ ;
    ; |    ( oo )    | ; |   .------.   | ;  \_v_/        )        ;
    ;  '------------'  ;  '--|______|--'  ;     |_||_|-|_|         ;
""")

APPLE, PUDDLE, CROWN, PIG_FACE = _split_sprite_sheet(r"""
    ; _,/_ ;     .  ;|\/\/\/|;^----^;
    ;(    ); ~~~~~  ;|______|;|o  o|;
    ; \__/ ;~~~~~~~~;        ;'(oo)';
""")

ANIMALS = _split_sprite_sheet(r"""
    ; __.----.__ ;  (\    /)  ;  (o)__(o)  ; |\______/| ; (_).--.(_) ;
    ;(  |o  o|  );   \\__//   ; /        \ ; | o    o | ;  / o  o \  ;
    ; \_/\  /\_/ ;  ( o  o )  ;( \______/ );  \      /  ; |  (  )  | ;
    ;     \ \_)  ;  =\_ww_/=  ; '--------' ;   '-\/-'   ;  \__\/__/  ;
""")

BLANK_DIE, STINKER_DIE, APPLE_DIE, MUD_DIE = _split_sprite_sheet(r"""
    ;.------.;.^----^.;.------.;.------.;
    ;|      |;| o  o |;| _,/_ |;| ~~~~ |;
    ;|      |;| (oo) |;|(____)|;|~~~~~~|;
    ;'------';'------';'------';'------';
""")
