"""A graph of shapes, read for lookup."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from pyoxigraph import NamedNode, RdfFormat, Triple, parse

from recon.errors import InputError
from recon.vocab import expand, shorten

Term = Any
TARGETS = ("sh:targetClass", "sh:targetNode", "sh:targetSubjectsOf", "sh:targetObjectsOf", "sh:target")


class Shapes:
    def __init__(self, files: Sequence[Path]) -> None:
        self.triples: list[Triple] = [triple for path in files for triple in _read(path)]
        self._said: dict[Term, dict[str, list[Term]]] = defaultdict(dict)
        for subject, predicate, value in self.triples:
            self._said[subject].setdefault(shorten(predicate.value), []).append(value)
        if not self.targeting():
            raise InputError(f"{', '.join(map(str, files))} holds no shape with a target, so it would check nothing.")

    def about(self, node: Term) -> dict[str, list[Term]]:
        """The values of a node, by prefixed predicate."""
        return self._said.get(node, {})

    def is_class(self, node: Term) -> bool:
        """A shape that is a class targets its own instances."""
        types = {str(kind) for kind in self.about(node).get("rdf:type", ())}
        return all(
            types & {f"<{expand(name)}>" for name in names}
            for names in (("rdfs:Class", "owl:Class"), ("sh:NodeShape", "sh:PropertyShape"))
        )

    def targeting(self) -> list[Term]:
        return [node for node, said in self._said.items() if said.keys() & TARGETS or self.is_class(node)]

    def items(self, head: Term) -> list[Term]:
        found: list[Term] = []
        while head != NamedNode(expand("rdf:nil")):
            said = self.about(head)
            if not {"rdf:first", "rdf:rest"} <= said.keys() or len(found) > len(self.triples):
                raise InputError(f"The shapes have {head} where SHACL asks for a list.")
            found.append(said["rdf:first"][0])
            head = said["rdf:rest"][0]
        return found


def _read(path: Path) -> list[Triple]:
    syntax = RdfFormat.from_extension(path.suffix[1:].lower()) or RdfFormat.TURTLE
    try:
        content = path.read_text("utf-8-sig")
        return [quad.triple for quad in parse(content, syntax, base_iri="urn:recon:shapes:", rename_blank_nodes=True)]
    except (SyntaxError, UnicodeDecodeError) as error:
        raise InputError(f"{path} is not valid {syntax.name}: {error}") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error
