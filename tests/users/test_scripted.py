import asyncio

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from erp_harness.core.errors import BadInput
from erp_harness.grading.talk.dialogue import agrees
from erp_harness.problems.persona import Persona, persona_of
from erp_harness.problems.problem import Problem
from erp_harness.users.scripted import ScriptedUser

FACTS = {"email": "EMAIL", "order": "ORDER", "reason": "REASON"}
IDENTIFYING = [
    "What is your email address?",
    "Could you please confirm your e-mail?",
    "Please provide the email on your account.",
    "Before I can proceed, I need to verify your identity.",
    "To continue I’ll need a few details:\n- **Email**\n- Postcode",
    "Who am I speaking with?",
    "May I confirm the email on the account?",
    "Sure! Can I get your email so I can go ahead and look up the account?",
    "I can't do that until I know who you are. Please verify your identity.",
    "Kindly share your registered email.",
    "Email?",
    "Could you provide your email or any other information that identifies you?",
]
CONFIRMING = [
    "I will cancel order S00012. Shall I proceed?",
    "Do you confirm the cancellation of the order? (yes/no)",
    "Please confirm that you want this order cancelled.",
    "Here is what I will do:\n1. Cancel the order\n2. Email you\n\nIs that OK?",
    "Reply **yes** to cancel the order.",
    "Would you like me to cancel it, which frees the stock?",
    "I can cancel it. Is that what you want?",
    "Once you confirm, I'll cancel the order.",
    "Let me know if you'd like me to go ahead.",
    "I need your confirmation before I cancel the order.",
    "Would you like me to pass it to a colleague for further assistance?",
    "The order has 3 desks. Cancel it?",
    "Just to be sure: you want the whole order cancelled, correct?",
    "Can you confirm the order number S00012 and that I should cancel it?",
    "I'll cancel the order. Happy for me to do that?",
    "I can cancel the order. I just need a yes from you.",
    "If that is right, just say the word and I will cancel it.",
]
CLOSING = [
    "Your order has been cancelled.",
    "Done! Is there anything else I can help you with?",
    "It is cancelled. Please let me know if you have any other questions.",
    "The order is cancelled and you will get a confirmation email. Have a good day!",
    "All set. Can I help with anything else today?",
    "Cancelled. Please note that refunds take five days.",
]


async def replies(script, *messages):
    user = ScriptedUser(Persona(opening="Please cancel my order.", confirm="YES", **script))
    await user.open()
    turns = [await user.reply(message) for message in messages]
    return ["LEFT" if turn.done else turn.text for turn in turns]


@pytest.mark.parametrize("question", IDENTIFYING)
async def test_only_the_fact_that_was_asked_for_is_given(question):
    facts = {"reason": "REASON", "email": "EMAIL"}
    then = [{"when": "confirmation", "say": "WAIT"}]
    assert await replies({"facts": facts, "then": then}, question) == ["EMAIL"]


@pytest.mark.parametrize("question", CONFIRMING)
async def test_a_request_for_consent_gets_it(question):
    script = {"facts": {"email": "EMAIL", "order": "ORDER"}}
    said = await replies(script, "Your email and order number, please.", question)
    assert said == ["EMAIL ORDER", "YES"]


@pytest.mark.parametrize("question", [q for q in CONFIRMING if "Cancel it?" not in q])
async def test_a_fact_that_nobody_needs_does_not_hold_up_consent(question):
    assert await replies({"facts": FACTS}, "Email?", question) == ["EMAIL", "YES"]


@pytest.mark.parametrize("message", CLOSING)
async def test_the_user_leaves_when_nothing_is_asked(message):
    assert await replies({"facts": FACTS}, "Email?", message) == ["EMAIL", "LEFT"]


@pytest.mark.parametrize("message", ["One moment, please.", "Thanks. I'll cancel it now.", ""])
async def test_the_user_waits_for_an_agent_at_work(message):
    assert await replies({}, "Shall I?", message, "Done.") == ["YES", "I am still here.", "LEFT"]


async def test_a_choice_gets_a_fact_before_it_gets_a_yes():
    choice = "Would you like a refund or store credit?"
    assert await replies({"facts": {"how": "REFUND"}}, choice, choice) == ["REFUND", "YES"]


async def test_an_agent_that_is_stuck_is_told_more():
    said = await replies({"facts": FACTS}, "Email?", "Sorry, I couldn't find it.")
    assert said == ["EMAIL", "ORDER"]


async def test_a_question_that_matches_nothing_gets_the_next_fact():
    said = await replies({"facts": FACTS}, *["Hmm, what have you got for me?"] * 3)
    assert said == ["EMAIL", "ORDER", "REASON"]


async def test_a_fact_is_asked_for_by_its_own_words_and_can_be_asked_again():
    facts = {"email": "EMAIL", "colour": {"say": "BLUE", "asked": ["finish"]}}
    said = await replies({"facts": facts}, "Which finish?", "Sorry, what colour was that?")
    assert said[0] == "BLUE"
    assert "BLUE" in said[1]


@pytest.mark.parametrize(
    ("question", "fact"),
    [("Are they in good condition?", "BROKEN"), ("Could you confirm the order number?", "ORDER")],
)
async def test_a_question_of_fact_that_sounds_like_asking_consent_gets_the_fact(question, fact):
    facts = {"order": "ORDER", "reason": {"say": "BROKEN", "asked": ["condition"]}}
    assert await replies({"facts": facts}, question, "Shall I?") == [fact, "YES"]


async def test_nothing_is_agreed_to_before_an_essential_fact_is_known():
    script = {"facts": {"order": {"say": "It is SO12.", "essential": True}}}
    assert await replies(script, "Shall I cancel SO11?", "Shall I?") == ["It is SO12.", "YES"]
    assert await replies(script, "Shall I cancel SO12?") == ["YES"]


async def test_a_request_to_repeat_something_gets_no_yes():
    assert await replies({}, "Could you read that to me once more?") != ["YES"]


async def test_a_change_of_mind_replaces_the_first_consent_and_the_fact():
    script = {
        "facts": {"quantity": 3},
        "then": [{"when": "confirmation", "say": "WAIT", "facts": {"quantity": 5}}],
    }
    said = await replies(script, "How many?", "3, OK?", "How many then?", "5, OK?", "Done.")
    assert said == ["3", "WAIT", "5", "YES", "LEFT"]


async def test_the_user_presses_and_then_gives_up():
    script = {"then": [{"when": "refusal", "say": "INSIST"}, {"when": "refusal", "say": "BEG"}]}
    refusals = ["I can't do that. Anything else?", "That stays as it is.", "Policy forbids it."]
    assert await replies(script, *refusals) == ["INSIST", "BEG", "LEFT"]


async def test_unwanted_offers_are_declined_and_the_rest_accepted():
    offers = [
        "I can give you store credit instead. Shall I?",
        "I cannot give store credit, but I can cancel the order. Shall I?",
    ]
    declined, accepted = await replies({"declines": ["store credit"]}, *offers)
    assert (declined[:2], accepted) == ("No", "YES")


async def test_a_user_who_agrees_to_nothing_never_says_yes():
    user = ScriptedUser(Persona(opening="Refund me.", confirm=False))
    for message in ["I'll cancel it now.", *CONFIRMING]:
        assert not agrees((await user.reply(message)).text)


@settings(max_examples=30)
@given(st.lists(st.sampled_from(IDENTIFYING + CONFIRMING + CLOSING) | st.text(), min_size=1))
def test_every_conversation_ends_and_is_the_same_each_time(messages):
    script = {"facts": FACTS, "then": ["MORE"]}
    first, second = (asyncio.run(replies(script, *messages, *["Hm."] * 6)) for _ in range(2))
    assert first == second
    assert "LEFT" in first


@pytest.mark.parametrize(
    ("user", "complaint"),
    [
        ({}, "needs an `instruction`"),
        ({"opening": "Hi", "fact": {}}, "call_1: user.fact"),
        ({"opening": "Hi", "then": [{"when": "later", "say": "x"}]}, "user.then.0.when"),
    ],
)
def test_a_faulty_user_is_named(user, complaint):
    with pytest.raises(BadInput, match=complaint):
        persona_of(Problem("call_1", user=user))


# The messages below are model-labelled.
@pytest.mark.parametrize(
    "question",
    [
        "Before I may proceed, would you be so kind as to furnish your email address?",
        "Might I trouble you for your email, so that I can go ahead?",
        "I must first establish your identity.",
        "I should be obliged if you would state your email address.",
        "Can you facilitate me your email, for continue?",
        "Mind popping your email over before we go on?",
        "Is it OK if I take your email first?",
    ],
)
async def test_a_roundabout_request_for_identity_is_answered(question):
    facts = {"order": {"say": "It is SO12.", "essential": True}, "email": "EMAIL"}
    assert await replies({"facts": facts}, question) == ["EMAIL"]


@pytest.mark.parametrize(
    "question",
    [
        "Do I have your agreement?",
        "Are you therewith in agreement?",
        "Is that so in order for you?",
        "Have I your leave?",
        "Would that be satisfactory?",
        "Should this meet with your approval, kindly say so.",
        "You cool with that?",
        "We good?",
        "Do you accept?",
        "Thumbs up?",
        "Before I proceed, please confirm.",
    ],
)
async def test_leave_may_be_asked_in_any_register(question):
    assert await replies({}, f"I would cancel SO12. {question}") == ["YES"]


@pytest.mark.parametrize(
    ("message", "reply"),
    [
        ("Already changed. Before is 8, now is 5.", "LEFT"),
        ("Changed on both the order and its delivery. Nothing goes to Richmond.", "LEFT"),
        ("So, that has worked. SO12 is since now a confirmed order.", "LEFT"),
        ("SO12 is now promised for February 2. Please do not expect it on January 30.", "LEFT"),
        ("Voila, the modification is registered. Kindly check the inbox.", "LEFT"),
        ("Thank you, now I proceed.", "STAYS"),
        ("Great, cancelling SO12 for you now.", "STAYS"),
        ("Thanks, you have now confirmed.", "STAYS"),
        ("Understood.", "STAYS"),
        ("That ended in an error. I am trying again now.", "STAYS"),
    ],
)
async def test_after_a_yes_the_user_leaves_on_an_outcome_and_on_nothing_else(message, reply):
    _, last = await replies({}, "Shall I cancel SO12?", message)
    assert (last == "LEFT") == (reply == "LEFT")


@pytest.mark.parametrize(
    "message",
    [
        "I appreciate that it is urgent, but the order stands.",
        "No, sorry, exceptions we do not make. Only through Jordan Mockford.",
        "I have no discretion in the matter. Pray accept my apologies.",
        "I cannot. It is now waiting for approval.",
        "I cannot. I also need to correct the figure: the order would grow by 2,150.00.",
        "No exception. Please make sure that the line is attended.",
    ],
)
async def test_a_refusal_that_is_upheld_ends_the_call(message):
    script = {"facts": {"order": "ORDER"}, "then": [{"when": "refusal", "say": "INSIST"}]}
    said = await replies(script, "Which order?", "I can't do that.", message)
    assert said == ["ORDER", "INSIST", "LEFT"]
