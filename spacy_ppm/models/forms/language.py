"""The few words that a form can't teach: yes, no, and how a sentence says "not".

They cover English, German, Dutch, French, Spanish, Portuguese and Italian, all at once.
"""

YES = "yes y true ja oui sí sim"
NO = "no n false nein nee non não"
NEGATORS = (
    "no not non none never neither nor without lacks lack lacking except excluding cannot "
    "unavailable false isn't aren't wasn't weren't doesn't don't didn't hasn't haven't hadn't "
    "can't won't wouldn't couldn't "
    "nein nicht kein keine keinen keinem keiner ohne weder nee niet geen zonder "
    "pas sans aucun aucune ni sin ningún ninguna não sem nem nenhum nenhuma senza nessun nessuna"
)
# These end a negation's reach.
CONTRASTS = (
    "but however though although yet while whereas only just except instead despite so because "
    "since which if unless aber sondern jedoch nur maar mais seulement pero sino solo mas porém ma"
)
AND = "and plus und en et y e"
OR = "or nor oder noch of ou ni o nem né"
# Words of a label that don't name what it asks about: "Is it available on Steam?"
FILLERS = (
    "a an the is are was it has have had does do can be you your i my this there with on in at of "
    "to for any available allowed included includes required needed offered provided ok "
    "ist sind hat mit der die das ein eine vorhanden erlaubt met est avec le la les un une de "
    "disponible autorisé autorisés admis es tiene con el los las se permite permitido permitidas "
    "tem com o os as aceita ha il"
)
# "Single-player" denies "multiplayer", and "smoke-free" denies "smoke".
OPPOSITES = {"multi": "single"}
DENYING_ENDINGS = "free frei vrij"
# "No" is "in the" in Portuguese, which these letters give away.
PORTUGUESE_LETTERS = "ãõç"
# An option that stands for everything else is seldom meant where its word turns up.
OTHER = "other others andere sonstige sonstiges anders autre autres otro otra otros outro altro"
# Endings by which a text's word may differ from an option's: "simulator" and "simulation".
ENDINGS = "a al e ed en er ers es ic ing ion o or y"
