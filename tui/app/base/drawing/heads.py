"""The bot characters' heads: a large bitmap, a small bitmap and ASCII art for each.

A bitmap row that is half the picture's width is mirrored. Lower-case pixels are the eyes and mouth
at rest, which other moods replace. In ASCII art, 1 and 2 are the eyes and 3 is the mouth.
"""

from typing import NamedTuple

from tui.terminal.color_roles import ColorRole

PALETTE = {
    ".": ColorRole.BACKCLOTH, "K": ColorRole.FUR, "D": ColorRole.SLATE, "A": ColorRole.ASH,
    "W": ColorRole.DIE, "P": ColorRole.PIG, "N": ColorRole.SNOUT, "R": ColorRole.APPLE,
    "O": ColorRole.PEACH, "Y": ColorRole.GOLD, "T": ColorRole.TILE, "G": ColorRole.LIME,
    "F": ColorRole.MUD_LIGHT, "B": ColorRole.MUD, "S": ColorRole.SKY, "V": ColorRole.LILAC,
    "U": ColorRole.BACKCLOTH,
}  # fmt: skip


class HeadBitmap(NamedTuple):
    rows: str
    eye_columns: tuple[int, ...]  # the center column of each eye
    eye_row: int
    mouth_row: int | None  # None for a beak


class HeadArt(NamedTuple):
    color_role: ColorRole  # for the character's name and ASCII art
    skin_pixels: str  # the palette characters behind the eyes and behind the mouth
    large: HeadBitmap
    small: HeadBitmap
    ascii_template: str
    eye_pixel: str = "K"  # dark fur needs a light eye color


HEADS = {
    "Truffle": HeadArt(
        ColorRole.PIG,
        "PP",
        HeadBitmap("""
            .PPP..... .PNNPPPPP ..PPPPPPP ..PPPPPPP .PPPkkPPP .PPPkkPPP
            .PPPPPNNN .PNPPPNKN .PPPPPNNN ..PPPPkPP ...PPPPkk ..RWRWRWR
        """, (4, 12), 4, 9),
        HeadBitmap("NN... NPPPP .PPPP PPkPP PPPNN PPPNN .PPPP ..PPP", (2, 6), 3, 6),
        r"|\_---_/|;|  1 2  |;| ( oo) |; \__3__/ ",
    ),
    "Whiff": HeadArt(
        ColorRole.CHALK,
        "KW",
        HeadBitmap("""
            .DDD..WWWW..DDD.G .DPDDDDWWWDDDPDG. .DKKKKKKW .DKKKKKKW
            DDKKwwKKW DKKKwgKKW DKKKKKKWW DDKKKKWWN
            .DDKKWWWW ..DDWWkWW ....KWWkk .....RRKR
        """, (4, 12), 4, 9),
        HeadBitmap("DD.WW DDDKW DKKKW DKwKW DKKKW DKKWN .DWWW .DWWW", (2, 6), 3, 6),
        r" n_/|\_n ;(#1#|#2#); \#(v)#/S;  '-3-' S",
        eye_pixel="W",
    ),
    "Pip": HeadArt(
        ColorRole.CHALK,
        "AA",
        HeadBitmap("""
            .AAA..... APPPA.... APPPA.... APPPAAAAA .AAAAAAAA ...AAkkAA
            ...AAkkAA WW.AAAAAA ..WAPAAAN WW..AAkAA .....AAkW ......AAA
        """, (5, 11), 5, 9),
        HeadBitmap("AAA.. APA.. AAAAA .AAAA .AkAA WAAAN ..AAA ...AA", (2, 6), 4, 6),
        r"(_)___(_);  /1 2\  ;>=\ o /=<;   \3/   ",
    ),
    "Hoot": HeadArt(
        ColorRole.MUD_LIGHT,
        "WF",
        HeadBitmap("""
            .....KKKK .KKKKKKKKKKKKKKY. ....KKKKKKKKK..Y. .FFWWWFFFFFWWWFY. .FWWWWWFF .FWWkkWFF
            .FWWkkWFF .FFWWWFYY .BFFFFFFY BBFFTFFFF BBFTFTFTF .BFFTFTFT
        """, (4, 12), 5, None),
        HeadBitmap("KKKKK ..KKKKK.Y FFFFF WWWWF WWkWF FWWFY BFFFF BFTFT", (2, 6), 4, None),
        r"_=======,;((1) (2));(   V   ); \^v^v^/ ",
    ),
    "Duchess": HeadArt(
        ColorRole.LILAC,
        "VV",
        HeadBitmap("""
            .V....Y.Y .VV...YYY .VNV..YYR .VNVVVVVV .VVVVVVVV .VVkkkVVV
            .VVgkgVVV WWVVVVVWN .VVVVVWWK WWVVVVkkW ...VVVVWW ....WYWYW
        """, (4, 12), 5, 9),
        HeadBitmap("V..Y. VV.YY VVVVV VkkVV VgkVV WVVVN .VVWW ..VVV", (2, 6), 4, 6),
        r"/\_www_/\;| 1   2 |;=   v   =; `o-3-o' ",
    ),
    "Gander": HeadArt(
        ColorRole.CHALK,
        "WW",
        HeadBitmap("""
            ....WWWW......... ...WWWWWW........
            ..WWWkkWWW....... ..WWWWkkWWYY..... ..WWWWkWWYYYYYY..
            ..WWWWWWWYBBBBYY. ..AWWWWWWYYYYY...
            ...AWWWW......... ...AWWW.......... ...AWWW..........
            ..AWWWWW......... AAWWWWWWWW.......
        """, (6,), 3, None),
        HeadBitmap("""
            .WWW..... WWkWW.... WWWkWYY.. WWWWWYYYY .WWW..... .AW...... .AWW..... AWWWW....
        """, (3,), 2, None),
        r"  .--.__ ; (  1 _3>;  ) /    ;_/  \    ",
    ),
    "Barnacle": HeadArt(
        ColorRole.MUD_LIGHT,
        "FF",
        HeadBitmap("""
            ....WWWWW ...WWWWWY ..KKKKKKK ..FFFFFFF .FFFkkFFF .FFFkkFFK
            .FFFTTTTK FFFTTBTTT FFFTTTTTB FFFFFWFFF FFFFFWFFF BBFFFWFFF
        """, (4, 12), 4, 9),
        HeadBitmap("..WWY .KKKK .FFFF FFFFF FFkFF FTTTK FTWTT FFWFF", (2, 6), 4, 6),
        r"  _===_  ; / 1 2 \ ;(=(:Y:)=); \ V3V / ",
    ),
    "Sprocket": HeadArt(
        ColorRole.CHALK,
        "KW",
        HeadBitmap("""
            .AA...... .AKA.YYY. .AAABYSYB ..AAAYYYA .AWWWWWAA AKKKKKKKA
            KKKKwwKKA AKKKwsKWW .AAKKKWWK ..AAWWkWW ....WWWkk .....DDDD
        """, (4, 12), 6, 9),
        HeadBitmap("AA... ABYYB AAAAA KKKKA KKwKA AKKWK .AWWW ..AWW", (2, 6), 4, 6),
        r"/\_O-O_/\;|##1#2##|; \  v  / ;  '-3-'  ",
        eye_pixel="W",
    ),
    "Gloam": HeadArt(
        ColorRole.LILAC,
        "KA",
        HeadBitmap("""
            ...D..... ...DD.... ...DVD... ...DVDDDD K..DKKKDD KK.DKKKDD
            KKKDKyyKD KKKDKyKKD KKKDDDAAN KKKKDAkkk K.KKDAwAw ....KDAAA
        """, (5, 11), 6, 9),
        HeadBitmap(".D... .DD.. DDDDD DKKKD DKyKD DKKKN KDAAA K.WAA", (2, 6), 4, 6),
        r"  /\_/\  ;/\(1 2)/\;/^\v3v/^\;'  '-'  '",
        eye_pixel="Y",
    ),
    "Bounder": HeadArt(
        ColorRole.PEACH,
        "OW",
        HeadBitmap("""
            ...OOO... ...ONO... ...ONO... ...ONO... ...RRRRRR ..OOOOOOO
            ..OOkkOOO ..OOkkOOO .OOOOOWWN .OOOOWWkk ..OOOWWkW ....OOOWW
        """, (4, 12), 6, 9),
        HeadBitmap(".ON.. .ON.. .RRRR .OOOO OOkOO OOOWN .OWWW ..OOW", (2, 6), 4, 6),
        r"  (\ /)  ;  =====  ; ( 1 2 ) ; =\_3_/= ",
    ),
    "Ledger": HeadArt(
        ColorRole.CHALK,
        "KW",
        HeadBitmap("""
            .AA...... .AKWKKKWW ..WWKKKWW .WWKKKKWW .WWKKKKWW AWWKwwKWW
            AWWKwsKWW AAWKKKWWW .AAWKKWKK ..AAWWWWW .DDDWWWkk DDDDDDWRR
        """, (4, 12), 5, 9),
        HeadBitmap("A.... AWKKW WKKKW WKKKW WKwKW AWKWK .AWWW DDDWR", (2, 6), 4, 6),
        r"o_#| |#_o;|[1]-[2]|; \# v #/ ;  '-3-'  ",
        eye_pixel="W",
    ),
    "Nettle": HeadArt(
        ColorRole.TILE,
        "TT",
        HeadBitmap("""
            ..FFF.... .F..FF... ....FFVVV ...VVVVWV TTTVTTTTT .PTTTkkTT
            ...VTkkTT ...VTTTTT ....VTTNN .....TkTT .....TTkk .......WW
        """, (5, 11), 5, 9),
        HeadBitmap("FF... .FVVV .VTTT TTkTT .TTTT ..TTN ..TTT ....W", (2, 6), 3, 6),
        r" (\___/) ;<=|1 2|=>;   \3/   ;    W    ",
    ),
}  # fmt: skip

# The game piece that represents a human. Its "#" pixels take the seat's color.
HUMAN_HEAD = HeadArt(
    ColorRole.CHALK,
    "##",
    HeadBitmap("""
        .....#### ....##### ...###### ...##kk## ...##kk## ...######
        ...###k## ....###kk .....#### .......## ....##### ..#######
    """, (5, 11), 3, 6),
    HeadBitmap("..... ..### .#### .##k# .#### .#k## .##kk ..###", (3, 5), 3, 5),
    r"  .---.  ; ( 1 2 ) ;  \_3_/  ;  /___\  ",
)  # fmt: skip
