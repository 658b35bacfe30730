"""Thesaurus terms and their labels, read as kinds of source, roles and events."""

import re

import polars as pl

from recon.normalise.distinct import map_distinct
from recon.normalise.spelling import plain
from recon.normalise.statements import Statements

# Per meaning: the thesaurus numbers, then the words. Where several fit, the first wins.
Scheme = dict[str, tuple[tuple[int, ...], str]]

SOURCE_KINDS: Scheme = {
    "census": ((), r"volkstelling|census"),
    "directory": ((), r"adresboek|address book|directory|kiezers|jaarboek"),
    "register": (
        (554,),
        r"bevolking|gezinskaart|persoonskaart|woningkaart|population reg"
        r"|dienstbode|wijkregister|gezinsblad|overgenomen delen",
    ),
    "notarial": ((572,), r"notari|testament|boedel|voorwaarden|transport|schepen|successie"),
    "tax": ((537,), r"verponding|belasting|kohier|kadast|opgaaf|\btax\b|fiscaal|aanwijzende tafel"),
    "birth": ((551,), r"geboorte|\bbirth"),
    "marriage": ((552,), r"huwelijk|marriage"),
    "death": ((553,), r"overlijd|\bdeath\b"),
    "baptism": ((548,), r"\bdoop|\bdopen|baptism"),
    "banns": ((549,), r"trouw|banns"),
    "burial": ((526,), r"begra[vaf]|burial"),
    "roll": (
        (539, 565),
        r"lidma[at]|militie|stamboek|personeel|passagiers|patienten|vreemdeling|gevange|slavenreg|inwoners|poorter"
        r"|burgerboek|paspoort|vluchteling|bemanning|emigratie|landverhuiz|pensioenreg|bedeling|tewerkgesteld"
        r"|internering|toeristen|leerling|student|schutterij|^militair|zitplaats|ledenkaart|marktkaart|stamkaart"
        r"|kiesgerecht|civiques|patentreg|huiszitten|naamsaanneming|waterloo|vierdaagse|\bopvarenden",
    ),
    # Where anyone may be named, living or dead.
    "file": (
        (),
        r"politie|verzoekschrift|rekest|gerecht|recht(er|e)lijk|rechtbank|vonnis|veroordeel|confessie|boetes|dossier"
        r"|bidprentje|dodenboek|overledenen|grafschrift|erelijst|familieadvertentie|vestbrie|kwijtscheld|koopakte"
        r"|hypotheek|borgbrie|leenreg|weeskamer|verkaufs|averij|correspondentie|bonboek|quaclap|commissieboek|ambtboek"
        r"|staatscourant|koninklijk besluit|onderscheiding|kamer van koophandel|ontvanger generaal|provinciaal archief"
        r"|^(bijzondere |inschrij\w+|instellings)registers?$|^registraties voor 1811$|ingekomen stuk|ilvb|^akte$",
    ),
}
ROLES: Scheme = {
    "child": ((575,), r"^(kind|dopeling|child|newborn)$"),
    "spouse": ((574,), r"^(bruid|bruidegom|bruid/bruidegom|bride|groom|bride/groom)$"),
    "deceased": ((479,), r"^(overledene|deceased( person)?)$"),
    "witness": ((573, 489), r"getuige|aangever|witness|informant"),
    "present": (
        (490, 482, 484, 485, 486, 487, 492, 493, 494, 503, 507, 508, 513, 514, 515, 516, 517),
        r"bewoner|^hoofd$|gezinshoofd|ondertek|comparant|dienstplichtig|loteling|constituant|^handelt voor|^voor zich"
        r"|in kwaliteit|patient|poorter|^lid$|schepeling|schipper|vluchteling|emigrant|vreemdeling|ingeschreven"
        r"|weeskind|attestant|verklaarder|gelastigde|lastgever|curator|re(qu|kw)irant|protesteerder|plaatsvervanger"
        r"|reis?genoot|kerkvoogd|diaken|taxateur|functieverkrijger|executeur|ingedeelde",
    ),
    "parent": ((), r"^(vader|moeder|father|mother)( kind)?$"),
    # Named, and perhaps long dead.
    "mentioned": (
        (65, 70, 71, 496, 497, 509, 510, 518),
        r"geregistreerde|vermeld|genoemd|\bpersoon\b|personen|partij|rol$|zijde$|belanghebbende|betrokkene|gedecoreerde"
        r"|erflater|andere naam|^borg$|afzender|ontvanger|overdrager|belende|gebruiker|cedent|cessionaris|^bediend$"
        r"|^notariele akte$|koper|verkrijger|verlener|opdrachtgever|minderjarig|kolonisten|acceptant|subject|pachter"
        r"|aanvrager|voogd|donataris",
    ),
}
EVENTS: Scheme = {
    "baptism": ((75,), r"doop|dopen|bapti"),
    "burial": ((76,), r"begra|burial"),
    "banns": ((99,), r"ondertrouw|banns"),
    "marriage": ((83,), r"huwelijk|trouwen|marriage"),
    "birth": ((), r"geboorte|birth"),
    "death": ((), r"overlijden|death"),
}
_TERM = re.compile(r"https?://terms\.personsincontext\.org/\w+/(.+)")
# "Doop-, trouw- en begraafboeken" names a collection, and says nothing of one record in it.
_COLLECTION = re.compile(r"doop-?,? (en )?trouw[^()]*?(boeken|registers)")


def meaning(scheme: Scheme, text: str) -> str | None:
    """What a term's IRI, in either form, or a label means in a scheme."""
    if found := _TERM.fullmatch(text):
        text = found[1]
    if text.isdecimal():
        return next((name for name, (numbers, _) in scheme.items() if text in map(str, numbers)), None)
    label = _COLLECTION.sub(" ", plain(text).removeprefix("other:"))
    return next((name for name, (_, words) in scheme.items() if re.search(words, label)), None)


def meanings(scheme: Scheme, texts: pl.Series) -> pl.Series:
    return map_distinct(texts, lambda text: meaning(scheme, text), pl.Enum(list(scheme)))


def read_terms(statements: Statements, field: str, scheme: Scheme) -> pl.Series:
    """Per node, the meaning of a field that holds a term, a label, or a node that is `sdo:sameAs` a term."""
    rows = statements.texts(field)
    same = statements.texts("same_as")
    same_as = statements.spread(same.select("node", text=pl.coalesce("iri", "text")), "text")
    forms = (rows["iri"], same_as.gather(statements.rows(field)["target"]), rows["text"])
    return statements.spread(rows.select("node", term=pl.coalesce(*(meanings(scheme, form) for form in forms))), "term")
