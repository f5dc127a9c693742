"""What a call means: of a function of the table, of one's own, or of a network."""

from functools import cache

from tcheck.common.errors import InputError
from tcheck.common.recursion import Recursive
from tcheck.core.terms import Term
from tcheck.reading import calls, entries
from tcheck.reading.frames import Evaluating, Frame, NetworkFunction, OwnFunction
from tcheck.reading.functions import LISTS, Function, is_function, receiver_of
from tcheck.reading.gathering import LIST_FUNCTIONS, gather, piecewise, product
from tcheck.reading.logic import condition_of
from tcheck.reading.names import is_never_indexed, name_key
from tcheck.reading.scanner import Scanner
from tcheck.reading.scope import as_term
from tcheck.reading.statements import statements
from tcheck.reading.trees import Tree
from tcheck.reading.values import Conjunction, Listed, Meant, NoBound, Outputs, extreme, items_of, spread


@cache
def _parsed(definition: str) -> Tree:
    (statement,) = statements(Scanner(definition, set(), lambda: None), expressions=True)
    return statement.tree


def call(meaning: Evaluating, tree: Tree, frame: Frame) -> Recursive[Meant]:
    name, (group,) = tree.text, tree.parts
    own = None if frame.built_in else meaning.scope.functions.get(name_key(name))
    if isinstance(own, OwnFunction):
        return (yield from _own(meaning, own, tree, frame))
    if isinstance(own, NetworkFunction):
        return _network(meaning, own, name, (yield from meaning.values(group.parts, frame, tree)))
    if group.text == "[" and not (is_function(name) and (name[0].isupper() or is_never_indexed(name) or "." in name)):
        return (yield from entries.written_entry(meaning, tree, frame))
    if name == meaning.rows.indexing.size and len(group.parts) == 1:
        (factor,) = yield from meaning.values(group.parts, frame, tree)
        return product(meaning.number(meaning.named(name, frame)), meaning.number(factor), meaning.rows)
    if receiver := receiver_of(name):
        args = (Tree("name", receiver, tree.at), *group.parts)
        method = Tree("call", name[len(receiver) :], tree.at, (Tree("group", "(", group.at, args),))
        return (yield call(meaning, method, frame))
    function = calls.function_called(name, group.parts)
    if function.parameters in ("...", "[...]"):
        return (yield from _of_many(meaning, function, tree, frame))
    return (yield from _of_few(meaning, function, tree, frame))


def _own(meaning: Evaluating, function: OwnFunction, tree: Tree, frame: Frame) -> Recursive[Meant]:
    needed = len(function.parameters) - len(function.defaults)
    parameters = [
        calls.Parameter([name], "given" * (place >= needed)) for place, name in enumerate(function.parameters)
    ]
    values: list[Meant] = []
    for place, arg in enumerate(calls.matched(tree.text, parameters, tree.parts[0].parts)):
        values += (yield from meaning.values([arg], frame, tree)) if arg else [function.defaults[place - needed]]
    key = (function, *values)
    if key not in meaning.calls:
        inner = Frame(dict(zip(function.parameters, values)), meaning.at)
        (meaning.calls[key],) = yield from meaning.values([function.body], inner, tree)
    return meaning.calls[key]


def _network(meaning: Evaluating, network: NetworkFunction, name: str, args: list[Meant]) -> Meant:
    inputs = args[0].items if len(args) == 1 and isinstance(args[0], Listed) else spread(args)
    if len(inputs) != network.inputs:
        raise InputError(f"the network {name} takes {network.inputs} inputs, and has {len(inputs)} here")
    values = tuple(map(meaning.number, inputs))
    key = network, values
    if key not in meaning.calls:
        meaning.calls[key] = Outputs(tuple(network.outputs(values, meaning.scope)))
    return meaning.calls[key]


def _of_few(meaning: Evaluating, function: Function, tree: Tree, frame: Frame) -> Recursive[Meant]:
    args, parameters = tree.parts[0].parts, calls.parameters_of(function)
    if tree.text == "Clip" and len(args) == 2 and args[1].kind == "group":  # Wolfram's Clip[x, {low, high}]
        args = (args[0], *args[1].parts)
    values: list[Meant] = []
    for parameter, arg in zip(parameters, calls.matched(tree.text, parameters, args)):
        if arg and arg.text == "[" and len(arg.parts) == 1 and parameter.names[0] in LISTS:  # [x] is no rounding here
            value: Meant = Listed(spread((yield from meaning.values(arg.parts, frame, tree))))
        else:
            (value,) = (yield from meaning.values([arg], frame, tree)) if arg else [NoBound.DEFAULT]
        if value is NoBound.DEFAULT and parameter.default:
            (value,) = yield from meaning.values([_parsed(parameter.default)], Frame({}, meaning.at, True), tree)
        values.append(value)
    if tree.text in calls.WITH_AN_AXIS and not isinstance(values[1], Term | Listed) and "." not in args[1].text:
        raise InputError(f"{tree.text} may take a number for an axis; write {tree.text}imum")
    lengths = {len(value.items) for value in values if type(value) is Listed}
    if not lengths or function.parameters.startswith("x0") or any(own.names[0] in LISTS for own in parameters):
        return (yield from _applied(meaning, function, values, tree))
    if len(lengths) > 1:
        raise InputError(f"{tree.text} works entry by entry, and these lists have different lengths")
    entries_of = [items_of(value) if type(value) is Listed else [value] * max(lengths) for value in values]
    found = []
    for own in zip(*entries_of):
        found.append((yield from _applied(meaning, function, list(own), tree)))
    return Listed(tuple(found))


def _applied(meaning: Evaluating, function: Function, values: list[Meant], tree: Tree) -> Recursive[Meant]:
    parameters = calls.parameters_of(function)
    if parameters[0].names[0] == "c" and function.note and not isinstance(values[0], Conjunction):
        raise InputError(f"{tree.text} {function.note}")
    if function.definition in ("max", "min"):
        return extreme(function.definition, values, meaning.scope)
    if function.definition in ("abs", "relu"):
        return meaning.scope.apply(function.definition, list(map(meaning.number, values)))
    inner = Frame({parameter.names[0]: value for parameter, value in zip(parameters, values)}, meaning.at, True)
    if function.requires:
        (met,) = yield from meaning.values([_parsed(function.requires)], inner, tree)
        if condition_of(met, meaning.scope) != 1:
            raise InputError(f"{tree.text} {function.note}")
    return (yield from meaning.values([_parsed(function.definition)], inner, tree))[0]


def _of_many(meaning: Evaluating, function: Function, tree: Tree, frame: Frame) -> Recursive[Meant]:
    args, kind = tree.parts[0].parts, function.definition
    if keyword := next(filter(None, map(calls.keyword_of, args)), None) if kind not in ("and", "or", "cases") else None:
        raise InputError(
            f"{tree.text} {function.note or f'has no keyword {keyword} that tcheck reads; give only the numbers'}"
        )
    given = yield from meaning.values(args, frame, tree)
    if kind == "piecewise":
        return piecewise(given, tree.parts[0].text == "[", meaning.rows)
    if kind in LIST_FUNCTIONS:
        return LIST_FUNCTIONS[kind](given, meaning.rows)
    listed = len(given) == 1 and isinstance(given[0], Listed)
    if function.note and not listed:
        raise InputError(f"{tree.text} {function.note}")
    if len(given) == 1 and isinstance(given[0], Term):
        if kind not in ("max", "min"):
            raise InputError(f"{tree.text} of one term reads as that of a vector; write {tree.text}(x[i] for i in 1:n)")
        meaning.lonely.setdefault(term := as_term(meaning.scope.apply(kind, given)), meaning.at)
        return term
    return gather(kind, given[0].items if listed else spread(given), meaning.rows)
