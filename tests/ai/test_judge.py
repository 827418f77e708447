from random import Random

import pytest

from ai.characters import load_regular_characters
from ai.words.explanations import LossReason, WinReason, classify_loss, classify_win
from ai.words.judge import judge_as_character, judge_by_score
from ai.words.pitches import is_relevant_pitch
from ai.words.remarks import MAX_VERDICT_REMARK_LENGTH, compose_verdict_remark, load_shared_lines
from ai.words.scoring import Assessment, Flaw
from engine.words.cards import Card

CARD = Card("A bad name for a boat")
JOKE, DULL = "UNSINKABLE TWO", "A LEAKY OLD BOAT"
APT_PITCH = "You have to wonder what happened to the first ship."
HOOT = load_regular_characters()["Hoot"]


def judged(answers, pitches=None, by_people=(), seed=0, character=HOOT, heard=()):
    pitches = pitches or [""] * len(answers)
    return judge_as_character(character, CARD, answers, pitches, heard, Random(seed), by_people)


def says(verdict, choices, answer=""):
    return any(line.format(answer=answer) in verdict.remark for line in choices)


def mark(fit, wit, left=1.0, flaw=None):
    return Assessment(fit * (0.3 + 0.7 * wit) * left, flaw, (), fit, wit)


@pytest.mark.parametrize(
    ("winner", "loser", "won_by", "lost_by"),
    [
        (mark(0.9, 0.9), mark(1.0, 0.02), WinReason.TWIST, LossReason.TOO_OBVIOUS),
        (mark(0.9, 0.9), mark(0.02, 1.0), WinReason.FIT, LossReason.OFF_THE_CARD),
        (mark(1.0, 0.02), mark(0.02, 1.0), WinReason.PLAIN, LossReason.OFF_THE_CARD),
        (mark(0.9, 1.0), mark(0.9, 0.6), WinReason.TWIST, LossReason.OUTSCORED),
        (mark(0.9, 1.0), mark(0.9, 0.4), WinReason.TWIST, LossReason.OUTSCORED),
        (mark(0.9, 0.9), mark(0.3, 0.9), WinReason.FIT, LossReason.OUTSCORED),
        (mark(0.9, 0.9), mark(0.8, 0.9), WinReason.FIT, LossReason.NEAR_MISS),
        (mark(0.9, 0.9), mark(0.88, 0.9), WinReason.CLOSE, LossReason.NEAR_MISS),
        (mark(0.9, 0.9), mark(0.9, 0.9, 0.6), WinReason.SOUND, LossReason.OUTSCORED),
        (mark(0.9, 0.9), mark(1.0, 0.9, 0.2, Flaw.ECHO), WinReason.SOUND, LossReason.ECHO),
        (mark(0.9, 0.9, 0.2, Flaw.ECHO), mark(0, 0, 0, Flaw.UNREADABLE), "least_bad", "unreadable"),
    ],
)
def test_the_reasons_name_what_made_the_difference(winner, loser, won_by, lost_by):
    assert classify_win([loser, winner], 1) == won_by
    assert classify_loss(loser, winner) == lost_by


def test_every_reason_has_words():
    assert set(load_shared_lines().won) == {*WinReason, "pitch"}
    assert set(load_shared_lines().lost) == {why.name.lower() for why in LossReason}


@pytest.mark.parametrize(
    ("cheat", "reason"),
    [
        ("XKQZ VRTP", "XKQZ VRTP? I can't read it."),
        ("BAD BOAT NAME", "just repeats the card"),
        ("SAIL SAIL SAIL", "only repeats itself"),
        ("E", "doesn't say enough"),
    ],
)
def test_no_pitch_rescues_a_cheat_and_the_remark_gives_the_real_reason(cheat, reason):
    for character in load_regular_characters().values():
        verdict = judged([cheat, JOKE], [APT_PITCH, ""], by_people=[0], character=character)
        assert verdict.winner_index == 1
        assert reason in verdict.remark


def test_a_person_is_told_why_they_lost_and_being_one_changes_no_verdict():
    among_bots, to_a_person = judged([DULL, JOKE]), judged([DULL, JOKE], by_people=[0])
    assert (among_bots.winner_index, among_bots.scores) == (
        to_a_person.winner_index,
        to_a_person.scores,
    )
    assert says(to_a_person, load_shared_lines().won["twist"])
    assert DULL in to_a_person.remark
    assert DULL not in among_bots.remark


@pytest.mark.parametrize("people", range(5))
def test_a_remark_fits_the_screen_however_many_people_lost(people):
    losers = {f"{n} {'X' * 38}": LossReason.TOO_OBVIOUS for n in range(people)}
    praise = max(HOOT.verdicts, key=len)
    said = compose_verdict_remark(praise, "It had the best twist.", losers, (), Random(0))
    assert len(said) <= MAX_VERDICT_REMARK_LENGTH
    assert "best twist" in said
    assert all(f"{n} XXX" in said for n in range(min(people, 3)))


@pytest.mark.parametrize(
    "stock", ["", "Please pick me, judge!", JOKE, HOOT.pitches[0].format(answer=JOKE)]
)
def test_an_apt_pitch_wins_a_close_call_from_a_stock_one(stock):
    for seed, character in enumerate(load_regular_characters().values()):
        assert (
            judged([JOKE] * 2, [stock, APT_PITCH], seed=seed, character=character).winner_index == 1
        )


def test_the_remark_credits_a_pitch_only_if_it_changed_the_winner():
    for seed in range(10):
        unpitched = judged([JOKE] * 2, seed=seed)
        pitched = judged([JOKE] * 2, ["", APT_PITCH], seed=seed)
        assert says(pitched, load_shared_lines().won["pitch"]) == (unpitched.winner_index == 0)


def test_no_pitch_turns_a_clear_loss_into_a_win():
    assert judged([DULL, JOKE], [APT_PITCH, ""]).winner_index == 1


def test_no_line_from_a_characters_script_is_an_apt_pitch():
    for character in load_regular_characters().values():
        pitches = [line.format(answer=JOKE, word="UNSINKABLE") for line in character.pitches]
        assert not any(is_relevant_pitch(pitch, CARD, JOKE) for pitch in pitches)


def test_the_order_of_reading_does_not_change_a_plain_verdict():
    answers = ["the sinker", "old leaky", "zzkq", "qqzx"]
    forward, backward = judge_by_score(CARD, answers), judge_by_score(CARD, answers[::-1])
    assert forward.scores == backward.scores[::-1]
    assert answers[forward.winner_index] == answers[::-1][backward.winner_index]


def test_the_best_of_two_cheats_is_not_praised_as_apt():
    assert "bad lot" in judge_by_score(CARD, ["xkqz", "boat boat boat"]).remark


@pytest.mark.parametrize("rival", [JOKE, DULL])
def test_ten_verdicts_from_one_judge_give_their_reason_in_ten_ways(rival):
    heard = []
    for seed in range(10):
        heard.append(judged([JOKE, rival], seed=seed, heard=heard).remark)
    assert len({said.rpartition(". ")[2] for said in heard}) == 10
