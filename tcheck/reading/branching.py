"""What a block of statements means. Both ways of an `if` are followed, and joined again by conditionals."""

from typing import NamedTuple

from tcheck.common.errors import InputError
from tcheck.common.recursion import Recursive
from tcheck.reading.frames import Evaluating, Frame
from tcheck.reading.logic import chosen, condition_of, owe, stated
from tcheck.reading.names import name_key
from tcheck.reading.scope import Scope, Value
from tcheck.reading.trees import Tree
from tcheck.reading.values import Meant, Outcome, Unset


class _State(NamedTuple):
    frame: Frame
    returned: Value = 0  # the condition under which a `return` has been reached
    result: Meant | None = None  # where it has
    changed: tuple[str, ...] = ()  # the keys of the names that were assigned, in a branch


def body(meaning: Evaluating, tree: Tree, frame: Frame) -> Recursive[Meant]:
    """The value that a function returns."""
    end = yield from _after(meaning, tree.parts[0], _State(frame))
    if end.result is None:
        raise InputError("this function returns nothing; end it with `return`")
    owe(end.returned, "a function has a missing case: end it with `return`", meaning.scope)
    return end.result


def outcome(meaning: Evaluating, tree: Tree, frame: Frame) -> Recursive[Meant]:
    """The values of the names that an `if` statement assigns."""
    step, *names = tree.parts
    end = yield from _after(meaning, step, _State(frame))
    return Outcome(tuple([_value(name_key(name.text), end, meaning.scope) for name in names]))


def _after(meaning: Evaluating, step: Tree, state: _State) -> Recursive[_State]:
    if state.returned == 1:
        return state
    if step.kind == "steps":
        for own in step.parts:
            state = yield from _after(meaning, own, state)
        return state
    if step.kind == "branches":
        return _in_turn(state, (yield from _branches(meaning, step, state.frame)), meaning.scope)
    source, *names = step.parts
    values = yield from meaning.values(source.parts if names[1:] else [source], state.frame, step)
    if step.kind == "return":
        return _in_turn(state, _State(state.frame, 1, values[0]), meaning.scope)
    changed = {name_key(name.text): value for name, value in zip(names, values)}
    return state._replace(frame=state.frame.with_values(changed), changed=(*state.changed, *changed))


def _branches(meaning: Evaluating, step: Tree, frame: Frame) -> Recursive[_State]:
    cases, otherwise = [], step.parts[-1]
    for test, block in zip(step.parts[:-1:2], step.parts[1::2]):
        condition = condition_of((yield from meaning.values([test], frame, test))[0], meaning.scope)
        if condition == 1:
            otherwise = block
            break
        if condition != 0:
            cases.append((condition, (yield from _after(meaning, block, _State(frame)))))
    state = yield from _after(meaning, otherwise, _State(frame))
    for condition, taken in reversed(cases):
        state = _joined(condition, taken, state, meaning.scope)
    return state


def _in_turn(first: _State, second: _State, scope: Scope) -> _State:
    returned = scope.apply("or", [first.returned, second.returned])
    result = _either(first.returned, first.result, second.result, scope)
    return _State(second.frame, returned, result, first.changed + second.changed)


def _joined(condition: Value, taken: _State, other: _State, scope: Scope) -> _State:
    if taken.returned == 1:
        return _in_turn(_State(other.frame, condition, taken.result), other, scope)
    elsewhere = scope.apply("and", [scope.apply("not", [condition]), other.returned])
    returned = scope.apply("or", [scope.apply("and", [condition, taken.returned]), elsewhere])
    changed = tuple(dict.fromkeys(taken.changed + other.changed))
    values = {
        key: _either(condition, _value(key, taken, scope), _value(key, other, scope), scope) or 0
        for key in (() if other.returned == 1 else changed)
    }
    result = _either(condition, taken.result, other.result, scope)
    return _State(taken.frame.with_values(values), returned, result, changed)


def _either(condition: Value, first: Meant | None, second: Meant | None, scope: Scope) -> Meant | None:
    if first is None or isinstance(second, Unset):
        return second
    if second is None or first is second or isinstance(first, Unset):
        return first
    return chosen([(stated(condition), first)], second, scope)


def _value(key: str, state: _State, scope: Scope) -> Meant:
    """A function's own names have no value from outside it."""
    tables = [state.frame.bound, *[scope.definitions, scope.variables] * (state.frame.called_at is None)]
    return next((table[key] for table in tables if key in table), Unset(key))
