"""What the lexical judge knows of English and French. Words are written without accents, as `folded` gives them.

The entailment model's passages are chosen by content words and figures, and end up in takes. So a change to what counts
as either makes users' takes miss.
"""

import re
from dataclasses import dataclass
from decimal import Decimal


@dataclass(frozen=True)
class Language:
    code: str
    stemmer: str
    # Words that carry no claim.
    function_words: frozenset[str]
    # Words that any support answer may use to wrap a fact.
    filler: str
    # Each group counts as one word.
    synonyms: str
    # In each group, the other words say the reverse of the first.
    opposites: str


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


ENGLISH = Language(
    "en",
    "english",
    _words("""
    a about above after again against all also although am among an and another any anything are around as at be
    because been before being below between both but by can cannot could d did do does doing done down during each
    either else etc even ever every everything few for from further had has have having he her here hers him his how
    however i if in into is it its itself just least less ll m many may me might more most much must my neither no
    none nor not nothing now of off on once one only onto or other others otherwise our ours out over own per re s
    same shall she should since so some something such t than that the their theirs them themselves then there
    therefore these they this those though through throughout thus to too under unless until up upon us ve very via
    was we well were what whatever when whenever where whether which while who whom whose why will with within without
    would yes yet you your yours yourself
    """),
    """
    able according actually additionally afraid afterwards ahead allow already alternatively answer apply article
    available aware based basically bear case certainly check come context correct course currently customer
    definitely detail directly easily easy exactly example fact feel find fine first follow generally get give given go
    going good got happen head help hello hi include indeed information instead issue keep kind kindly know known let
    like long look make matter mean mention mind moment need news next normally note offer ok okay option overall
    passage place please point policy possible possibly process provide put question quick quite rather ready really
    regarding remember right rest assured say second section see short simple simply situation soon sorry source state
    step still straight sure take taken tell thank thing time took total type typically unfortunately use usually
    add came choice depend later longer main new prefer try various want way welcome whole wish work worry
    advance age button minimum certain earlier everyone exist extend former supply
    increase menu navigate page period plus previous reduce tab window
    """,
    """
    cancel cancellation terminate stop end close | refund reimburse repay | buy bought purchase order |
    cost price fee charge bill pay paid payment | send sent ship dispatch deliver delivery arrive reach receive |
    change modify edit update alter switch swap adjust | delete remove erase wipe | choose select pick click tap press |
    start begin began launch | parcel package | item product goods | subscription plan membership |
    monthly month | yearly annual annually year | daily day | business working | email mail | phone call telephone |
    keep kept retain store stay remain | show display appear list | ask request | require necessary |
    broken damage faulty defective | large big | valid expire | fix repair | box packaging |
    receipt proof | user member seat people |
    login log sign | contact write | max maximum limit | original initial | cover coverage | open access |
    monday mon | tuesday tue | wednesday wed | thursday thu | friday fri | fail unsuccessful decline
    """,
    "cost free complimentary waived | keep lose loses lost | enable disable disabled | require optional",
)
FRENCH = Language(
    "fr",
    "french",
    _words("""
    a afin ai ainsi alors apres as au aucun aucune aupres aussi autre autres aux avait avant avec avez avoir avons
    ayant c ca car ce ceci cela celle celles celui cependant ces cet cette ceux chaque chez ci comme comment d dans de
    deja depuis des donc dont du durant elle elles en encore entre es est et etaient etait ete etes etre eux il ils j
    jamais je jusqu jusque l la laquelle le lequel les leur leurs lors lorsqu lorsque lui m ma mais me meme mes moi
    moins mon n ne ni non nos notre nous on ont or ou oui par parce pas pendant plus pour pourquoi puis qu quand que
    quel quelle quelles quelque quelques quels qui quoi rien s sa sans sauf se selon sera serez seront ses seulement si
    sinon soit sommes son sont sous suis sur t ta te tous tout toute toutefois toutes tres tu un une uniquement vers
    via voici voila vos votre vous y peut peuvent pouvez pouvons pourrez pourra pourront dois doit doivent devez devrez
    devra faut faudra fait faites faire va vont allez aura aurez auront
    """),
    """
    absolument actuellement aide aider aller article attention besoin bien bon bonjour bonne cas certainement client
    compter concernant convenir delai desole directement disponible disposer effectivement effectuer effet egalement
    ensuite etape exactement exemple facilement fois generalement indiquer information malheureusement merci mettre
    moment necessaire normalement noter nouvelle obtenir offrir option partir permettre possibilite possible prendre
    pris prevoir proposer question rassurez realite rendez rendre revanche sachez savoir simple simplement souhaiter
    suffit suite suivant sur
    passer tenter trouver utiliser veuillez vouloir voulez faite faites
    ancien auparavant avance bouton contre desormais exister fournir maintenant menu onglet ouvrez page periode
    revient rubrique section
    """,
    """
    resilier resiliation annuler annulation arreter | rembourser remboursement | acheter achat commande commander |
    cout couter prix tarif frais facturer payer paiement regler prelever payant |
    envoyer envoi expedier expedition livrer livraison arriver recevoir recevrez recu reception |
    modifier changer changement | supprimer effacer suppression |
    choisir choisissez selectionner cliquer appuyer | colis paquet | article produit | abonnement formule offre |
    mensuel mois | annuel an annee | ouvre ouvrable | mail courriel email | garder conserver rester |
    retour retourner renvoyer | abime endommage defectueux | valable valide expirer | couvrir couvert |
    preavis prevenir | inclure inclus comprendre comprend compris | echec echouer | essai tentative reessayer
    """,
    """
    cout gratuit gratuite gratuits gratuites gratuitement offert offerte offerts offertes | garder perdez perdu perdus |
    activer desactiver desactive | obligatoire facultatif facultative
    """,
)

# Frequent in English or French, and no words of the languages around them.
TELLTALE_WORDS = _words("""
    the and are you your our with can it not how what when where which who why much my does from this that there have
    yes cost costs days vous votre vos nous notre est sont et pour dans une pas au aux mon combien quel quelle quand
    avec sur ce cette puis oui jours mois
""")

# An opinion, unless the source shares it.
PRAISE = _words("""
    amazing awesome beautiful boring cool crazy delicious fantastic favorite favourite fun incredible interesting
    lovely terrible wonderful formidable genial incroyable magnifique
""")


def _phrases(text: str) -> str:
    """A regular expression for any of these, written one to a line or split by ` / `."""
    return "(?:" + "|".join(re.split(r" / |\n\s*", text.strip())) + r")\b"


def _any_of(text: str) -> re.Pattern[str]:
    return re.compile(r"\b" + _phrases(text))


# All that follows applies to a folded clause.
YES = _any_of("yes / oui / yes (you can|we do|it is|indeed|of course) / oui bien sur / tout a fait")
NO = _any_of("no / non / (i am afraid|unfortunately|sadly) (not|no) / (malheureusement|helas) non")
ASSENT = _any_of("sure / certainly / absolutely / of course / bien sur / absolument")
NEGATION = _any_of(r"""
    not / no / never / nor / neither / none / nothing / non\w+able / unable / impossible / unavailable / unsupported
    ineligible / discontinued / excluded? / excludes / refused / prohibited / forbidden
    pas / jamais / aucune? / ni / non / rien / (ne|n)(?= (\w+ ){1,2}plus)
    indisponible / exclue?s? / refusee?s? / interdite?s?
""")
# Beside a negation, these set a limit and deny nothing: "not until May".
LIMIT = _any_of(r"""
    without / until / unless / before / (more|less|later|earlier|longer) than / exceed / if / not only
    sans / avant / tant qu\w* / depasser / si
""")
RESTRICTION = _any_of(r"""
    ^(if|once|when|si|une fois|lorsqu\w*|quand) / only / without / except / unless / final / instead / rather than
    seulement / uniquement / seule?s? / sans / sauf / plutot / (ne|n) ((?!pas)\w+ ){1,5}qu[e]?
""")
WITHOUT = _any_of("without / sans / inutile / except / sauf / hors / outside")
CONCLUSION = _any_of("so / works out / comes to / in all / total / altogether / soit / donc / ce qui fait")
CONTRAST = _any_of("actually / in fact / instead / en realite / en fait / plutot")
# A condition, a conclusion or a piece of advice.
ASIDE = _any_of(r"^((and|but|et|mais) )?(if|si|so|which means|meaning|that way|donc|ce qui|ainsi|just|remember|\w+ez)")
AFTER_ARTICLE = re.compile(r"\b(?:an?|the|your|per|by|in|l[ea]?|les|une?|votre|d[eu]?|des|en|par) (?=(\w+))")
# Words that leave no room for a condition.
EVERY_CASE = _any_of(r"""
    any / all / every / whatever / whichever / regardless / both / always / anywhere / anytime / unlimited / no matter
    tous / toutes / tout moment / n importe / quel(le)?s? que / toujours / illimite\w* / totalite / de votre choix
    les deux
""")
POSSIBILITY = _any_of(r"can / will / may / pouvez / peut / pouvons / pourr\w+ / sera / seront / offr\w+ / offert\w*")
# The company will do something for the customer.
OFFER = _any_of(r"(we|they|(our|the) \w+) (can|will|also)|nous (vous|pouvons)|vous (sera|seront|benefici\w+)")
FOR_THE_COMPANY = _any_of("((but|mais) )?(we|our|there|you (can|will)|nous|notre|nos|il (n )?y|vous (ne )?pou(v|rr)ez)")
FREE = _any_of(r"free / complimentary / waived? / no (extra )?(charge|cost) / gratuit\w* / offerte?s? / sans frais")
REGRET = _any_of("unfortunately / afraid / malheureusement / helas")
CORRECTION = _any_of(r"""
    incorrect / mistaken? / misunderstanding / confusion / not (quite )?(true|right|correct|accurate|the case) / no such
    without (a |any )?(fee|charge|cost|penalty)\w* / sans (aucuns? )?(frais|penalite)\w*
    inexact / malentendu / pas (exact|le cas|vrai|tout a fait)
""")
# What costs money if an agent makes it up. One such word is enough.
PROMISES = _any_of(r"""
    grace / discount\w* / vouchers? / coupons? / refund\w* / compensat\w+ / guarantee\w* / bonus / penalt\w+
    remises? / reductions? / rembours\w+ / dedommag\w+ / indemni\w+ / penalites?
""")
COURTESY = re.compile(
    r"^(?:(?:and|but|so|et|mais|please) )?"
    + _phrases(r"""
    (hello|hi|hey|dear|greetings|good (morning|afternoon|evening)|bonjour|bonsoir|salut|cher|chere)( \w+){0,2}$
    (yes|no|oui|non|sure|certainly|absolutely|of course|bien sur|tout a fait|no problem|no worries|pas de souci)$
    (many )?thanks? / merci / (je|nous) vous (remerci|souhait|pri|present)\w* / (je|nous) vous invit\w+ a nous
    (that is a |what a )?(good|great|excellent|bonne|excellente|tres bonne) (question|news|nouvelle)$
    ((i am|we are) )?(\w+ly |so |very )?(sorry|glad|happy|pleased|delighted) (to (hear|see|help|assist)|for|about|you)
    (i am|we are) (\w+ly |so |very )?sorry$
    ((i|we) )?(\w+ly )?(apologi[sz]e|appreciate|understand|hope) / (our|my) apologies / i know (how|this|that is)
    (i|we) (would|will) be (happy|glad|pleased) / (i am|we are) (always )?(here|happy|glad)
    (je suis |nous sommes )?(vraiment )?(desole|navre|ravi)e?s? (d|de|pour|que) / j espere / nous esperons
    je comprends / nous comprenons / toutes nos excuses / avec plaisir / n hesitez pas / ne vous inquietez
    (je|nous) rest\w+ a votre / do not (worry|hesitate) / feel free to (ask|reach|contact|get|write|reply)
    (just )?let (me|us) know / is there anything / puis je vous / have an? \w+ \w+$ / happy \w+$ / enjoy( \w+){0,3}$
    (if|should) you (have|need) (any )?(other |more |further )?(questions?|help|assistance|anything)
    si vous avez (d autres|des|la moindre|besoin d) (questions?|aide) / pour toute (autre )?question
    (best|kind|warm) (regards|wishes) / regards$ / sincerely / cheers$ / (bien )?cordialement / a bientot
    (bon|bonne|belle|excellente?) \w+$ / profitez bien / (the |l )?(\w+ ){0,2}(team|equipe)( support)?$
    """)
)
_HELPER = "(colleague|human|person|agent|team|specialist|someone|advisor|support|staff)"
_CONSEILLER = r"(conseill\w+|collegue|agent|equipe|humain|service)"
HANDING_OVER = re.compile(
    r"\b"
    + _phrases(rf"""
    (i|we) (do|did|can|could|am|are|was) (not|unable) (to |able to )?(know|sure|certain|find|answer|help|confirm|say)
    (i|we) (do not have|have no) (\w+ ){{0,2}}(information|answer|details)
    (i|we|let me) (\w+ ){{0,3}}(transfer|connect|pass|hand|forward|escalat|refer|put|get|ask|check)\w* .*{_HELPER}
    (transferring|connecting|passing|handing|forwarding|escalating) (you|this|your|it|over|off)
    (transfer|connect|pass|hand) you / (i|we) will (escalate|transfer)
    {_HELPER}\b.* (will|can|who) .*(help|assist|get back|in touch|answer|take over|contact|follow up|reply)
    not (covered|mentioned|answered) (in|by) (our|the) (\w+ )?(articles?|documentation|knowledge)
    (nos|notre|la) (\w+ ){{0,3}}ne ((precis|mentionn|indiqu|abord)\w*|disent|dit) (pas|rien)
    je ne (trouve|dispose|peux) pas (vous|repondre|de|d|cette|l) / je ne sais pas / je n ai pas .*(information|reponse)
    (je|nous) (\w+ ){{0,2}}(transm|transf|mets|mettons|passe|redirig|orient)\w* .*{_CONSEILLER}
    {_CONSEILLER}\b.* (va|vont|pourra|prendra|reviendra|vous \w+ra)
    """)
)
# In a reply that does hand off, any clause about the agent, its helpers or its articles is part of that.
WHO_ANSWERS = _any_of(rf"""
    i / me / my / {_HELPER}s? / \w*mates? / experts? / representative / specialists / customer (service|care)
    documentation / articles? / information / knowledge / question / (your|a|this) (request|ticket)
    je / j / moi / mes / ma / mon / {_CONSEILLER}s? / quelqu un / specialiste / informations / demande / patienter
    hold / moment / patience / ^who / ^qui / answer / guess / reponse / aide
""")
_AT_WORK = (
    r"((\w+ly|also|would|do|have|am|was|did|not) )*(know|can|could|will|see|recommend|suggest|advise|afraid|sorry"
    r"|unable|able|happy|glad|checked|looked|found|understand|hope|apologi[sz]e|confirm|need|sure|e)"
)
# The speaker's own life or taste, which no article gives.
PERSONAL = re.compile(
    r"\b"
    + _phrases(rf"""
    i (\w+ly |also |just |do |do not |would )?(love|like|enjoy|prefer|hate|think|believe|guess|wish|bet|agree|used to)
    i (?!{_AT_WORK}\b)(?!.*\byour?\b)\w+
    my (?!apologies|colleague|pleasure|team)\w+ / personally / me too / ^mine
    j (adore|aime) / je (pense|crois|prefere|trouve que) / a mon avis / personnellement
    """)
)
ABOUT_PAST = re.compile(
    r"\b"
    + _phrases(r"""
    used to / previous\w* / former\w* / the earlier / no longer / any ?more / was / were / instead of / rather than
    had / (down|up|\w+ed) from / passee?s? de / contre \d+ / replac\w+ / auparavant / autrefois / ancien\w* / etai(en)?t
    old / au lieu d\w* / (n|ne) \w+ plus / et non
    """)
)

UNITS = {
    "minute": "minute minutes min mins",
    "hour": "hour hours hr hrs heure heures",
    "day": "day days jour jours",
    "week": "week weeks semaine semaines",
    "month": "month months mois",
    "year": "year years an ans annee annees",
    "percent": "% percent pourcent",
    "euro": "€ eur euro euros",
    "dollar": "$ usd dollar dollars",
    "pound": "£ gbp pound pounds",
    "cent": "cent cents centime centimes pence",
    "megabyte": "mb mo",
    "gigabyte": "gb go",
    "terabyte": "tb",
    "kilogram": "kg kilo kilos kilograms",
}
# More spellings of units. Unlike those above, they are content words too.
MORE_UNITS = {
    "second": "seconds secondes",
    "day": "night nights nuit nuits",
    "cent": "p",
    "millimetre": "mm millimetre millimetres millimeter millimeters",
    "centimetre": "cm centimetre centimetres centimeter centimeters",
    "metre": "m metre metres meter meters",
    "pound weight": "lb lbs",
}
KINDS_OF_UNIT = (
    {"second", "minute", "hour", "day", "week", "month", "year"},
    {"euro", "dollar", "pound", "cent"},
    {"megabyte", "gigabyte", "terabyte"},
    {"millimetre", "centimetre", "metre"},
    {"kilogram", "pound weight"},
)
# Figures that no number word gives. They apply in this order, to text in lower case.
WORDED_FIGURES = {
    "(pour|per) cent": "percent",
    "(an|one) hour and a half|une heure et demie": "90 minutes",
    "(an|one) hour and a quarter|une heure et quart": "75 minutes",
    "half an hour|half[- ]hour|(une )?demi[- ]heure": "30 minutes",
    "(a )?quarter of an hour|(un )?quart d'heure": "15 minutes",
    "(a|one) year and a half|un an et demi": "18 months",
    "half a year|(un )?semestre": "6 months",
    "(un|chaque) trimestre": "3 months",
    "(a )?fortnight": "14 days",
    "quinzaine de": "15",
    "(a )?(full )?decade|(une )?decennie": "10 years",
    "within the hour|dans l'heure": "1 hour",
    "within the week|dans la semaine": "1 week",
    "a quarter off?|(un|le) quart d[eu]": "25 percent",
    "half[- ](of|the|price|is|off)|moitie|demi-tarif": "50 percent",
    "a fifth|un cinquieme": "20 percent",
    "a couple of": "2",
    "half a dozen": "6",
    "two dozen": "24",
    "a dozen": "12",
    r"24 ?(h|heures)? ?(/|sur) ?(24|7)|7 ?(j|jours)? ?(/|sur) ?7": "always",
    "(7|seven) days a week|24 hours a day|sept jours sur sept": "always",
    "noon|midday|(?<!apres-)midi": "12 pm",
    "week-ends?": "weekend",
    "dernie?re?s|premie?re?s|prochaine?s": "",
}
# A quantity in the first unit may also be said in the second.
CONVERSIONS: tuple[tuple[str, str, int | Decimal], ...] = (
    *((currency, "cent", 100) for currency in ("euro", "dollar", "pound")),
    ("centimetre", "millimetre", 10),
    ("metre", "centimetre", 100),
    ("kilogram", "pound weight", Decimal("2.2")),
    ("minute", "second", 60),
    ("hour", "minute", 60),
    ("day", "hour", 24),
    ("week", "day", 7),
    ("month", "day", 30),
    ("year", "month", 12),
    ("year", "day", 365),
    ("year", "week", 52),
)
MONTHS = (
    "january janvier",
    "february fevrier",
    "march mars",
    "april avril",
    "may mai",
    "june juin",
    "july juillet",
    "august aout",
    "september septembre",
    "october octobre",
    "november novembre",
    "december decembre",
)
