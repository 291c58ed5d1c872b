"""The words with which a speaker takes back, or casts doubt on, what they said."""

from erp_harness.grading.english.sentences import any_of

CORRECTING = any_of(
    r"(my|a) (\w+ )?(mistake|error|bad|misunderstanding|slip|oversight|typo)(?! (on|by|in) (the"
    r"|their))",
    r"i( \w+){0,2} (mis(read|spoke|stated|quoted|calculated|counted|took|typed|informed)|mistaken"
    r"|wrong|erred|meant|mixed)|(was|is) (mistake|mistaken|in error)",
    r"(scratch|strike|disregard|ignore|forget) (that|what i|my|the (above|earlier|previous|first))",
    r"correct (myself|that|what i|my|the (figure|date|number|amount))|(take|taking) (that|it) back",
    r"^\W*(correction|correctly|wait|oops|whoops|hang on|hold on|no wait|rather|erratum)|make that",
    r"on (second (thoughts?|look)|reflection|re-?checking|closer \w+|review)"
    r"|looking (at it )?again",
    r"(i )?stand corrected|retract|(figure|date|number|amount) i (gave|told|quoted)"
    r"|should have said",
    r"the (correct|right|true|real) (one |figure |date |number |amount |answer )?is",
)
REVISING = any_of(r"actually|in fact|in truth|really|sorry|excuse|forgive|pardon|apolog\w+")
"""Words that often go with a correction, but do not make one."""
WAVERING = any_of(
    r"(might|may|could|can) (also|equally|just as well|well|instead) (be|have been)",
    r"(might|may|could|can) be( also)?(?= (usd )?\W?\w*\d)|(not|n't) (sure|certain)|unsure",
)
