"""Compiles a shape into SPARQL patterns that bind `?this` and `?value` to what breaks it.

Each pattern first finds what is wrong, over distinct values and without decoding a term where it can, and only then
asks whether the node is a target.
"""

from collections.abc import Iterator, Sequence

from pyoxigraph import Literal, NamedNode, Store

from recon.graph.results import select_terms
from recon.graph.shacl.findings import Check
from recon.graph.shacl.shapes import Shapes, Term
from recon.vocab import PREFIXES, shorten, term

_REMARKS = {"sh:name", "sh:description", "sh:message", "sh:severity", "sh:order", "sh:group", "sh:defaultValue"}
_NODE_KINDS = {"IRI": "isIRI(?value)", "Literal": "isLiteral(?value)", "BlankNode": "isBlank(?value)"}
_CASTS = ("boolean", "integer", "decimal", "double", "float", "date", "dateTime", "time", "gYear", "gYearMonth")
_UNCHECKED = (term("xsd:string"), term("xsd:anyURI"), term("rdf:langString"))
_TYPE = term("rdf:type")
# For these the targets are fewer than the values, so a check starts from the targets.
_ON_NEARLY_EVERYTHING = (term("sdo:name"), term("sdo:familyName"))


class Unsupported(Exception):
    """The shape needs more of SHACL than is compiled."""


class Compiler:
    def __init__(self, shapes: Shapes, store: Store, graphs: Sequence[str]) -> None:
        self._shapes, self._store, self._graphs = shapes, store, graphs

    def checks(self, shape: Term) -> Iterator[Check]:
        said = self._constraints(shape)
        classes = [name for target in said.pop("sh:targetClass", ()) for name in self._with_subclasses(target)]
        if not classes or self._shapes.is_class(shape) or said.keys() - {"sh:property", "sh:sparql"}:
            raise Unsupported
        focus = " UNION ".join(f"{{ ?this {_TYPE} {name} }}" for name in classes)
        if not self._count(focus, 1):
            return
        for constraint in said.get("sh:sparql", ()):
            yield self._sparql_check(shape, constraint, focus)
        for inner in said.get("sh:property", ()):
            constraints = self._constraints(inner)
            path = constraints.pop("sh:path", [None])[0]
            if not isinstance(path, NamedNode):
                raise Unsupported
            for name, values in constraints.items():
                for value in values:
                    if pattern := self._pattern(name, value, str(path), focus):
                        component = name[3].upper() + name[4:]
                        message = self._message(inner) or f"{shorten(path.value)} breaks {name}"
                        yield Check(
                            pattern, self._name(inner, shape), str(path), component, self._severity(inner), message
                        )

    def _count(self, pattern: str, most: int) -> int:
        query = f"SELECT (COUNT(*) AS ?count) {{ SELECT * {{ {pattern} }} LIMIT {most} }}"
        return int(select_terms(self._store, query, self._graphs).item())

    def _constraints(self, shape: Term) -> dict[str, list[Term]]:
        return {
            name: values
            for name, values in self._shapes.about(shape).items()
            if name.startswith("sh:") and name not in _REMARKS
        }

    def _name(self, *shapes: Term) -> str | None:
        return next((str(shape) for shape in shapes if isinstance(shape, NamedNode)), None)

    def _severity(self, shape: Term) -> str:
        severity = shorten(self._shapes.about(shape).get("sh:severity", [Literal("sh:Violation")])[0].value)
        if severity not in ("sh:Violation", "sh:Warning", "sh:Info"):
            raise Unsupported
        return severity[3:]

    def _message(self, shape: Term) -> str | None:
        messages = self._shapes.about(shape).get("sh:message", ())
        english_first = sorted(messages, key=lambda text: getattr(text, "language", "") not in (None, "en"))
        return str(english_first[0].value) if messages else None

    def _with_subclasses(self, name: Term) -> list[str]:
        if not isinstance(name, NamedNode):
            raise Unsupported
        found = [str(name)]
        for above in found:
            if above.startswith("_:"):
                raise Unsupported
            step = f"SELECT DISTINCT ?below {{ GRAPH ?graph {{ ?below {term('rdfs:subClassOf')} {above} }} }}"
            found += [below for below in select_terms(self._store, step)["below"] if below not in found]
        return found

    def _is_instance(self, name: Term) -> str:
        return " UNION ".join(f"{{ GRAPH ?graph {{ ?value {_TYPE} {each} }} }}" for each in self._with_subclasses(name))

    def _pattern(self, name: str, value: Term, path: str, focus: str) -> str | None:
        has_value = f"?this {path} ?value"
        if name in ("sh:minCount", "sh:maxCount"):
            if not isinstance(value, Literal) or not value.value.isdecimal():
                raise Unsupported
            count = int(value.value)
            if name == "sh:maxCount":
                return f"{{ {_having(has_value, f'COUNT(DISTINCT ?value) > {count}')} }} LATERAL {{ {focus} }}"
            enough = f"?this {path} []" if count == 1 else _having(has_value, f"COUNT(DISTINCT ?value) >= {count}")
            return f"{{ {focus} }} MINUS {{ {enough} }}" if count else None
        if name == "sh:uniqueLang":
            several = _having(_joined(focus, has_value), "COUNT(?value) > 1")
            alike = 'LANG(?one) != "" && LANG(?one) = LANG(?other) && !sameTerm(?one, ?other)'
            twice = f"?this {path} ?one, ?other FILTER({alike})"
            return f"{{ {several} }} LATERAL {{ {twice} }}" if str(value).startswith('"true"') else None
        if name == "sh:class":
            return f"{{ {has_value} MINUS {{ {self._is_instance(value)} }} }} LATERAL {{ {focus} }}"
        test = f"!COALESCE({self._test(name, value)}, false)"
        if path in _ON_NEARLY_EVERYTHING:
            return f"{_joined(focus, has_value)} BIND({test} AS ?isWrong) FILTER(?isWrong)"
        wrong = f"{{ SELECT DISTINCT ?value {{ [] {path} ?value }} }} FILTER({test})"
        return f"{{ {wrong} }} LATERAL {{ {has_value} }} LATERAL {{ {focus} }}"

    def _test(self, name: str, value: Term, depth: int = 0) -> str:
        """An expression that holds for a `?value` that meets the constraint."""
        if name == "sh:datatype" and str(value) in _UNCHECKED:
            return f"DATATYPE(?value) = {value}"
        if name == "sh:datatype" and value.value.removeprefix(PREFIXES["xsd"]) in _CASTS:
            return f"(DATATYPE(?value) = {value} && isLiteral({value}(STR(?value))))"
        if name == "sh:nodeKind" and set(kinds := shorten(value.value)[3:].split("Or")) <= _NODE_KINDS.keys():
            return f"({' || '.join(_NODE_KINDS[kind] for kind in kinds)})"
        if name == "sh:class":
            return f"EXISTS {{ {self._is_instance(value)} }}"
        if name == "sh:pattern" and isinstance(value, Literal) and "(?" not in value.value and "\\" not in value.value:
            return f"REGEX(STR(?value), {Literal(value.value)})"
        if name == "sh:in" and not any(str(item).startswith("_:") for item in self._shapes.items(value)):
            return f"({' || '.join(f'sameTerm(?value, {item})' for item in self._shapes.items(value)) or 'false'})"
        if name == "sh:or" and depth < 5:
            options = (self._constraints(item).items() for item in self._shapes.items(value))
            tests = (
                " && ".join(self._test(key, each, depth + 1) for key, values in option for each in values)
                for option in options
            )
            return f"({' || '.join(test or 'true' for test in tests) or 'false'})"
        raise Unsupported

    def _sparql_check(self, shape: Term, constraint: Term, focus: str) -> Check:
        """Only a query that says so can run for all nodes at once. Cycles are found from the edges."""
        said = self._shapes.about(constraint)
        details = (
            self._name(shape),
            None,
            "SPARQL",
            self._severity(shape),
            self._message(constraint) or "breaks sh:sparql",
        )
        if "recon:cycleOf" in said:
            path = said["recon:cycleOf"][0]
            ends = (f"SELECT DISTINCT ?this {{ [] {path} ?this }}", f"SELECT DISTINCT ?value {{ ?value {path} [] }}")
            return Check(_joined(_joined(ends[0], f"?this {path} ?value"), ends[1]), *details, cycles_of=focus)
        if "recon:setWise" not in said:
            raise Unsupported
        prologue, _, query = said["sh:select"][0].value.partition("SELECT")
        return Check(f"{{ SELECT {query} }} LATERAL {{ {focus} }}", *details, prologue=prologue)


def _joined(*patterns: str) -> str:
    """Oxigraph joins subqueries by hash. Its other way, a seek per row, is slow in a store that is not compacted."""
    return " ".join(f"{{ SELECT * {{ {pattern} }} }}" for pattern in patterns)


def _having(pattern: str, condition: str) -> str:
    return f"SELECT ?this {{ {pattern} }} GROUP BY ?this HAVING({condition})"
