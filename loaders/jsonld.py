"""JSON-LD, with the PiCo and schema.org contexts resolved offline."""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

from pyoxigraph import RdfFormat

from recon.loaders.rdf import read_rdf
from recon.vocab import PREFIXES

MAX_BYTES = 1 << 30
MAX_DEPTH = 100
_NOT_IN_AN_IRI = re.compile(r'[\s<>"{}|\\^`]')
_VALUES = {
    "sdo": "address birthDate birthPlace contentLocation dateCreated deathDate deathPlace familyName givenName"
    " hasOccupation locationCreated name position",
    "pnv": "PersonName baseSurname initials literalName patronym surnamePrefix",
    "prov": "Activity Agent endedAtTime startedAtTime wasAssociatedWith wasDerivedFrom",
}
_LINKS = {
    "sdo": "additionalName additionalType associatedMedia children contentUrl embedUrl gender holdingArchive parent"
    " sibling spouse thumbnailUrl url",
    "prov": "hadPrimarySource wasGeneratedBy wasRevisionOf",
    "picom": "eventType hasLifeEvent hasRole isWidOf hasPreviousPartner hasFosterChild hasFosterParent hasGodchild"
    " hasGodparent hasGreat-grandchild hasGreat-grandparent hasHalf-sibling hasLegitimizedChild isLegitimizedChildOf"
    " hasChild-in-law hasParent-in-law hasSibling-in-law hasStepsibling "
    + " ".join(
        f"has{kin} has{kin}-in-law"
        for kin in ("Cousin", "Grandchild", "Grandparent", "Nephew_Niece", "Stepchild", "Stepparent", "Uncle_Aunt")
    ),
}
_PICO_CONTEXT: dict[str, Any] = {
    "@vocab": PREFIXES["picom"],
    **{prefix: PREFIXES[prefix] for prefix in ("sdo", "pnv", "prov")},
    **{name: PREFIXES[prefix] + name for prefix, names in _VALUES.items() for name in names.split()},
    **{
        name: {"@id": PREFIXES[prefix] + name, "@type": "@id"}
        for prefix, names in _LINKS.items()
        for name in names.split()
    },
    "Source": "sdo:ArchiveComponent",
    "Scan": "sdo:ImageObject",
    "givenName (pnv)": "pnv:givenName",
    "givenName (schema)": "sdo:givenName",
}


def read_jsonld(stream: IO[bytes], base_iri: str) -> Iterator[bytes]:
    content = stream.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise SyntaxError("it is over the limit of 1 GB for JSON-LD; split it, or save it as N-Triples")
    try:
        document = json.loads(content, object_hook=_prepare_node)
    except json.JSONDecodeError as error:
        raise SyntaxError(error.msg, (None, error.lineno, None, None)) from error
    except (RecursionError, ValueError) as error:
        raise SyntaxError(str(error)) from error
    _check_depth(document)
    try:
        yield from read_rdf(json.dumps(document).encode(), RdfFormat.JSON_LD, base_iri)
    except SyntaxError as error:
        # Its line number is one of the rewritten document.
        raise SyntaxError(error.msg) from error


def _prepare_node(node: dict[str, Any]) -> dict[str, Any]:
    identifier = node.get("@id")
    if isinstance(identifier, str) and _NOT_IN_AN_IRI.search(identifier):
        # JSON-LD processors drop such a node without a word.
        raise SyntaxError(f"the @id {identifier!r} is no IRI")
    if "@context" in node:
        node["@context"] = _resolve(node["@context"])
    return node


def _resolve(context: Any) -> Any:
    if isinstance(context, list):
        return [_resolve(entry) for entry in context]
    if not isinstance(context, str):
        return context
    if re.search(r"personsincontext\.org|pico[^/]*\.json(ld)?$", context, re.IGNORECASE):
        return _PICO_CONTEXT
    if re.match(r"https?://schema\.org\b", context):
        return {"@vocab": PREFIXES["sdo"], "id": "@id", "type": "@type"}
    raise SyntaxError(f"recon fetches nothing, so the context {context} must be written out in the file")


def _check_depth(document: Any) -> None:
    level = [document]
    for _ in range(MAX_DEPTH):
        children = (
            node.values() if isinstance(node, dict) else node for node in level if isinstance(node, dict | list)
        )
        if not (level := [child for group in children for child in group if isinstance(child, dict | list)]):
            return
    raise SyntaxError(f"it is nested deeper than the limit of {MAX_DEPTH} levels")
