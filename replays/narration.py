"""Events as English sentences. They are built from a view, so they reveal no more than it does."""

from engine.dice.events import Face, MudTaken, Rolled, StinkersGiven, TurnEnded
from engine.events import (
    Chat,
    ChatHidden,
    DraftChanged,
    Event,
    GameEnded,
    GamePaused,
    GameStarted,
    GameStopped,
    HintShown,
    JudgeOffered,
    SeatChanged,
    SeatTaken,
)
from engine.game import BaseState, format_byline
from engine.text import format_count, join_names
from engine.words.events import (
    AnswerDisqualified,
    AnswerHidden,
    AnswerRead,
    AudienceVoted,
    JudgeChosen,
    KeyboardTaken,
    Laughed,
    PitchSent,
    PromptDrawn,
    RoundVoid,
    RoundWon,
    Spelled,
    StinkerCalled,
    TilesDealt,
    TilesPassed,
    TimeUp,
    VoteCast,
    WordsRules,
)
from engine.words.judging import JUDGING_STRATEGIES, get_judging_strategy
from engine.words.state import Answer, Phase, RoundResult, Vote
from engine.words.view import WordsView


def describe_event(event: Event, view: BaseState) -> str:
    """Return one sentence for `event`, given the `view` just after it."""
    in_game = (
        _describe_words_event(event, view)
        if isinstance(view, WordsView)
        else _describe_dice_event(event, view)
    )
    return in_game or _describe_table_event(event, view)


def describe_winners(view: BaseState) -> str:
    """Return a sentence that names the winners, and says if the game was ended early."""
    names = [view.name(seat) for seat in view.winners]
    if not names:
        return "The game was ended early."
    won = f"{join_names(names)} {'wins' if len(names) == 1 else 'share the win'}!"
    return f"Ended early. {won}" if view.ended_early else won


def describe_house_rules(rules: WordsRules) -> list[str]:
    """Return a short label for each house rule that `rules` enables."""
    time_limit = rules.seconds and f"{format_count(rules.seconds, 'second')} to spell"
    return [
        rule
        for rule in (
            JUDGING_STRATEGIES[rules.judging].labels.house_rule,
            time_limit,
            rules.hidden and "hidden authors",
        )
        if rule
    ]


def describe_round_result(result: RoundResult) -> str:
    """Return a sentence on who won a round, how, and for how many points."""
    if (winner := result.winner) is None:
        return f"{result.void_reason}, so nobody scores."
    score = format_count(winner.points, "point")
    if len(result.answers) == 1:
        return f"{winner.byline} has the only answer, for {score}."
    if result.judge is not None:
        return f"{result.judge_byline} picks {winner.byline}, for {score}."
    votes = format_count(max(result.vote_counts), "vote")
    if result.is_tied:
        return f"A tie on {votes}. {winner.byline} yelled first, and wins {score}."
    return f"{winner.byline} wins with {votes}, for {score}."


def describe_vote(vote: Vote, view: WordsView) -> str:
    """Return a sentence that names the answer voted for, and the voter if known."""
    answer = _format_answer_text(view.read[vote.answer_index])
    return f"{vote.byline} votes for {answer}" if vote.byline else f"A vote for {answer}"


def is_anonymous_event(event: Event, view: BaseState) -> bool:
    """Return whether naming `event`'s seat would help to identify a hidden author."""
    if not isinstance(view, WordsView) or not view.rules.hidden or view.is_round_decided:
        return False
    revealing_types = (
        DraftChanged
        | StinkerCalled
        | PitchSent
        | AnswerRead
        | Laughed
        | AnswerHidden
        | AnswerDisqualified
    )
    return isinstance(event, revealing_types) and (event.seat is None or event.seat != view.seat)


def _describe_dice_event(event: Event, view: BaseState) -> str:
    """Return a sentence for a dice game event, or "" for any other event."""
    match event:
        case Rolled(seat, faces):
            counts = [
                format_count(faces.count(face), face, "mud" if face is Face.MUD else "")
                for face in reversed(Face)
                if face in faces
            ]
            return f"{view.get_display_name(seat)} rolls {join_names(counts)}."
        case MudTaken(seat, count):
            return (
                f"No mud! {view.get_display_name(seat)} takes "
                f"{format_count(count, 'die', 'dice')} from the puddle."
            )
        case StinkersGiven(seat, to):
            shares = [f"{count} to {view.name(other)}" for other, count in enumerate(to) if count]
            return f"{view.get_display_name(seat)} gives {join_names(shares)}."
        case TurnEnded(seat, cards):
            return (
                f"{view.get_display_name(seat)} ends the turn with "
                f"{format_count(cards[seat], 'die', 'dice')}."
            )
    return ""


def _describe_words_event(event: Event, view: WordsView) -> str:
    """Return a sentence for a Stinker event, or "" for a generic table event."""
    match event:
        case TilesDealt():
            return "The tiles are mixed, and everyone takes 23."
        case TilesPassed():
            return "Every rack passes to the left."
        case PromptDrawn(number, prompt):
            return f"Round {number}: “{prompt}”"
        case AnswerHidden():
            return "An answer is hidden."
        case AnswerDisqualified():
            is_vote = not get_judging_strategy(view).has_judge
            return "The hidden answer cannot win." + " Its votes are returned." * is_vote
    if is_anonymous_event(event, view):
        return _describe_anonymous_event(event, view)
    return _describe_race_event(event, view) or _describe_judging_event(event, view)


def _describe_anonymous_event(event: Event, view: WordsView) -> str:
    """Return a sentence for `event` that does not name its player."""
    match event:
        case AnswerRead():
            return f"Answer {len(view.read)} is {_format_answer_text(view.read[-1])}"
        case StinkerCalled():
            return "An answer is in."
        case PitchSent():
            return "A pitch is in."
        case Laughed():
            return "Someone laughs."
    return "Someone is spelling."


def _describe_race_event(event: Event, view: WordsView) -> str:
    """Return a sentence for an event of the race, or "" for any other event.

    An answer is quoted only if it is `view.seat`'s own.
    """
    own_draft = (
        view.draft if view.draft.strip() and getattr(event, "seat", None) == view.seat else ""
    )
    match event:
        case DraftChanged(seat) if seat == view.seat:
            return f"{view.get_display_name(seat)} " + (
                f"spells {own_draft}" if own_draft else "clears the tray."
            )
        case KeyboardTaken(seat):
            return f"{view.name(seat)} takes the keyboard."
        case Spelled(seat, answer, duration_ms):
            if answer and seat == view.seat:
                return (
                    f"{view.name(seat)} takes "
                    f"{format_count(duration_ms // 1000, 'second')} over {answer}"
                )
            return f"{view.name(seat)} stops the watch."
        case StinkerCalled(seat, by_bot=by_bot):
            name = format_byline(view.name(seat), by_bot or seat in view.substituted_seats)
            if view.is_time_up:
                return f"{name} has {own_draft}" if own_draft else f"{name} has an answer down."
            return f"{name} yells “Stinker!”" + (own_draft and f" for {own_draft}")
        case TimeUp(sat_out_seats):
            names = join_names([view.get_display_name(seat) for seat in sat_out_seats])
            sit = "sits" if len(sat_out_seats) == 1 else "sit"
            return "Time is up!" + (names and f" {names} {sit} this round out.")
        case JudgeChosen(seat):
            return f"{view.get_display_name(seat)} is the judge" + (
                f", and abandons {own_draft}" if own_draft else "."
            )
        case PitchSent(seat):
            return f"{view.name(seat)} has a pitch ready."
    return ""


def _describe_judging_event(event: Event, view: WordsView) -> str:
    """Return a sentence for a reading, laugh, vote or verdict, or "" for any other event."""
    match event:
        case AnswerRead():
            return f"{view.read[-1].byline} reads {_format_answer_text(view.read[-1])}"
        case Laughed(seat, author_seat):
            name = view.name(seat) if seat is not None and seat in view.seats else "Someone"
            answer = next(
                (candidate for candidate in view.read if candidate.seat == author_seat), None
            )
            return (
                f"{name} laughs at {_format_answer_text(answer)}" if answer else f"{name} laughs."
            )
        case VoteCast(seat, pick):
            if vote := next((vote for vote in view.votes if vote.seat == seat), None):
                return describe_vote(vote, view)
            abstained = pick is None and view.phase is Phase.TALLY
            return f"{view.get_display_name(seat)} {'does not vote' if abstained else 'has voted'}."
        case AudienceVoted():
            vote = next((vote for vote in view.votes if vote.seat is None), None)
            return describe_vote(vote, view) if vote else "The audience has voted."
        case RoundWon() | RoundVoid():
            result = view.results[-1]
            if result.winner and result.judge is not None and len(result.answers) > 1:
                score = format_count(result.winner.points, "point")
                return f"{result.winner.byline} wins the round, for {score}."
            return describe_round_result(result)
    return ""


def _format_answer_text(answer: Answer) -> str:
    """Return the answer's text, or a placeholder if the host has hidden it."""
    return "a hidden answer." if answer.is_hidden else answer.text


def _describe_table_event(event: Event, view: BaseState) -> str:
    """Return a sentence for an event common to both games. Raise `AssertionError` for any other."""
    match event:
        case GameStarted(players=players):
            return f"{join_names([player.name for player in players])} sit down to play."
        case GameEnded() | GameStopped():
            return describe_winners(view)
        case DraftChanged(seat):
            return f"{view.get_display_name(seat)} is spelling."
        case JudgeOffered(seat, offered):
            return f"{view.name(seat)} {'offers' if offered else 'no longer offers'} to judge."
        case SeatChanged(seat, bot):
            return (
                f"A bot minds {view.name(seat)}'s seat." if bot else f"{view.name(seat)} is back."
            )
        case SeatTaken(seat, name):
            return f"{name} takes over seat {seat + 1}."
        case GamePaused(paused):
            return "The host pauses the game." if paused else "The game goes on."
        case ChatHidden():
            return "A line of chat is hidden."
        case HintShown(seat):
            return f"{view.name(seat)} takes a hint."
        case Chat(seat, text):
            return f"{view.name(seat)} says “{text}”"
    raise AssertionError(f"no sentence for {event}")
